import lifelab
from tests.searches.signals import GLIDER, placed
from tests.support import records, run


def test_route(tmp_path):
    goal = placed(GLIDER, 150, -20, 1)
    GLIDER.shift(-7, 3).save(start_path := tmp_path / "start.rle")
    goal.save(goal_path := tmp_path / "goal.rle")
    out = tmp_path / "route.rle"
    [record] = records(run("route", start_path, goal_path, "-g", "3000", "--repeat-time", "200", "-o", out, "--json"))
    assert record["status"] == "found"
    assert record["generation"] == 3000
    assert record["repeat_time"] <= 200
    assert record["parts"]
    assert lifelab.parse(record["rle"]) == lifelab.load(out)
    assert not goal.alive - lifelab.load(out).advance(3000).alive


def test_build(tmp_path):
    [record] = records(run("build", "gun", "--period", "101", "-o", tmp_path / "gun.rle", "--json"))
    gun = lifelab.load(tmp_path / "gun.rle")
    assert record["status"] == "found"
    assert record["population"] == gun.population
    assert record["bounds"] == list(gun.bounds)
    assert any("yringe" in name for name in record["parts"])


def test_no_gun_is_an_answer():
    result = run("build", "gun", "--period", "7", "--json")
    assert result.exit_code == 0
    assert records(result)[0]["status"] == "none"
