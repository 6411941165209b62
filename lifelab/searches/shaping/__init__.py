"""A catalyst of any shape: a still life that is made to fit a reaction, within a painted region."""
