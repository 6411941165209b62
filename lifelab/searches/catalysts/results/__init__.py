"""What becomes of the sets that the kernel proposes: checks, welds, what they do, and their titles."""
