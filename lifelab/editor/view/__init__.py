"""What is worked out for display: frames, labels, previews and reports."""
