"""The choices and limits of the search for spaceships."""

# In the order of the kernel's numbers.
SHIP_SYMMETRIES = ("none", "odd", "even", "gutter")
MAX_SHIP_WIDTH = 12
MAX_SHIP_PERIOD = 30
