"""What the laboratory's commands share."""

import inspect
import json
import sys
from collections.abc import Callable, Sequence
from itertools import starmap
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lifelab.cli.common import count, one_of, printable, progress_bar
from lifelab.lab.experiments import Experiment, Outcome, Parameter

if TYPE_CHECKING:
    from lifelab.lab.results import Row

Csv = Annotated[str | None, typer.Option("--csv", metavar="OUT", help="Also write the table to this file.")]


def with_options_of(kind: type[Experiment[Any]]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command an option for each parameter of the experiment that is its first argument, unless it has one."""
    signature = inspect.signature(kind).parameters

    def option(name: str, each: Parameter) -> inspect.Parameter:
        is_flag, is_number = isinstance(signature[name].default, bool), each.metavar == "N" and not each.choices
        limits: dict[str, Any] = {"parser": count} if is_number else {}
        if each.span:
            limits = {"min": min(each.span[0], 1), "max": each.span[-1] if each.is_strict else None}
        info = (
            one_of(f"--{name}", each.choices, each.help)
            if each.choices
            else typer.Option(f"--{name}", metavar=each.metavar or None, help=each.help, **limits)
        )
        return signature[name].replace(annotation=Annotated[bool if is_flag else int if is_number else str, info])

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        _, *own = inspect.signature(function).parameters.values()
        parameters = {name: each for name, each in kind.parameters().items() if name not in [one.name for one in own]}

        def command(**values: Any) -> None:
            function(kind(**{name: values.pop(name) for name in parameters}), **values)

        options = [each.replace(kind=each.KEYWORD_ONLY) for each in (*starmap(option, parameters.items()), *own)]
        vars(command)["__signature__"], command.__doc__ = inspect.Signature(options), function.__doc__
        return command

    return decorate


def run_to_end(title: str, experiment: Experiment[Outcome]) -> Outcome:
    with progress_bar(title) as progress:
        return experiment.outcome(progress)


def show_rows(
    rows: Sequence["Row"], summary: str, line: Callable[["Row"], str], csv: str | None, as_json: bool
) -> None:
    for row in rows:
        print(json.dumps(row.record) if as_json else printable(line(row).rstrip()))
    print(summary, file=sys.stderr if as_json else sys.stdout)
    write_table(rows, csv)


def write_table(rows: Sequence["Row"], csv: str | None) -> None:
    from lifelab.lab.results import export_rows

    if csv is not None:
        export_rows(rows, csv)
