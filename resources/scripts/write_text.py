"""Write a line of text in blocks, in the middle of the view."""

from PIL import Image, ImageDraw, ImageFont

text, font = input("Text: "), ImageFont.load_default_imagefont()
image = Image.new("1", font.getbbox(text)[2:])
ImageDraw.Draw(image).text((0, 0), text, 1, font)
dots = Pattern.from_array(image)

# Two dead cells between neighbours keep any arrangement of blocks still.
blocks = Pattern.from_cells((4 * x + dx, 4 * y + dy) for x, y in dots.cells for dx in (0, 1) for dy in (0, 1))
x, y = board.camera.centre
board.place(blocks, x - 2 * image.width, y - 2 * image.height)
board.camera.fit()
