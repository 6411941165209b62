"""The engines for two-state rules."""
