"""Routes: the parts that bring a signal to a given place, at a given time or at any."""
