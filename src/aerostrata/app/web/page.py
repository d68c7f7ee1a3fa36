"""The workspace as HTML. All text from files and forms is escaped by the templates."""

import functools
import zoneinfo
from collections.abc import Sequence

import jinja2

from aerostrata.app.corrections import alike, lacking_airport
from aerostrata.app.questions.fields import FormField
from aerostrata.app.questions.forms import ANALYSES, READING_FIELDS, Analysis
from aerostrata.app.uploads import size_in_words
from aerostrata.app.workspace import Workspace
from aerostrata.core import words
from aerostrata.core.declaration.options import NETWORK
from aerostrata.core.settings import reworded
from aerostrata.core.version import __version__
from aerostrata.traffic import MEANINGS

_SAMPLES = {
    "jfk_2013": ("New York JFK, 2013", "A year of domestic departures"),
    "network_2024_simulated": (
        "Three airlines, 2024",
        "Simulated: a spring of flights at 43 airports",
    ),
    "us_2008": ("United States, 2008", "Domestic routes and their flights"),
    "tianjin_2020_simulated": ("Tianjin, 2020", "Simulated: a year with a lockdown"),
}
_LACKING = {
    "dates": "Needs dates and times.",
    "flights": "Needs single flights with their times.",
    "routes": "Needs routes, or flights with both ends.",
}
# What the page calls the keywords that a table's corrections stand for.
_TABLE_LABELS = {
    "kind": "The table holds",
    "airport": "Its airport",
    "direction": "Its rows are",
    "timezone": "Its clock",
    "date_format": "Its dates",
}
# The question that each of those answers.
_ASKS = {
    "kind": "What does this table hold?",
    "airport": "Which airport is this file of?",
    "direction": "Are these arrivals or departures?",
    "timezone": "Which clock are its times on?",
    "date_format": "Does the day or the month come first?",
    "words": "What do these words mean?",
    "columns": "What does this column hold?",
    "year": "Which year is it?",
    "derive": "How can this be made from its columns?",
    "keep": "Which rows are to be read?",
    "where": "Which rows are to count?",
    "end": "Which is the last day?",
}


def app_page(workspace: Workspace) -> str:
    contents = workspace.survey.contents if workspace.survey else None
    return _templates().get_template("app.html").render(workspace=workspace, contents=contents)


def _headings() -> dict[str, list[Analysis]]:
    headings: dict[str, list[Analysis]] = {"At one airport": [], "Across a network": []}
    for analysis in ANALYSES.values():
        across = analysis.command.declaration.group == NETWORK
        headings["Across a network" if across else "At one airport"].append(analysis)
    return headings


def _worded(text: str, fields: Sequence[FormField] = ()) -> str:
    """The text with each setting named by its label on the page."""
    labels = _TABLE_LABELS | {field.keyword: field.label for field in (*READING_FIELDS, *fields)}

    def label(keyword: str, value: object) -> str:
        if keyword in ("columns", "words"):
            return "the lists under “Correct”" + (f" ({value})" if value else "")
        name = f"“{labels.get(keyword, keyword.replace('_', ' '))}”"
        return name if value is None or value is True else f"{name} ({value})"

    return reworded(text, label)


def _meaning_label(meaning: str, text: str) -> str:
    """The name comes first, so that typing finds it in a list."""
    name = meaning.replace("_", " ").capitalize()
    return text if text.startswith(name) else f"{name}: {text[0].lower()}{text[1:]}"


@functools.cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("aerostrata.app.web"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(worded=_worded, size=size_in_words)
    environment.globals.update(
        alike=alike,
        lacking_airport=lacking_airport,
        asks=_ASKS,
        words=words,
        headings=_headings(),
        lacking=_LACKING,
        labels=_TABLE_LABELS,
        meanings={key: _meaning_label(key, text) for key, text in MEANINGS.items()},
        reading_fields=READING_FIELDS,
        samples=_SAMPLES,
        version=__version__,
        zones=sorted(
            zone for zone in zoneinfo.available_timezones() if "/" in zone and zone[:4] != "Etc/"
        ),
    )
    return environment
