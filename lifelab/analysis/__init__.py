"""What a pattern is and what becomes of it. docs/classifier.md explains the method."""
