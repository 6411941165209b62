"""Cells as a problem for a SAT solver, which runs in a process of its own."""
