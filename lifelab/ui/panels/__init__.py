"""The docks and the other panels round the canvas."""
