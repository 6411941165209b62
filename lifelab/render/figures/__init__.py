"""Still pictures for publishing: a figure is laid out once, and then written as PNG or SVG."""
