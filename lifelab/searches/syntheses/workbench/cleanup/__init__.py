"""Gliders that remove the debris of a pattern, and spare what is to be kept."""
