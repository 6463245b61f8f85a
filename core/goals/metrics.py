"""A goal's commands and checks, all as metrics."""

from collections.abc import Sequence

from msgspec.structs import replace

from core.goals.goal import Goal
from core.rules.metric import Metric, Reading
from core.text import say

COUNT = "count"
VERIFICATION = "verification"


def metrics_of(goal: Goal) -> list[Metric]:
    metrics = list(goal.metrics)
    if goal.detection.command and not goal.has_instances:
        most = goal.target_count or 0
        metrics.insert(
            0, Metric(COUNT, command=goal.detection.command, expected_value=most, comparison="lte")
        )
    if goal.verification.command:
        metrics.append(Metric(VERIFICATION, command=goal.verification.command))
    return metrics


def reading_of(goal: Goal, reading: Reading) -> Reading:
    """The reading, with an error that names the goal."""
    if reading.metric_id == COUNT and reading.value and not reading.value.isdecimal():
        reading = Reading(COUNT, error=say("goals.not_a_count", output=reading.value).plain)
    if not reading.error:
        return reading
    return replace(reading, error=say("goals.metric_error", id=goal.id, reading=reading).plain)


def count_in(readings: Sequence[Reading]) -> int | None:
    """What `detection.command` printed."""
    return next((int(one.value) for one in readings if one.metric_id == COUNT and one.value), None)
