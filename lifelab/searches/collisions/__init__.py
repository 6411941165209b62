"""Gliders that collide: with each other, with a target, or so as to make a wanted product."""

KERNELS = ("lifelab.engines.kernels.soup_kernels", "lifelab.engines.kernels.collision_kernels")
