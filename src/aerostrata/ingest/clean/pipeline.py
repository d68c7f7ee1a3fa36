"""Read every piece, then clean the flights in the order in which the steps depend on each other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from aerostrata.core.errors import InputError
from aerostrata.core.words import counted
from aerostrata.ingest.clean.duplicates import without_duplicates
from aerostrata.ingest.clean.misplaced import without_misplaced
from aerostrata.ingest.clean.reconcile import Reconciled, reconcile
from aerostrata.ingest.clean.renumbered import airport_numbers, is_renumbered
from aerostrata.ingest.flight_file.layout import manifest_of
from aerostrata.ingest.mapping.plan import Plan
from aerostrata.ingest.partitions import Partitions, Workers
from aerostrata.ingest.records.endpoints import Gazetteer
from aerostrata.ingest.tasks import Task


def read_and_clean(
    workers: Workers, tasks: Sequence[Task], plans: Sequence[Plan], gazetteer: Gazetteer
) -> Reconciled:
    """Counts and route lists come back reconciled only: they are cleaned once gathered."""
    names = [plan.name for plan in plans]
    sources = _of_flights(plans)
    found = reconcile(Partitions.read(workers, tasks), plans, gazetteer)
    if not sources:
        return found
    _check_rows(found, plans)
    if len(plans) == 1 and found.facts[0].cleaned:
        return found
    notes = []
    if is_renumbered(found.codes):
        numbers = airport_numbers(found.partitions.of(sources), names)
        if numbers.height:
            # Their times are worked out afresh, now that their zones are known.
            gazetteer = Gazetteer(gazetteer.places.amended(numbers))
            tasks = [replace(task, gazetteer=gazetteer) for task in tasks]
            found = reconcile(Partitions.read(workers, tasks), plans, gazetteer)
            notes.append(
                f"BTS's numbers stand for {counted(numbers.height, 'airport')} in some rows, as "
                "{} for {}. The flights' own numbers show which.".format(*numbers.row(0))
            )
    flights, facts = found.partitions.of(sources), {n: found.facts[n] for n in sources}
    if any(known.absolute for known in facts.values()):
        flights, told = without_misplaced(flights, gazetteer.places, names)
        notes += told
    inferred = any(plans[n].layout.is_inferred for n in sources)
    places = gazetteer.places if inferred else None
    flights = without_duplicates(flights, found.days, facts, places, names)
    return replace(found, partitions=found.partitions.updated(flights), notes=notes)


@dataclass(frozen=True)
class SecondReading:
    """The flights with their particulars, read again when they are first asked for."""

    workers: Workers
    tasks: Sequence[Task]
    plans: Sequence[Plan]
    gazetteer: Gazetteer

    @cached_property
    def partitions(self) -> Partitions:
        tasks = [replace(task, particulars=True, gazetteer=self.gazetteer) for task in self.tasks]
        found = read_and_clean(self.workers, tasks, self.plans, self.gazetteer)
        return found.partitions.of(_of_flights(self.plans))


def _of_flights(plans: Sequence[Plan]) -> list[int]:
    return [n for n, plan in enumerate(plans) if plan.layout.kind == "flights"]


def _check_rows(found: Reconciled, plans: Sequence[Plan]) -> None:
    """Rows taken out of our own table would leave days that pass for whole and quiet."""
    for source, plan in enumerate(plans):
        manifest = manifest_of(plan)
        rows = sum(lines for key, lines in found.lines.items() if key[0] == source)
        if manifest and manifest.rows != rows:
            raise InputError(
                f"it has {counted(rows, 'flight')}, but its stated coverage is of "
                f"{manifest.rows:,}.",
                "Write it without the file's metadata, to have its coverage judged afresh.",
                file=plan.name,
            )
