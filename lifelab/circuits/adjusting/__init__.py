"""Loops and open tracks as they are found on a board, and sliding and filling them.

Nothing here knows the library. A *gate* is a place that the signals pass. Taking each away there leaves the scaffold,
and putting one in there shows what the track does. A changed track gets its signals back in the same way: they are
put in at the gate, in the past, and the engine runs them to the present. So a signal may be in mid-reaction.
"""
