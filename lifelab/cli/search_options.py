"""The arguments and options of a search's command, built from its declaration."""

import inspect
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from lifelab.cli.common import Json, OutputPath, Pick, count, one_of
from lifelab.searches import parameters as kinds
from lifelab.searches.specification import Output, Search

# An option takes one value, so the names after the first of `--use A B` arrive as arguments, under this name.
FURTHER_NAMES = "further_names"
_Csv = Annotated[str | None, typer.Option("--csv", metavar="OUT", help="Also write the table to this file.")]
_REQUIRED = inspect.Parameter.empty


def signature_of(kind: type[Search[Any]]) -> inspect.Signature:
    """What Typer makes the command from."""
    options = (
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
        for name, annotation, default in _options_of(kind)
    )
    return inspect.Signature(list(options))


def _options_of(kind: type[Search[Any]]) -> Iterator[tuple[str, Any, Any]]:
    """The name, annotation and default of each."""
    fields = inspect.signature(kind).parameters
    for name, parameter in kind.parameters().items():
        if isinstance(parameter, kinds.BoardPattern):
            metavar = f"[{parameter.metavar}]" if parameter.is_optional else parameter.metavar
            argument = typer.Argument(metavar=metavar, help=parameter.help, show_default=False)
            yield name, Annotated[str, argument], None if parameter.is_optional else _REQUIRED
            yield "pick", Pick, None
        elif isinstance(parameter, kinds.TargetPattern):
            yield name, Annotated[str, typer.Argument(metavar=parameter.metavar, help=parameter.help)], _REQUIRED
        elif isinstance(parameter, kinds.SeveralPatterns):
            yield name, Annotated[list[str], typer.Option(f"--{name}", metavar="NAME...", help=parameter.help)], None
            yield FURTHER_NAMES, Annotated[list[str], typer.Argument(hidden=True, metavar="")], None
        else:
            yield name, _annotation_for(f"--{name.replace('_', '-')}", parameter), fields[name].default
    if Output.PATTERN in kind.outputs:
        yield "output", OutputPath, None
    if Output.CATALOGUE in kind.outputs:
        yield "catalogue", Annotated[bool, typer.Option("--catalogue", help=kind.catalogue_help)], False
    if Output.CSV in kind.outputs:
        yield "csv", _Csv, None
    yield "as_json", Json, False


def _annotation_for(flag: str, parameter: kinds.Parameter) -> Any:
    help = parameter.help
    match parameter:
        case kinds.Flag():
            return Annotated[bool, typer.Option(flag, help=help)]
        case kinds.Choice(look_up=None):
            return Annotated[str, one_of(flag, parameter.choices, help)]
        case kinds.Choice():
            return Annotated[str, typer.Option(flag, metavar="|".join(parameter.choices), help=help)]
        case kinds.Number():
            # A form may offer fewer numbers than a command takes.
            least = min(parameter.span[0], 1)
            most = parameter.span[-1] if parameter.is_strict else None
            return Annotated[int, typer.Option(flag, metavar="N", help=help, min=least, max=most)]
        case kinds.Count():
            flags = filter(None, [parameter.short_option, flag])
            return Annotated[int, typer.Option(*flags, metavar="N", help=help, parser=count)]
        case kinds.Duration():
            return Annotated[float, typer.Option(flag, metavar=parameter.metavar, help=help)]
        case _:
            return Annotated[str, typer.Option(flag, metavar=parameter.metavar, help=help)]
