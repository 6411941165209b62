"""The parts of `state_kernels`."""
