"""Making objects from gliders: the steps that do it, the recipes that chain them, and the workbench."""
