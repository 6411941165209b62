"""Rules, a class for each family, with their notations and grids."""
