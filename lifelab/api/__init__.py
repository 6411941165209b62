"""The Python interface that `lifelab` exports. docs/python.md describes it."""
