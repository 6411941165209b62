"""A module for each menu: its actions, and the dialogs that they ask with."""
