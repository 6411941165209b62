"""The searches for cells that a SAT solver does: still lifes, stators, parents and oscillators."""
