"""The Lab panel: one page for each experiment."""
