"""Draws resources/sample.png: a sunset over hills and a lake."""

from pathlib import Path

import numpy as np
from PIL import Image

SIDE, SHORE = 512, 0.66
random = np.random.default_rng(3)
y, x = np.indices((SIDE, SIDE)) / SIDE
# The lake mirrors what is above it, with ripples.
is_lake = y > SHORE
x = np.where(is_lake, x + 0.05 * (y - SHORE) * np.sin(y * 260), x)
y = np.where(is_lake, SHORE - (y - SHORE) * 1.3, y)

sky = [(24, 32, 96), (126, 70, 160), (250, 120, 96), (255, 214, 128)]
picture = np.stack([np.interp(y, [0, 0.22, 0.42, 0.58], channel) for channel in zip(*sky, strict=True)], axis=2)
distance = np.hypot(x - 0.64, y - 0.37)[..., None]
picture += (np.array([255, 246, 200]) - picture) * np.clip(np.exp((0.075 - distance) * 22), 0, 1)
for height, colour in ((0.49, (150, 84, 140)), (0.55, (76, 62, 132)), (0.62, (20, 70, 76))):
    ridge = height + sum(0.035 / k * np.sin(x * 6 * k + random.uniform(0, 7)) for k in (1, 2, 3, 5, 9, 17))
    picture = np.where((y > ridge)[..., None], np.array(colour) + 160 * (y - ridge)[..., None], picture)
picture = np.where(is_lake[..., None], picture * 0.72 + (4, 26, 44), picture)
Image.fromarray(picture.clip(0, 255).astype(np.uint8)).save(Path(__file__).parent.parent / "resources/sample.png")
