"""Add each object of the board that the library does not know to your catalogue, and select them."""

unnamed = [each for each in board.pattern.objects() if not each.name]
settled = [each for each in unnamed if lifelab.classify(each, max_generations=1000).apgcode]

before = len(catalogue)
for each in settled:
    print(catalogue.add(each, tags="found").name)
print("New entries:", len(catalogue) - before)
board.select(settled)
