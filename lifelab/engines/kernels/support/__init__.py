"""What compiling a kernel needs: the types of its arguments, and the checks of its addresses."""
