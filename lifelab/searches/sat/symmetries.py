"""The symmetries that a search for an oscillator can keep to."""

from lifelab.core import (
    BOTH_DIAGONALS,
    BOTH_FLIPS,
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    HALF_TURN,
    IDENTITY,
    ORIENTATIONS,
    TURNS,
    Orientation,
    PatternError,
    quoted,
)

SYMMETRIES: dict[str, tuple[Orientation, ...]] = {
    "none": (IDENTITY,),
    "mirror": (IDENTITY, FLIP_X),
    "mirror-y": (IDENTITY, FLIP_Y),
    "diagonal": (IDENTITY, FLIP_DIAGONAL),
    "half-turn": (IDENTITY, HALF_TURN),
    "two-mirrors": BOTH_FLIPS,
    "two-diagonals": BOTH_DIAGONALS,
    "quarter-turn": TURNS,
    "square": ORIENTATIONS,
}
# Catagolue's names, and other words for the same.
_OTHER_NAMES = {
    "c1": "none",
    "d2": "mirror",
    "d2_+": "mirror",
    "mirrored": "mirror",
    "x": "mirror",
    "y": "mirror-y",
    "d2_x": "diagonal",
    "c2": "half-turn",
    "d4": "two-mirrors",
    "d4_+": "two-mirrors",
    "d4_x": "two-diagonals",
    "c4": "quarter-turn",
    "d8": "square",
}


def symmetry_named(text: str) -> str:
    name = text.lower().replace(" ", "-")
    name = _OTHER_NAMES.get(name, name)
    if name not in SYMMETRIES:
        raise PatternError(f"unknown symmetry {quoted(text)}: choose from {', '.join(SYMMETRIES)}")
    return name
