"""Three ways to step a board, behind one protocol, and the choice between them."""
