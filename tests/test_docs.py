"""The manual's examples run and print what they say, and its links lead somewhere.

An example states its output in lines that begin with `# =>`, under the command or statement that prints it. They must
be exactly the lines printed; a last line `# => …` stands for further ones. An example has no other comments, since
one could state an output that nothing compares.
"""

import io
import re
import shlex
import tokenize
import tomllib
from contextlib import redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pytest

import lifelab
from lifelab.api.board import ScriptBoard
from lifelab.api.scripts import namespace_of
from lifelab.core import Pattern
from lifelab.editor.scripting.messages import BoardState
from lifelab.lessons.course import read_course, teachers_folder
from tests.support import run

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(DOCS.rglob("*.md"))]
pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)

STATED = "# =>"
MORE_LINES = "…"
# A block that contains one of these texts is not run, for that reason. It may have comments, but no stated output.
NOT_RUN = {
    "--scheduler": "needs a cluster",
    "scheduler=": "needs a cluster",
    "pip install": "installs programs",
    "scripts/start": "installs programs, and opens the window",
}


class Block(NamedTuple):
    language: str
    text: str


class Step(NamedTuple):
    """Some code, and the lines that it is said to print."""

    code: str
    stated: list[str]


def blocks_in(markdown):
    found = re.findall(r"^ *```(.*?)\n(.*?)^ *```", markdown, re.DOTALL | re.MULTILINE)
    return [Block(language, text) for language, text in found]


def steps_in(text):
    """A step ends with its stated output, or with the block."""
    for code, output in re.findall(rf"((?:(?!{STATED}).*\n)+)((?:{STATED}.*\n)*)", text):
        yield Step(code, [line.removeprefix(STATED).removeprefix(" ") for line in output.splitlines()])


def compare(step, printed):
    lines = [line.rstrip() for line in printed.splitlines()]
    if step.stated[-1:] == [MORE_LINES] and len(lines) >= len(step.stated):
        lines[len(step.stated) - 1 :] = [MORE_LINES]
    if step.stated:
        assert lines == step.stated, f"this prints something else: {step.code}"


def run_command(step):
    """It is `lifelab …`, or `echo TEXT | lifelab …`. It may fail only if it states what it then prints."""
    words = shlex.split(step.code)
    assert words == shlex.split(step.code, comments=True), f"a comment is not compared: {step.code}"
    stdin = None
    if words[0] == "echo" and words[2] == "|":
        stdin = words[1]
        words = words[3:]
    assert words[0] == "lifelab", f"this is neither run nor in NOT_RUN: {step.code}"
    result = run(*words[1:], stdin=stdin)
    assert result.exit_code == 0 or step.stated, f"this fails: {step.code}\n{result.output}"
    compare(step, result.output)


def run_shell(text):
    for step in steps_in(text):
        *earlier, last = step.code.strip().splitlines()
        for line in filter(None, earlier):
            run_command(Step(line, []))
        run_command(Step(last, step.stated))


def run_python(text, namespace):
    for step in steps_in(text):
        tokens = tokenize.generate_tokens(io.StringIO(step.code).readline)
        assert all(token.type != tokenize.COMMENT for token in tokens), f"a comment is not compared: {step.code}"
        with redirect_stdout(io.StringIO()) as printed:
            exec(step.code, namespace)
        compare(step, printed.getvalue())


def load_lesson(text):
    teachers_folder().mkdir(parents=True)
    (teachers_folder() / "example.toml").write_text(text)
    assert read_course()[0][-1].title == tomllib.loads(text)["title"]


def run_block(block):
    if any(text in block.text for text in NOT_RUN):
        assert STATED not in block.text, f"an output is not compared in a block that is not run: {block.text}"
        return
    assert not block.text.startswith(STATED), f"an output is not compared unless it follows code: {block.text}"
    match block.language:
        case "sh":
            run_shell(block.text)
        case "python":
            run_python(block.text, {})
        case "py":
            run_python(block.text, namespace_of(ScriptBoard(BoardState((Pattern(),)))))
        case "toml":
            assert STATED not in block.text, f"an output is not compared in a lesson: {block.text}"
            load_lesson(block.text)
        case _:
            raise AssertionError(f"this is neither run nor in NOT_RUN: {block.text}")


@pages
def test_the_examples_run_and_print_what_they_state(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for block in blocks_in(page.read_text("utf-8")):
        run_block(block)


@pytest.mark.parametrize(
    ("language", "text", "cause"),
    [
        ("sh", "lifelab --version\n# => LifeLab\n", "prints something else"),
        ("sh", "lifelab info no-such-pattern\n", "fails"),
        ("sh", "lifelab info glider  # 5 cells\n", "not compared"),
        ("sh", "pip install lifelab\n# => Done\n", "not compared"),
        ("sh", "ls\n", "neither run"),
        ("python", "print(1)\n# => 2\n", "prints something else"),
        ("python", "print(1)\nprint(2)\n# => 1\n", "prints something else"),
        ("python", "print(1)\n# => 1\n# => …\n", "prints something else"),
        ("python", "print(1)  # 1\n", "not compared"),
        ("python", "if True:\n    print(1)\n    # => 1\n", "not compared"),
        ("python", "# => 1\nprint(1)\n", "not compared"),
        ("py", "print(board.generation)\n# => 1\n", "prints something else"),
        ("", "glider: 5 cells\n", "neither run"),
    ],
)
def test_an_example_that_is_wrong_or_unchecked_is_refused(language, text, cause):
    [block] = blocks_in(f"```{language}\n{text}```\n")
    with pytest.raises(AssertionError, match=cause):
        run_block(block)


def links_in(page):
    """Each link's file, and the anchor in it."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    return [((page.parent / (target or page.name)).resolve(), anchor) for target, anchor in found]


def anchors_in(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pages
def test_the_links_lead_somewhere(page):
    for path, anchor in links_in(page):
        assert path.exists()
        assert not anchor or anchor in anchors_in(path)


def test_the_index_lists_every_page():
    index = DOCS / "index.md"
    listed = {path for path, _ in links_in(index)}
    assert {page.resolve() for page in DOCS.rglob("*.md") if page != index} <= listed


def test_every_picture_is_shown():
    shown = {path for page in PAGES for path, _ in links_in(page)}
    assert {picture.resolve() for picture in (DOCS / "images").iterdir()} <= shown


def test_every_command_is_in_the_reference():
    commands = re.findall(r"^  ([a-z]+)  ", run("--help").output, re.MULTILINE)
    reference = (DOCS / "scripting.md").read_text("utf-8")
    assert "classify" in commands
    assert [command for command in commands if f"| `{command} " not in reference] == []


def test_every_public_name_is_in_the_reference():
    reference = (DOCS / "python.md").read_text("utf-8")
    assert [name for name in lifelab.__all__ if not re.search(rf"[`.]{name}[`(]", reference)] == []
