"""Gliders that collide: with each other, with a target, or so as to make a wanted product."""

from lifelab.engines.kernels.modules import Kernels

COLLISION_KERNELS = (Kernels.SOUPS, Kernels.COLLISIONS)
