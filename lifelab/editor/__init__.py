"""Documents, edits, history and the camera, without Qt."""
