"""Repeat the selection across and down. Its empty margin sets the spacing."""

if not board.selection:
    raise SystemExit("Select the tile first.")
x, y, width, height = board.selection
across, down = int(input("Copies across: ")), int(input("Copies down: "))

tile = board.selected
for column in range(1, across):
    board.place(tile.shift(column * width, 0))
board.select(x, y, across * width, height)
strip = board.selected
for row in range(1, down):
    board.place(strip.shift(0, row * height))
board.select(x, y, across * width, down * height)
board.camera.fit(board.selection)
