"""The kernels that find the steps of glider syntheses, and fit the template of a known step to other objects."""
