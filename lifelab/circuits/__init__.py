"""Lanes, and fitting components to them."""
