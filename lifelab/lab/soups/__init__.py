"""The soup search."""
