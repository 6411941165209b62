"""The editor's operations, grouped by subject. They act on the current tab, and ask the user nothing."""
