"""What the board of a design task demands: its drawing, its grid and its boundary cells."""
