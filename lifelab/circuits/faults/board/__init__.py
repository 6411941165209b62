"""What a board that is being checked holds at its start, and the recording of its run."""
