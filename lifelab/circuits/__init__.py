"""Circuits: the lanes of signals, the parts that take them, and fitting the one to the other.

What a signal is, and what simulation shows it to do in a scaffold, is in `analysis`, since the classifier needs that.
"""
