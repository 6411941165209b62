"""Oscillators and glider guns of a given period."""
