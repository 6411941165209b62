"""Finding a pattern, the needle, on a board; and replacing it."""
