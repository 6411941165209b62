"""Larger than Life on square neighbourhoods, where Golly is at its best."""

import tempfile
from pathlib import Path

from tests.benchmarks.measuring import one_core
from tests.benchmarks.states import compare_speed, soup

BOSCO = "R5,C0,M1,S34..58,B34..45,NM"
# The rule's name and notation, the side of the torus, the share of live cells, and the generations.
TORI = [
    ("Bosco's Rule", BOSCO, 960, 0.45, 500),
    ("Bosco's Rule", BOSCO, 1024, 0.5, 500),
    ("Bosco's Rule", BOSCO, 300, 0.4, 1000),
    ("Majority", "R4,C0,M1,S41..81,B41..81,NM", 800, 0.5, 200),
    ("Waffle", "R7,C0,M1,S100..200,B75..170,NM", 700, 0.4, 100),
    ("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM", 900, 0.45, 200),
]


def workloads():
    for name, rule, side, density, generations in TORI:
        pattern = soup(side, density, f"{rule}:T{side},{side}")
        yield f"{side}×{side} torus, {density:.0%} alive, {name}", pattern, generations


def main():
    with tempfile.TemporaryDirectory() as folder, one_core():
        compare_speed(workloads(), Path(folder))
