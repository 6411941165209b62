"""The SAT solver: formulas, and the process that solves them."""
