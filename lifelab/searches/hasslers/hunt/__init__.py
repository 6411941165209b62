"""The hunt for hasslers, which needs no drawing: it sweeps the placements of active objects."""
