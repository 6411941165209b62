"""The tools for making a synthesis by hand: cleaning up debris, and turning a soup into a recipe."""
