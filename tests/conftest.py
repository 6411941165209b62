import os

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", deadline=None, max_examples=2000, suppress_health_check=list(HealthCheck))
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a data folder of its own."""
    folder = tmp_path / "home"
    monkeypatch.setenv("LIFELAB_HOME", str(folder))
    return folder


def pytest_configure():
    """Compiled once, before the other processes start, so that no test depends on whether another has stepped."""
    from lifelab.engines import warmup

    warmup.load_kernels("lifelab.engines.kernels.soup_kernels", "lifelab.engines.kernels.still_kernels")
