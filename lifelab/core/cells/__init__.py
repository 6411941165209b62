"""Sets of cells, boards of cells with states, and their transforms."""
