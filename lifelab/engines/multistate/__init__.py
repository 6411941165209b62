"""The engines for rules of many states or a long range, and for Life on a photograph."""
