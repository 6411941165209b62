"""The parts of `hash_kernels`."""
