"""Running the user's Python in a process of its own, which can always be stopped and cannot stall the window."""
