"""The search for spaceships, row by row."""
