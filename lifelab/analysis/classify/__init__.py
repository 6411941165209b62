"""The classifier: what becomes of a whole board."""
