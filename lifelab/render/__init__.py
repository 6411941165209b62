"""Cells to pixels, without Qt."""
