"""The Python function of each search, built from its declaration."""

import inspect
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from lifelab.api.arguments import check_choice, given, warn
from lifelab.searches.parameters import BoardPattern
from lifelab.searches.registry import GROUPS, searches_of
from lifelab.searches.specification import Search

_Argument = inspect.Parameter


@cache
def function_for(command: str) -> Callable[..., Any]:
    """The function of a command's name. That of a group, such as `solve`, takes the task as its first argument."""
    searches = searches_of(command)
    function = _group_function(command, searches) if command in GROUPS else _function(command, searches[command])
    function.__name__ = function.__qualname__ = command
    function.__module__ = "lifelab"
    return function


def _signature_of(kind: type[Search[Any]]) -> inspect.Signature:
    fields = inspect.signature(kind).parameters
    arguments = []
    for name, parameter in kind.parameters().items():
        default = None if isinstance(parameter, BoardPattern) else fields[name].default
        arguments.append(_Argument(name, fields[name].kind, default=default))
    return inspect.Signature(sorted(arguments, key=lambda argument: argument.kind))


def _run(command: str, kind: type[Search[Any]], arguments: dict[str, Any]) -> Any:
    parameters = kind.parameters()
    defaults = _signature_of(kind).parameters
    values = {
        name: parameters[name].checked(name, value, partial(given, function=command))
        for name, value in arguments.items()
        if value is not None or defaults[name].default is not None
    }
    search = kind(**values)
    outcome = search.run_to_end()
    if outcome.warning:
        warn([outcome.warning])
    return search.for_scripts(outcome)


def _function(command: str, kind: type[Search[Any]]) -> Callable[..., Any]:
    signature = _signature_of(kind)

    def function(*arguments: Any, **keywords: Any) -> Any:
        return _run(command, kind, signature.bind(*arguments, **keywords).arguments)

    vars(function)["__signature__"] = signature
    function.__doc__ = _help_for(kind)
    return function


def _group_function(command: str, searches: dict[str, type[Search[Any]]]) -> Callable[..., Any]:
    """Its signature names the arguments that all the tasks share, and leaves the rest to `options`."""
    first, *others = map(_signature_of, searches.values())
    shared = [each for each in first.parameters.values() if all(each.name in other.parameters for other in others)]
    signature = inspect.Signature(
        [_Argument("task", _Argument.POSITIONAL_OR_KEYWORD), *shared, _Argument("options", _Argument.VAR_KEYWORD)]
    )

    def function(*arguments: Any, **keywords: Any) -> Any:
        bound = signature.bind(*arguments, **keywords).arguments
        task, options = bound.pop("task"), bound.pop("options", {})
        check_choice("the task", task, searches)
        kind = searches[task]
        if unknown := options.keys() - kind.parameters():
            own = [name for name in kind.parameters() if name not in signature.parameters]
            raise TypeError(f"the task {task} takes {', '.join(own)}, not {', '.join(sorted(unknown))}")
        return _run(command, kind, _signature_of(kind).bind(**bound, **options).arguments)

    vars(function)["__signature__"] = signature
    function.__doc__ = "\n\n".join(
        [GROUPS[command], *(f"{task}: {_help_for(kind)}" for task, kind in searches.items())]
    )
    return function


def _help_for(kind: type[Search[Any]]) -> str:
    lines = (f"    {name}: {parameter.help}" for name, parameter in kind.parameters().items())
    return "\n".join([kind.__doc__ or "", *lines])
