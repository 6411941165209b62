"""Looking on for new steps toward one still life, and keeping those that make it more cheaply."""
