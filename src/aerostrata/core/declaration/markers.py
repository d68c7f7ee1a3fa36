"""What a signature says beyond its types and defaults."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from datetime import date
from typing import Literal, NamedTuple

Control = Literal[
    "switch",
    "integer",
    "number",
    "choice",
    "date",
    "period",  # two dates, as FROM..TO
    "text",
    "lines",  # repeatable text in which a comma separates nothing
    "file",  # a side table, such as seats or weather
    "file or text",
    "traffic",  # flight files, which are read with the reading options
    "model",  # saved day types
]
Need = Literal["dates", "flights", "routes"]


class DataSummary(NamedTuple):
    """The names of the files in the app, and their first and last whole day if they have dates."""

    files: tuple[str, ...]
    span: tuple[date, date] | None


@dataclass(frozen=True)
class Option:
    """The `Annotated` metadata of a parameter that the command line and the app offer.

    Attributes:
        label: Its name in a form.
        help: A sentence for `--help`, the form, the docstring and the manual.
        metavar: What stands for its value in `--help`, where the type does not tell.
        control: The kind of value, where the type does not tell.
        group: Its panel in `--help`.
        form: Whether a form shows it at once, under "More options", or not at all.
        unset: In a list of choices, the label of giving none.
        instead_of: For a switch, the keyword that it excludes. A form lists it among its choices.
        suggest: The value that a form starts with.
        needs: What the data must hold, on a command's first argument.
        bounds: The least and the greatest number allowed.
    """

    label: str
    help: str
    metavar: str | None = None
    _: KW_ONLY
    control: Control | None = None
    group: str | None = None
    form: Literal["main", "more"] | None = "more"
    unset: str = ""
    instead_of: str | None = None
    suggest: Callable[[DataSummary], object] | None = None
    needs: Need | None = None
    bounds: tuple[int, int | None] | None = None


@dataclass(frozen=True)
class Form:
    """A question that the app offers, and what its answer shows.

    Attributes:
        name: Tells a command's further forms from its first, which has the command's name.
        own: The options that the command's other forms leave out.
        required: Those of them that must be filled in.
    """

    question: str
    answer: str
    _: KW_ONLY
    name: str = ""
    own: tuple[str, ...] = ()
    required: tuple[str, ...] = ()


@dataclass(frozen=True)
class Declaration:
    """A command's name, its heading in `--help` and in the app, and its forms."""

    name: str
    group: str
    forms: tuple[Form, ...]
