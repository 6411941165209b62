"""What keeps the analysis of the current board up to date. Each watcher decides when to look again."""
