"""A metric: what a command prints or a CI check concludes, held against an expected value."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Annotated, Literal

from msgspec import Meta, Struct

from core.text import say

Comparison = Literal["eq", "lte", "gte", "lt", "gt", "contains", "not_contains"]
SHOWN_CHARACTERS = 200
_ORDERS: dict[str, tuple[Callable[[Decimal, Decimal], bool], int]] = {
    "lte": (operator.le, 1),
    "lt": (operator.lt, 1),
    "gte": (operator.ge, -1),
    "gt": (operator.gt, -1),
}


class Metric(Struct, frozen=True, omit_defaults=True):
    metric_id: str
    name: str = ""
    description: str = ""
    command: str = ""
    check: str = ""  # the name of a CI check, whose conclusion is the value
    expected_value: int | float | str | None = None  # None: it only has to succeed
    comparison: Comparison = "eq"
    tolerance: Annotated[float, Meta(ge=0)] = 0
    verification_notes: str = ""

    def __post_init__(self) -> None:
        if bool(self.command) == bool(self.check):
            raise ValueError("a metric needs either `command` or `check`")
        if self.comparison in _ORDERS and number(self.expected_value) is None:
            raise ValueError(f"`{self.comparison}` needs a number as `expected_value`")


class Reading(Struct, frozen=True, omit_defaults=True):
    """With an `error` there is no value, and the metric has neither passed nor failed."""

    metric_id: str
    passed: bool = False
    value: str | None = None
    error: str | None = None
    pending: bool = False  # its CI check has not finished


def compare(metric: Metric, output: str) -> Reading:
    actual, expected = output.strip(), str(metric.expected_value)
    shown = actual[-SHOWN_CHARACTERS:]
    if metric.comparison in ("contains", "not_contains"):
        passed = (expected in actual) == (metric.comparison == "contains")
    elif (wanted := number(expected)) is None:
        passed = actual == expected
    elif (value := number(actual)) is None:
        return Reading(metric.metric_id, error=say("rules.not_a_number", output=shown).plain)
    elif metric.comparison == "eq":
        passed = abs(value - wanted) <= Decimal(str(metric.tolerance))
    else:
        holds, lenient = _ORDERS[metric.comparison]
        passed = holds(value, wanted + lenient * Decimal(str(metric.tolerance)))
    return Reading(metric.metric_id, passed, shown)


def number(value: object) -> Decimal | None:
    found = re.fullmatch(r"([-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,3})?) ?%?", str(value))
    return Decimal(found[1]) if found else None
