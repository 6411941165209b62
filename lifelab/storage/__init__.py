"""Where and how LifeLab keeps files."""
