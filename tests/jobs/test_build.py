from lifelab.jobs.build import fingerprint


def build(root, files, data="."):
    """The fingerprint of a package and its patterns, which lie in the folder `data`."""
    for name, content in files.items():
        path = root / (data if name.startswith("patterns") else "lifelab") / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return fingerprint(root / "lifelab", root / data / "patterns")


FILES = {"core/rule.py": b"x = 1\n", "patterns/block.rle": b"2o$2o!\n", "patterns/example.py": b"pass\n"}


def test_any_change_of_code_or_data_makes_another_build(tmp_path):
    changes = [{}, {"core/rule.py": b"x = 2\n"}, {"core/new.py": b""}, {"patterns/block.rle": b"3o!\n"}]
    builds = {build(tmp_path / str(number), FILES | change) for number, change in enumerate(changes)}
    assert len(builds) == len(changes)


def test_a_wheel_and_a_checkout_on_windows_are_one_build(tmp_path):
    checkout = {name: content.replace(b"\n", b"\r\n") for name, content in FILES.items()}
    wheel = FILES | {"patterns/__pycache__/example.pyc": b"compiled", "patterns/.DS_Store": b"icons"}
    assert build(tmp_path / "checkout", checkout) == build(tmp_path / "wheel", wheel, "lifelab/_data")
