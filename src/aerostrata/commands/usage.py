"""How an option is typed, for `--help` and for the manual."""

from aerostrata.core.declaration.parameters import Parameter
from aerostrata.core.flags import flag

_METAVARS = {
    "integer": "N",
    "number": "NUMBER",
    "date": "DATE",
    "period": "FROM..TO",
    "file": "FILE",
    "traffic": "FILE",
}


def flag_of(parameter: Parameter) -> str:
    """A switch that is on by default has a flag that turns it off."""
    return flag(f"no_{parameter.keyword}" if parameter.default is True else parameter.keyword)


def metavar_of(parameter: Parameter) -> str:
    if parameter.control == "switch":
        return ""
    choices = ("," if parameter.repeatable else "|").join(map(str, parameter.choices))
    return parameter.option.metavar or choices or _METAVARS.get(parameter.control, "TEXT")


def help_of(parameter: Parameter) -> str:
    text = parameter.option.help
    if parameter.default is True:
        return f"Do not {text[0].lower()}{text[1:]}"
    return f"{text} Repeat it for more." if parameter.control == "lines" else text
