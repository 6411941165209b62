"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest

from lifelab.lessons.course import read_course, teachers_folder
from tests.support import run

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pages
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in (line for block in blocks(page, "sh") if "--scheduler" not in block for line in block.splitlines()):
        command, _, promise = line.partition("  # ")
        words = shlex.split(command)
        if "lifelab" in words[:1] + words[3:4]:
            result = run(*words[words.index("lifelab") + 1 :], stdin=words[1] if words[0] == "echo" else None)
            assert result.exit_code == 0, (line, result.stderr)
            assert ": " not in promise or promise.partition(": ")[2] in result.stdout, result.stdout
    for block in blocks(page, "python"):
        exec(block, {})
    for block in blocks(page, "toml"):
        teachers_folder().mkdir(parents=True)
        (teachers_folder() / "example.toml").write_text(block)
        assert read_course()[0][-1].title == tomllib.loads(block)["title"]


@pages
def test_the_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE) if anchor else [""]
        assert anchor in [heading.lower().replace(" ", "-") for heading in headings], (target, anchor)
