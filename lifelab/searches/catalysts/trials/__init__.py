"""The Python half of `catalyst_kernels`, for catalysts and for hasslers: its tables, and calling it."""
