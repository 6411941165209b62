"""The editor's threads: a session for each document, and workers for other jobs."""
