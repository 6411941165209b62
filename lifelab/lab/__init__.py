"""The experiments: soup search, glider collisions, and every still life. docs/laboratory.md explains them."""
