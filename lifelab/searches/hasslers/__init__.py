"""Hasslers: oscillators in which catalysts bring an active region back. The search is that of `catalysts`."""
