"""What a search for hasslers has found, as the plain values that workers send and a checkpoint keeps."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Oscillator:
    """One object, which the engine has confirmed."""

    period: int
    apgcode: str
    # Its first phase after the start, in place, and the generation of that.
    rle: str
    population: int
    generation: int
    # The population of its smallest phase.
    cells: int
    # The names of its catalysts, before the symmetry copies them.
    catalysts: tuple[str, ...]
    # Hashes of some phases of its active region.
    phase_keys: tuple[int, ...]

    def is_variant_of(self, other: "Oscillator") -> bool:
        """Whether the two are the same reaction, with other catalysts."""
        return self.period == other.period and not set(self.phase_keys).isdisjoint(other.phase_keys)


@dataclass(frozen=True)
class NearMiss:
    """A start with catalysts, which comes back at a generation and then goes wrong."""

    generation: int
    rle: str
    population: int
    # How many cells are then too many.
    debris: int
    catalysts: tuple[str, ...]


@dataclass(frozen=True)
class HasslerFindings:
    """What some shards hold: one, or all so far."""

    shards: int = 0
    oscillators: tuple[Oscillator, ...] = ()
    near_misses: tuple[NearMiss, ...] = ()
