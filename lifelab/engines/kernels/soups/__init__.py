"""The parts of the loop that runs soups and collisions: its board, its escaped gliders and its clusters."""
