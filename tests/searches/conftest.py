import pytest

_AMPLE_SECONDS = 600


@pytest.fixture(autouse=True)
def unhurried_extras(monkeypatch):
    """The solver's tasks give a moment to alternatives, conflicts and names, which a busy machine might not meet."""
    monkeypatch.setattr("lifelab.searches.sat.minimising._SECONDS_FOR_OTHERS", _AMPLE_SECONDS)
    monkeypatch.setattr("lifelab.searches.sat.minimising._SECONDS_TO_BLAME", _AMPLE_SECONDS)
    monkeypatch.setattr("lifelab.searches.sat.oscillators._SECONDS_TO_NAME", _AMPLE_SECONDS)
