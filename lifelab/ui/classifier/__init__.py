"""The panel that shows the classifier's verdict, its figures, and the board's objects."""
