"""Values with no I/O: cells, rules, grids and patterns."""
