"""Tracks: parts laid one after another, so that each takes the signal of the one before.

Routes, loops and guns are all tracks. Arithmetic finds the order of the parts (`courses`), geometry their places
(`sketch` and `layout`), and the engine has the last word.
"""
