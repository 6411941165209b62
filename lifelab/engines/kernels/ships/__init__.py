"""The parts of `ship_kernels`."""
