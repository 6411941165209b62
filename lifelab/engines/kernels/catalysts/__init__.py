"""The parts of `catalyst_kernels`: its tables, whole boards, places, runs, and what a run is worth."""
