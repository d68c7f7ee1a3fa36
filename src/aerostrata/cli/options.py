"""Declared parameters as the options and arguments of a Typer command."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any

import typer

from aerostrata.commands.usage import flag_of, help_of, metavar_of
from aerostrata.core.declaration.parameters import Parameter

_NUMBERS = {"integer": int, "number": float}


def option(parameter: Parameter, panel: str | None = None) -> inspect.Parameter:
    """Values other than numbers stay text. The API checks them, and words any refusal."""
    is_switch = parameter.control == "switch"
    kind: Any = type(parameter.choices[0]) if parameter.choices else str
    kind = bool if is_switch else _NUMBERS.get(parameter.control, kind)
    if parameter.repeatable or parameter.control == "traffic":
        kind = list[str]
    info = typer.Option(
        flag_of(parameter),
        help=help_of(parameter),
        metavar=metavar_of(parameter) or None,
        rich_help_panel=parameter.option.group or panel,
    )
    return keyword(parameter.keyword, kind, info, False if is_switch else parameter.default)


def argument(parameter: Parameter, placeholder: str, *, several: bool) -> inspect.Parameter:
    info = typer.Argument(help=parameter.option.help, metavar=placeholder, show_default=False)
    return keyword(parameter.keyword, list[str] if several else str, info, parameter.default)


def keyword(name: str, kind: Any, info: Any, default: Any = None) -> inspect.Parameter:
    kind = kind | None if default is None else kind
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, info]
    )


def with_signature(
    function: Callable[..., None], parameters: Iterable[inspect.Parameter]
) -> Callable[..., None]:
    """Have Typer see these parameters in a function that takes `**values`."""
    signature = inspect.Signature(list(parameters))
    vars(function)["__signature__"] = signature
    function.__annotations__ = {p.name: p.annotation for p in signature.parameters.values()}
    return function


def given(parameters: Mapping[str, Parameter], values: Mapping[str, Any]) -> dict[str, Any]:
    """The values of these parameters as the API takes them, without those that were left out."""
    typed = ((name, values[name]) for name in parameters if values[name] not in (None, []))
    return {name: _for_the_api(parameters[name], value) for name, value in typed}


def _for_the_api(parameter: Parameter, value: Any) -> Any:
    if parameter.default is True:
        return not value
    if parameter.control == "traffic" and isinstance(value, str):
        return [value]
    # A choice may be typed in any case.
    return next((c for c in parameter.choices if str(c).lower() == str(value).lower()), value)
