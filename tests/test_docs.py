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

from lifelab.api.board import ScriptBoard
from lifelab.api.scripts import namespace_of
from lifelab.core import Pattern
from lifelab.editor.scripting.messages import BoardState
from lifelab.lessons.course import read_course, teachers_folder
from tests.support import run

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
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


@pages
def test_the_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE) if anchor else [""]
        assert anchor in [heading.lower().replace(" ", "-") for heading in headings], (target, anchor)
