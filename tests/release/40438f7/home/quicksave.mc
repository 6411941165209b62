[M2] (LifeLab)
#R B36/S23
#G 4
#N Glider, é
#O Somebody
#C A note.
$$$$...*$....*$..***$
4 0 0 0 1
5 0 0 2 0
