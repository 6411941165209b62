"""Judging the run of a board: how it ends, what is damaged first, and which signal goes astray."""
