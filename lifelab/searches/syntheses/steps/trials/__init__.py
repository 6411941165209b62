"""Inventing steps by trials, in rounds of shards.

A trial adds a projectile, which is a few gliders, to a background: the start, and any gliders that already aim at it.
A lead is a trial that made nothing new but looks promising, so that later trials take it as their background.
"""
