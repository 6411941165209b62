"""A classification as rows of a label and a value, for the panel and the command line alike."""

from lifelab.analysis.classify.classification import Classification
from lifelab.analysis.known_patterns import rarity_of
from lifelab.analysis.objects.measures import Measures
from lifelab.analysis.objects.symmetry import SYMMETRY_WORDS
from lifelab.analysis.words.objects import census_words
from lifelab.analysis.words.reactions import Row, damage_rows, reaction_rows
from lifelab.analysis.words.verdicts import parts_words
from lifelab.core import Pattern, Rule, counted

# A rarity below this is shown with its decimals.
_MIN_ROUNDED_RARITY = 100


def report_rows(result: Classification, pattern: Pattern) -> list[Row]:
    """The measures of a classification, each as a label and its text."""
    rows = []
    if result.apgcode:
        rows += _name_rows(result.apgcode, pattern.rule)
    if result.reaction:
        rows += reaction_rows(result.reaction)
    if result.damage:
        rows += damage_rows(result.damage, pattern.rule)
    return rows + _form_rows(result) + _future_rows(result, pattern)


def _object_count(result: Classification) -> int:
    return sum(result.census.values()) if result.census else 0


def _name_rows(apgcode: str, rule: Rule) -> list[Row]:
    rows = [("apgcode", apgcode)]
    if rarity := rarity_of(apgcode, rule):
        number = f"{rarity:,.0f}" if rarity >= _MIN_ROUNDED_RARITY else f"{rarity:g}"
        rows.append(("Rarity", f"1 in {number} objects of random soups"))
    return rows


def _form_rows(result: Classification) -> list[Row]:
    """The size and the other measures of something that repeats."""
    rows = []
    if result.kind == "still life" and _object_count(result):
        rows.append(("Type", _still_life_type(result, _object_count(result))))
    if result.measures:
        rows += _measure_rows(result.measures, result.kind == "still life")
    if result.phases:
        rows += _size_rows(*result.phase_sizes)
        if result.heat:
            rows.append(_heat_row(result.heat))
    if result.box:
        rows.append(_box_row(result.box.width, result.box.height))
    if result.rule_range:
        smallest, largest = result.rule_range
        rows += [("Smallest rule", smallest), ("Largest rule", largest)]
    return rows


def _future_rows(result: Classification, pattern: Pattern) -> list[Row]:
    """Where it goes, what it ends as and what it emits."""
    rows = []
    if result.speed and result.displacement:
        dx, dy = result.displacement
        rows.append(("Moves", f"({dx}, {dy}) each period"))
    if result.lifespan:
        lifespan = counted(result.lifespan, "generation")
        rows.append(("Lifespan", f"{lifespan} from here" if pattern.generation else lifespan))
    if result.final_population is not None:
        rows.append(("Final cells", f"{result.final_population:,}"))
    if result.census and (_object_count(result) > 1 or result.kind == "settles"):
        rows.append(("Ends as" if result.lifespan else "Made of", census_words(result.census, pattern.rule)))
    if result.has_several_parts and not result.census:
        rows.append(("Parts", parts_words(result.parts, pattern.rule)))
    if result.emits:
        rows.append(("Emits", f"{census_words(result.emits, pattern.rule)} each period"))
    return rows


def _still_life_type(result: Classification, objects: int) -> str:
    if objects == 1:
        return "strict: it cannot be taken apart"
    if result.measures and result.measures.is_pseudo:
        return f"pseudo: {objects} close parts, each stable alone"
    return f"{objects:,} separate still lifes"


def _size_rows(fewest: int, most: int, width: int, height: int) -> list[Row]:
    return [("Cells", f"{fewest:,}" if fewest == most else f"{fewest:,} to {most:,}"), _box_row(width, height)]


def _box_row(width: int, height: int) -> Row:
    return "Box", f"{width:,} × {height:,}"


def _heat_row(heat: float) -> Row:
    return "Heat", f"{round(heat, 2):,g}"


def _measure_rows(measures: Measures, is_still: bool) -> list[Row]:
    rows = [
        *_size_rows(*measures.population_range, *measures.bounding_box),
        ("Symmetry", f"{SYMMETRY_WORDS[measures.symmetry]} ({measures.symmetry})"),
    ]
    if not is_still:
        rows += [("Mod", f"{measures.mod:,}"), _heat_row(measures.heat)]
    if measures.rotor:
        rows += [
            ("Rotor, stator", f"{measures.rotor:,}, {measures.stator:,} cells"),
            ("Volatility", f"{measures.volatility:.2f} (strict {measures.strict_volatility:.2f})"),
        ]
    return rows
