"""Put an eater in front of every glider of the selection, or the board, wherever there is room for one."""

glider = lifelab.parse("bo$2bo$3o!")
eater = lifelab.parse("2o$obo$2bo$2b2o!").shift(8, 8)

count = 0
for match in (board.selected if board.selection else board.pattern).find(glider):
    # Without `align`, the eater keeps its place beside the glider, and is turned as each match is.
    ahead = match.pattern.replace(glider, eater, align=False)
    x, y, width, height = ahead.bounds
    if not board.pattern.crop(x - 3, y - 3, width + 6, height + 6).population:
        board.place(ahead)
        count += 1
print("Eaters placed:", count)
