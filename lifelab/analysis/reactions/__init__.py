"""What signals do among still and periodic objects, and what gliders make."""
