"""A goal's commands and checks, all as metrics."""

import re
from collections.abc import Callable, Collection, Iterable

from msgspec.structs import replace

from core.goals.goal import Goal
from core.goals.store import Goals
from core.rules.metric import Comparison, Metric, Reading, from_check
from core.snapshot import Snapshot
from core.text import say

INSTANCES = "instances"
COUNT = "detection.command"
VERIFICATION = "verification"
Runner = Callable[[Metric], Reading]  # runs a command on one version of the files

_COMPARISONS: dict[str, Comparison] = {
    **dict.fromkeys(("=", "==", "===", "is", "equals"), "eq"),
    **dict.fromkeys(("<=", "at most"), "lte"),
    **dict.fromkeys((">=", "at least"), "gte"),
    "<": "lt",
    ">": "gt",
    "contains": "contains",
    "does not contain": "not_contains",
}
_ABOUT_TEXT = r"""(?i)(?:output |stdout )?(contains|does not contain) ["'`]?(.+?)["'`]?"""
_COUNT_LINES = r"\blines\b|\bline[-_ ]?count|wc -l"
# A `grep` that lists where its matches are, and is not told to count them or to print a part.
_LISTS_MATCHES = (
    r"""(?!.* -(?:[a-zA-Z]*[coqh]|-count|-only|-quiet))"""
    r"""(?:git grep|(?:rg|e?grep)(?=.* -[a-zA-Z]*[rRn])) """
    r"""(?:'[^']*'|"[^"]*"|\| *grep |[^'"|;&\n])*+"""
)
_ABOUT_A_NUMBER = (
    r"(?i)(?!exit|return|status)(?:\w++ ?)?(?:is )?"
    r"([<>]=?|={1,3}|is|equals|at most|at least) ?(-?\d+(?:\.\d+)?) ?%?"
)


def metrics_of(goal: Goal) -> list[Metric]:
    counts = goal.detection.command and not goal.has_instances
    command = goal.detection.command.strip()
    command = _counting_lines(command) if re.fullmatch(_LISTS_MATCHES, command) else command
    return [
        *([_within_target(goal, COUNT, command)] if counts else []),
        *goal.metrics,
        *([_verification(goal)] if goal.verification.command else []),
    ]


def read_metrics(
    snapshot: Snapshot, goals: Goals, goal: Goal, commit: str, run: Runner, only: Collection[str]
) -> list[Reading]:
    """The App runs a command only as the default branch has it."""
    local, merged = snapshot.facts.local, goals.merged(goal)
    if merged and not local:
        goal = replace(goals.main.goals[goal.id], baseline=goal.baseline)

    def read(metric: Metric) -> Reading:
        if metric.check and local:
            return Reading(metric.metric_id, error=say("rules.no_checks_here").plain, pending=True)
        if metric.check:
            return from_check(metric, snapshot.facts.ci(commit))
        if local or merged:
            return run(metric)
        return Reading(metric.metric_id, error=say("goals.unmerged", id=goal.id).plain)

    return [_explained(goal, read(one)) for one in metrics_of(goal) if one.metric_id in only]


def count_in(readings: Iterable[Reading]) -> int | None:
    """What the pattern found, or `detection.command` printed."""
    values = (one.value for one in readings if one.metric_id in (INSTANCES, COUNT))
    return next((int(value) for value in values if value and value.isdecimal()), None)


def _counting_lines(command: str) -> str:
    return f"(set -o pipefail\n{command}\n) | wc -l"


def _within_target(goal: Goal, id: str, command: str) -> Metric:
    return Metric(id, command=command, expected_value=goal.target_count or 0, comparison="lte")


def _verification(goal: Goal) -> Metric:
    """A condition in other words, such as "All tests pass", leaves it to the exit status."""
    given = goal.verification
    condition, output = " ".join(given.success_condition.split()), given.parse_output.lower()
    stated, command = re.fullmatch(_ABOUT_TEXT, condition), given.command
    lines = not stated and re.search(_COUNT_LINES, output)
    if lines and not re.search(r"\|\s*wc -l$", command.strip()):
        command = _counting_lines(command)
    if not re.search("pass|exit", output):
        stated = stated or re.fullmatch(_ABOUT_A_NUMBER, condition)
    if stated:
        how = _COMPARISONS[stated[1].lower()]
        return Metric(VERIFICATION, command=command, expected_value=stated[2], comparison=how)
    if lines or output in ("count", "number"):
        return _within_target(goal, VERIFICATION, command)
    return Metric(VERIFICATION, command=command)


def _explained(goal: Goal, reading: Reading) -> Reading:
    if reading.metric_id == COUNT and reading.value and not reading.value.isdecimal():
        reading = Reading(COUNT, error=say("goals.not_a_count", output=reading.value).plain)
    if not reading.error:
        return reading
    return replace(reading, error=say("goals.metric_error", id=goal.id, reading=reading).plain)
