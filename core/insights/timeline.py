"""Decisions and goals over time, as their histories tell it."""

from collections.abc import Iterable
from datetime import UTC, datetime
from statistics import fmean

from msgspec.structs import replace

from core.config import CONFIG_PATH
from core.config.decisions import WEIGHTS
from core.decisions.dossier import Standing, load, registry
from core.decisions.record import Record
from core.decisions.scoring import exact, shown
from core.decisions.standing import standings
from core.goals.goal import Goal
from core.goals.store import read_goals
from core.snapshot import Snapshot

SEVERAL = 3


def asked_for(snapshot: Snapshot, setting: bool | None) -> bool:
    """A repository that has configured nothing gets no issue and no draft."""
    return CONFIG_PATH in snapshot.main.files(".github") if setting is None else setting


def merged(snapshot: Snapshot) -> list[Standing]:
    return [] if snapshot.mode("decisions") == "off" else standings(snapshot)


def unmerged(snapshot: Snapshot, closed: bool = False) -> list[Standing]:
    """The decisions in pull requests. Their files are not at hand, so their rows stand in."""
    found = []
    for row in () if snapshot.mode("decisions") == "off" else registry(snapshot).in_pulls:
        if row.filed and (closed or not row.gone):
            names = ("path", "folder", "id", "title", "digest")
            record = Record(**{name: getattr(row, name) for name in names})
            found.append(replace(load(snapshot, row, record), entry=row))
    return [standing for standing in found if standing.moves]


def latest(on_main: Iterable[Standing], in_pulls: Iterable[Standing]) -> list[Standing]:
    """Each decision once. A pull request that takes up an undecided record continues its history,
    and one that corrects a decided record adds nothing to it."""
    found = {(each.record.path, 0): each for each in on_main}
    for each in in_pulls:
        main = found.get((each.record.path, 0))
        if not main or main.record.title != each.record.title:
            found[each.record.path, each.entry.pull or 0] = each
        elif not main.decided and not each.entry.gone:
            found[each.record.path, 0] = each
    return list(found.values())


def tracked_goals(snapshot: Snapshot) -> list[Goal]:
    return [] if snapshot.mode("goals") == "off" else list(read_goals(snapshot))


def counts(goal: Goal) -> list[tuple[datetime, int]]:
    """Each change of its count on the default branch. A fix counts once it has merged."""
    measured = [(goal.baseline.measured_at or goal.metadata.created_at, goal.baseline.count)]
    measured += [
        (entry.timestamp, entry.count_after)
        for entry in goal.progress.history
        if entry.cause in ("", "default branch")
    ]
    times = [in_utc(at) for at, count in measured if at and count is not None]
    if times and times[0] > min(times):  # the baseline was rescaled since
        del measured[0]
    changes: list[tuple[datetime, int]] = []
    for at, count in measured:
        if at and count is not None and not (changes and changes[-1][1] == count):
            changes.append((in_utc(at), count))
    return changes


def in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def average(numbers: Iterable[float | None]) -> float | None:
    """Rounded as a score is."""
    known = [number for number in numbers if number is not None]
    return shown(exact(round(fmean(known), 9))) if known else None


def average_marks(snapshot: Snapshot, standings: Iterable[Standing]) -> dict[str, float]:
    """For each dimension that has been rated."""
    tallies = [each.tally(snapshot.config).dimensions for each in standings if each.ratings]
    means = {name: average(float(it[name]) for it in tallies if name in it) for name in WEIGHTS}
    return {name: mean for name, mean in means.items() if mean is not None}
