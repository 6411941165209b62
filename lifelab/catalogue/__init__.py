"""The built-in library, and the catalogue of the user's own patterns."""
