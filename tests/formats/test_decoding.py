import pytest

import lifelab


@pytest.mark.parametrize("start", ["BM", "MZ"])
def test_text_that_starts_like_a_binary_file_is_read(start, tmp_path):
    path = tmp_path / "post.txt"
    path.write_text(f"{start} found this glider:\n\nx = 3, y = 3\nbo$2bo$3o!\n")
    assert lifelab.load(path) == lifelab.parse("bo$2bo$3o!")
