"""The parts of `shaping_kernels`, which explains the method."""
