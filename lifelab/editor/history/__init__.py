"""A document, its undo history and timeline, and its stored copies."""
