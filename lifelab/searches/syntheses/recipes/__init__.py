"""Recipes: the cheapest chain of steps to an object, joined into one set of gliders."""
