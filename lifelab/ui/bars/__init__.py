"""The bars that appear over the board."""
