[M2] (LifeLab)
#R Mine
#C [[ ARROW 23 -9 32 0 16 ]]
#C [[ POLYLINE 18.5 -10.5 23.5 -10.5 23.5 -5.5 18.5 -5.5 18.5 -10.5 16 ]]
#C [[ LABEL 21 -11 16 "Start ##G "here"⁠ \⁠n\nsecond, é" ]]
#T @RULE Mine
#T 
#T @TABLE
#T n_states:3
#T neighborhood:vonNeumann
#T symmetries:none
#T 1,0,0,0,0,2
#T 2,0,0,0,0,1
#T 
#T @COLORS
#T 1 0 0 255
#T 2 0 255 0
1 1 0 0 0
1 2 0 0 0
2 0 0 1 2
3 0 0 0 3
4 4 0 0 0
5 0 0 0 5
6 0 6 0 0
