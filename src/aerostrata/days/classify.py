"""New or scheduled days, typed by a saved model."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
import polars as pl

from aerostrata.core.declaration.decorators import command
from aerostrata.core.declaration.markers import Form
from aerostrata.core.declaration.options import DATED_FILES, DAYS, MODEL, Airport, Scheduled
from aerostrata.core.errors import InputError
from aerostrata.core.provenance import Provenance
from aerostrata.core.result import Displayable
from aerostrata.core.settings import setting
from aerostrata.core.words import listed, some
from aerostrata.days.airport import AirportInfo
from aerostrata.days.counts import (
    BOTH,
    DAY_MINUTES,
    UNDIRECTED,
    DayCounts,
    quarter_hours,
    schedules_beside,
)
from aerostrata.days.inputs import ModelSource, as_model
from aerostrata.days.model.model import AirportModel, Model
from aerostrata.days.slippage import at_the_runway
from aerostrata.days.tables import explain
from aerostrata.days.tables.days import day_table
from aerostrata.days.types.kinds import Kinds
from aerostrata.days.unusual.detector import UnusualDays, unusual_days
from aerostrata.days.unusual.evidence import DayEvidence
from aerostrata.reference.holidays import holiday_region
from aerostrata.traffic import Input, Traffic, as_traffic

# Fewer days than this cannot judge one another.
_DAYS_TO_JUDGE = 28


@dataclass(frozen=True, eq=False, repr=False)
class Classified(Displayable):
    """Days typed by a model.

    Attributes:
        days: As `DayTypes.days`. A day that is unlike any that the model saw is `unusual` too.
    """

    days: pl.DataFrame
    provenance: Provenance
    notes: tuple[str, ...]

    @property
    def counts(self) -> pl.DataFrame:
        """airport, type, name, days, and how many of those are unusual."""
        typed = self.days.drop_nulls("type").group_by("airport", "type", "name")
        return typed.agg(pl.len().alias("days"), pl.sum("unusual")).sort("airport", "type")

    def tables(self) -> dict[str, pl.DataFrame]:
        return {"days": self.days}

    def summary(self) -> dict[str, Any]:
        return {"types": self.counts.to_dicts()}

    def __repr__(self) -> str:
        return f"Classified({self.days['type'].count()} days, {self.days['unusual'].sum()} unusual)"


@command(
    "classify",
    DAYS,
    Form("Which type is each new day?", "Later or scheduled days, in the types of earlier ones."),
)
def classify(
    model: Annotated["ModelSource", MODEL],
    traffic: Annotated[
        "Traffic | Input",
        replace(DATED_FILES, label="The new days", form="main", unset="All the files"),
    ],
    airport: Airport = None,
    *,
    scheduled: Scheduled = False,
) -> Classified:
    """Give new or scheduled days their types, from a saved model.

    `model` may also be the result of `similar_days`. Nothing is fitted again. With no `airport`,
    all of the model's airports that the data has are typed.

    >>> import aerostrata as ae
    >>> jfk = ae.sample("jfk_2013")
    >>> types = ae.similar_days(jfk.between(None, "2013-11-24"), "JFK")
    >>> ae.classify(types, jfk.between("2013-11-28", "2013-11-28")).days["cause"].item()
    'holiday'
    """
    model = as_model(model)
    # Files that name no airport are taken to be of the model's, if it has only one.
    only = next(iter(model.airports)) if len(model.airports) == 1 else None
    traffic = as_traffic(traffic, airport=airport or only)
    models = _in_the_data(model, traffic, airport)
    for code in models if scheduled else ():
        if not traffic.detail(code).scheduled:
            raise InputError(
                f"The data has no scheduled times at {code}.",
                f"Leave out {setting('scheduled', True)}.",
                setting="scheduled",
            )
    found = quarter_hours(traffic, list(models), "scheduled" if scheduled else None)
    plans = {} if scheduled else schedules_beside(traffic, list(models))
    outcomes = traffic.outcomes(list(models)).partition_by("airport", as_dict=True)
    tables, notes, lacking = [], {}, []
    for info in AirportInfo.of_each(traffic, list(models)):
        code, one = info.code, models[info.code]
        if why := _lack(one, found[code]):
            lacking.append((code, why))
            continue
        planned = scheduled or not info.detail.actual
        table, notes[code] = _typed(info, one, found[code], outcomes.get((code,)), planned=planned)
        tables.append(_with_days_to_come(table, info, one, plans[code]) if code in plans else table)
    if not tables:
        raise InputError(
            f"The days at {lacking[0][0]} cannot be typed: {lacking[0][1]}.",
            "Give such data, or fit a model on data like this.",
        )
    options = traffic.options | {"airport": airport, "scheduled": scheduled}
    said = (*explain.merged(notes), *explain.passed_over(lacking))
    provenance = Provenance("classify", options, None, traffic.audit.about(list(notes)))
    return Classified(pl.concat(tables), provenance, said)


def _with_days_to_come(
    flown: pl.DataFrame, info: AirportInfo, model: AirportModel, plan: DayCounts
) -> pl.DataFrame:
    """Where the schedule runs on past the last whole day flown, its days are added."""
    last = flown.drop_nulls("type")["date"][-1]
    if not (plan.dates > np.datetime64(last)).any():
        return flown
    ahead = _typed(info, model, plan, None, planned=True)[0].filter(pl.col("date") > last)
    ahead = ahead.with_columns(pl.col("note").fill_null("Typed from the schedule."))
    return pl.concat([flown.filter(pl.col("date") <= last), ahead])


def _in_the_data(model: Model, traffic: Traffic, airport: str | None) -> dict[str, AirportModel]:
    """The airports' models by the data's own codes, which may be of the other kind."""
    codes = [traffic.code(airport)] if airport else traffic.airports()["airport"].to_list()
    keys = dict(traffic.places.lookup([*codes, *model.airports]).select("code", "key").iter_rows())
    by_key = {keys.get(code): one for code, one in model.airports.items()}
    models = {code: by_key[keys[code]] for code in codes if keys[code] in by_key}
    if not models:
        raise InputError(
            f"The model is of {some(list(model.airports))}, not of {some(codes)}.",
            "Give data of its airport, or find the day types of this one.",
        )
    return models


def _lack(model: AirportModel, days: DayCounts) -> str | None:
    """What the model needs that the data does not have."""
    if not len(days):
        return explain.NO_WHOLE_DAY
    if model.hourly and not days.hourly:
        return "the model needs counts by the hour, and the data has daily totals"
    needed = BOTH if model.directions == UNDIRECTED else model.directions
    if days.directions != model.directions and not set(needed) <= set(days.directions):
        held = "totals" if days.directions == UNDIRECTED else days.unit
        return f"the model needs {' and '.join(needed)}, and the data has only {held}"
    return None


def _typed(
    info: AirportInfo,
    model: AirportModel,
    days: DayCounts,
    outcomes: pl.DataFrame | None,
    *,
    planned: bool,
) -> tuple[pl.DataFrame, list[str]]:
    counts = np.stack([days.series(direction) for direction in model.directions], axis=1)
    fine = replace(days, counts=counts, directions=model.directions)
    fine = fine if model.hourly else fine.binned(DAY_MINUTES)
    days = judged = fine.binned(60)
    notes = explain.left_out(days)
    to_move = [d for d in model.at_runway if planned or d in info.timed_at("gate")]
    if planned and model.slippage:
        judged = model.slippage.applied(fine)
        notes.append("The schedule is typed as it would be flown, going by the model's own days.")
    elif model.hourly and to_move:
        judged = at_the_runway(days, to_move)
        notes.append(
            f"The model has runway times, so the gate times of {listed(to_move)} are moved by "
            "typical taxiing."
        )
    if info.detail.seen_in_part:
        notes.append(explain.SEEN_IN_PART)
    timetable = model.typing.timetable
    region = timetable.region if timetable else holiday_region(info.country)
    evidence = DayEvidence.beside(judged, None if planned else outcomes, region)
    verdicts = model.judge(evidence, _unusual(model, evidence))
    return day_table({info.code: (replace(evidence, days=days), model, verdicts)}), notes


def _unusual(model: AirportModel, evidence: DayEvidence) -> UnusualDays:
    """The detector's verdicts, with what the model knows and so few days could not show."""
    days, typing = evidence.days, model.typing
    labels = typing.labels(days)[0]
    if typing.timetable is None:
        # Format version 1 flags the days that are new to it, and no others.
        found = unusual_days(evidence, expected=model.profiles[labels])
        return replace(found, cause=np.where(model.novelty.distance(days) > 1, found.cause, ""))
    free = typing.rule.free[labels]
    fitted = (typing.timetable.last - typing.timetable.starts[0]).astype(int)
    if len(days) < _DAYS_TO_JUDGE <= fitted:
        ordinary = replace(typing.timetable, holidays=()).types_on(days.dates)
        return unusual_days(evidence, expected=model.profiles[np.where(free, labels, ordinary)])
    known = typing.rule.free.any() and not typing.paper
    return unusual_days(evidence, kinds=Kinds((labels + 1) * free) if known else None)
