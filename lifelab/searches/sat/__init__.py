"""The searches for cells that a SAT solver does: still lifes, parents and oscillators."""
