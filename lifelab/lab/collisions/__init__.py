"""Glider collisions."""
