"""The Python interface that `lifelab` exports. docs/scripting.md describes it."""
