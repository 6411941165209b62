"""The long search that fills the built-in table."""
