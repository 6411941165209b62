# Name: Glider, é
# Author: Somebody
# A note.
cells = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
