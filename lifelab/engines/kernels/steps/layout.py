"""How a step and its gliders are laid out in memory. This module does not import Numba."""

import numpy as np

# An object is kept in the middle of a square of this side, as a number for each row, with a bit for each column.
SIDE = 32
MIDDLE = SIDE // 2
# An object needs some room round it.
MAX_OBJECT_SIDE = SIDE - 4
MAX_GLIDERS = 20

# The columns of a glider: the x and y of its heading, the x and y of its middle at the age of 0, and its age.
HEADING_X = 0
HEADING_Y = 1
X = 2
Y = 3
AGE = 4
GLIDER_COLUMNS = 5
GLIDER_PERIOD = 4
GLIDER_CELLS = 5
# The cells of a glider that heads south-east, from its middle at the age of 0. Indexed [phase, cell, x or y].
GLIDER_PHASES = np.array([
    [(0, -1), (1, 0), (-1, 1), (0, 1), (1, 1)],
    [(-1, 0), (1, 0), (0, 1), (1, 1), (0, 2)],
    [(1, 0), (-1, 1), (1, 1), (0, 2), (1, 2)],
    [(0, 0), (1, 1), (2, 1), (0, 2), (1, 2)],
])  # fmt: skip

# The key of empty space. A key names a shape in any place and orientation.
EMPTY_KEY = 1
# In place of a number of gliders, for what cannot be made yet.
UNKNOWN_COST = 1 << 20

STEP = np.dtype(
    [
        ("start_key", np.int64),
        ("product_key", np.int64),
        # The number of gliders. The first `core` of them make the product, and the rest clear the debris away.
        ("cost", np.int64),
        ("core", np.int64),
        ("start", np.uint32, SIDE),
        ("product", np.uint32, SIDE),
        # The cells that differ from the start at any time while the core does its work.
        ("active", np.uint32, SIDE),
        # The start is first disturbed at about generation 0.
        ("gliders", np.int16, (MAX_GLIDERS, GLIDER_COLUMNS)),
    ]
)
