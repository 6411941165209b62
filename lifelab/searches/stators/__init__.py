"""Stators and welds: other steady cells, round which all else goes on as it should."""
