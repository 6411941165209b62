"""Help with making patterns: circuits, and searches for cells."""
