"""Finding the separate objects on a board, and measuring them."""
