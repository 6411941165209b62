"""How a contest of three species ends."""

from dataclasses import dataclass

from lifelab.analysis.budget import DEFAULT_SECONDS, Budget
from lifelab.analysis.fate import classify
from lifelab.core.layers import SPECIES
from lifelab.core.pattern import Pattern
from lifelab.core.progress import Progress
from lifelab.engines.auto import AutoEngine
from lifelab.engines.protocol import EngineOptions


@dataclass(frozen=True)
class FinalScore:
    """It is taken at the generation at which the board settles; oscillators may pass colours round after that."""

    generation: int
    scores: tuple[int, ...]

    def __str__(self) -> str:
        leaders = [name for name, score in zip(SPECIES, self.scores, strict=True) if score == max(self.scores)]
        result = f"{leaders[0]} wins" if len(leaders) == 1 else "a draw"
        scores = " : ".join(f"{score:,}" for score in self.scores)
        return f"Final score {scores} at generation {self.generation:,}, {result}"


def final_score(pattern: Pattern, options: EngineOptions, progress: Progress) -> FinalScore | None:
    """None if the board is not seen to settle, or has nothing to settle."""
    fate = classify(pattern, budget=Budget(DEFAULT_SECONDS, progress), options=options)
    if not pattern.rule.species or not fate.lifespan:
        return None
    engine = AutoEngine(options=options)
    engine.load(pattern.tree, pattern.rule, pattern.generation)
    engine.advance(fate.lifespan, lambda: progress.cancelled)
    progress.check()
    return FinalScore(engine.generation, engine.scores)
