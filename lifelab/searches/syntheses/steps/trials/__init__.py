"""Inventing steps by trials, in rounds of shards."""
