"""The built-in library of named patterns."""
