"""The benchmarks are too slow to run here, but each must at least load."""

import importlib
import sys
from unittest.mock import Mock

import pytest

from tests.benchmarks.__main__ import LONG_SECTIONS, SECTIONS


@pytest.mark.parametrize("name", [*SECTIONS, *LONG_SECTIONS])
def test_a_section_loads(name, monkeypatch):
    # Only `scripts/bench` installs the peer.
    monkeypatch.setitem(sys.modules, "lifelib", Mock())
    assert callable(importlib.import_module(f"tests.benchmarks.{name}").main)
