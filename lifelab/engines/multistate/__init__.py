"""The engines for three species and for Life on a photograph."""
