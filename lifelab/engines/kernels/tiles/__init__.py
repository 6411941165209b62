"""The parts of `tile_kernels`."""
