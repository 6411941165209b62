"""Numba kernels. Importing this package's modules imports Numba and, the first time, compiles them."""
