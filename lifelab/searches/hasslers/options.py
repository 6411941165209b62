"""The limits of the search for hasslers that are checked before its kernels are loaded."""

# The largest start, with its copies, in cells across. It leaves the window's edge clear about any centre.
MAX_START_SIDE = 56
