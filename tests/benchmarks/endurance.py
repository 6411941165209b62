"""Twenty minutes at full speed in the real window."""

from tests.benchmarks.window import display


def main():
    with display() as measure:
        print(measure("endurance"))
