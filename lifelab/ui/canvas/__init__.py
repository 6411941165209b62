"""The board on the screen: its picture, overlays and tools."""
