"""Listing every strict still life of a given number of cells."""
