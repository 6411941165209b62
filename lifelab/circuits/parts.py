"""What circuits are built from: reflectors, splitters, conduits and eaters, the library's or anyone's."""

from dataclasses import dataclass

from lifelab.analysis.machines.components import library_components
from lifelab.analysis.objects.cycle import Cycle
from lifelab.analysis.objects.signals import Point
from lifelab.analysis.reactions.contents import Contents
from lifelab.circuits.ports import Port, PortFinder, port_of
from lifelab.core import LIFE, Progress, Rule


@dataclass(frozen=True, eq=False)
class Part:
    """A scaffold, and the ports that simulation has found in it. It has no signal of its own."""

    scaffold: Cycle
    ports: tuple[Port, ...]

    @property
    def size(self) -> int:
        """The longer side of its box, in cells."""
        box = self.scaffold.reach
        return max(box.width, box.height)

    @property
    def middle(self) -> Point:
        box = self.scaffold.reach
        return box.x + (box.width - 1) / 2, box.y + (box.height - 1) / 2


def library_part(name: str) -> Part:
    """The component of that exact name, in the coordinates of its stored pattern. `component_facts` has its figures."""
    component = next(each for each in library_components(LIFE) if each.name == name)
    port = port_of(component)
    assert port
    return Part(component.scaffold, (port,))


def part_of(contents: Contents, rule: Rule, finder: PortFinder, progress: Progress) -> Part | None:
    """The part that a pattern is; None if no signal is found that it takes."""
    ports = finder.of_pattern(contents, rule, progress)
    if not ports or not contents.scaffold:
        return None
    return Part(contents.scaffold, tuple(ports))
