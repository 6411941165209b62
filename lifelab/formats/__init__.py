"""Pattern files and pasted text: one module per format, recognised by content."""
