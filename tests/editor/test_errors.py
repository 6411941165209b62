"""The log of unexpected errors."""

from lifelab.editor.errors import explain


def test_a_full_log_is_kept_beside_the_new_one(home):
    log = home / "lifelab.log"
    explain(KeyError("first" * 150_000))
    assert str(log) in explain(KeyError("second" * 150_000))
    assert "first" in (home / "lifelab.log.1").read_text()
    assert "first" not in log.read_text()
    assert "second" in log.read_text()


def test_an_error_is_still_explained_when_the_log_cannot_be_written(home):
    (home / "lifelab.log").mkdir(parents=True)
    assert explain(KeyError("x")) == "Something went wrong (KeyError: 'x'). Your work is still here."
