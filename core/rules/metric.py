"""A metric: what a command prints or a CI check concludes, held against an expected value."""

import operator
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from core.facts import PostedCheck
from core.text import Text, say

Comparison = Literal["eq", "lte", "gte", "lt", "gt", "contains", "not_contains"]
SHOWN_CHARACTERS = 200
# `grep x missing/ | wc -l` prints 0 and succeeds, and `pipefail` would also fail a grep that only
# found nothing. So the script tells where a status of 1 came from: early in its last pipeline, from
# the last stage, or both. That is a failure, unless a quiet search explains it.
_EARLY, _LAST, _BOTH = 201, 202, 203
_EVERY_STAGE = f"""
stages=("${{PIPESTATUS[@]}}"); early=0; stage=0
for next in "${{stages[@]}}"; do
  [ $stage = 1 ] && early={_EARLY}
  stage=$next; [ $stage = $nothing_found ] && stage=1
  case $stage in 0|1|141) ;; *) exit $stage;; esac
done; case $early.$stage in *.0) exit $early;; 0.1) exit {_LAST};; *.1) exit {_BOTH};; esac
exit $stage"""
# Under xargs every failure is 123, and only standard error tells a real one from finding nothing.
_XARGS_RUNS = r"\bxargs(?: +-\S+)* +(\S+)"
_SILENCED = r"2>| -[a-zA-Z]*s|--no-messages"
_COUNTING_GREP = r"grep\b.*? (?:-[a-zA-Z]*c|--count)"
_ONE_PIPELINE_TO_GREP = r"(?:cd \S+ && )?(?:[^;&\n(`]*\| *)?(?:[ef]?grep|rg) [^|;&\n(`]*"
_INERT = r"""'[^']*'|"[^"$`]*"|2>&1"""
_SEARCH = r"grep\b|\b(?:rg|ag|ack|sg|diff|cmp)\b"
# No status shows a failure inside `$(...)`, or before `;` or `||`.
_COMPLAINT = r"command not found|: not found|No such file or directory|Traceback \(most recent call"
_MISSING = (
    r"(?m)^(?:bash: line \d+|[ef]?grep|rg|find|cat): \W?([\w./-]+)\W?: (?:command not f|No such)"
)
_NOT_RUNNABLE = (126, 127)
_ORDERS: dict[str, tuple[Callable[[Decimal, Decimal], bool], int]] = {
    "lte": (operator.le, 1),
    "lt": (operator.lt, 1),
    "gte": (operator.ge, -1),
    "gt": (operator.gt, -1),
}


class Metric(Struct, frozen=True, omit_defaults=True):
    spelt_exactly: ClassVar[bool] = True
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
        if self.comparison.endswith("contains") and self.expected_value in (None, ""):
            raise ValueError(f"`{self.comparison}` needs an `expected_value`")
        if self.comparison in _ORDERS and number(self.expected_value) is None:
            raise ValueError(f"`{self.comparison}` needs a number as `expected_value`")


class Reading(Struct, frozen=True, omit_defaults=True):
    """With an `error` there is no value, and the metric has neither passed nor failed."""

    metric_id: str
    passed: bool = False
    value: str | None = None
    error: str | None = None
    pending: bool = False  # its CI check has not finished, or was skipped or cancelled

    @property
    def failed(self) -> bool:
        return not (self.passed or self.error or self.pending)

    @property
    def fault(self) -> str | None:
        """Its error, unless that is only a wait."""
        return None if self.pending else self.error


def script(metric: Metric) -> str:
    """The metric's command, for bash, with a failure anywhere in its last pipeline shown."""
    if metric.expected_value is None:
        return f"set -o pipefail\n{metric.command}"
    only_grep = set(re.findall(_XARGS_RUNS, metric.command)) == {"grep"}
    nothing_found = 123 if only_grep and not re.search(_SILENCED, metric.command) else 1
    return f"nothing_found={nothing_found}; {metric.command}\n{_EVERY_STAGE}"


def from_command(
    metric: Metric, status: int | None, stdout: str, stderr: str, problem: Text | None
) -> Reading:
    if problem:
        return Reading(metric.metric_id, error=problem.plain)
    if metric.expected_value is None and status == 0 and _lacks_its_own(metric.command, stderr):
        error = say("rules.complained", output=stderr.strip()[-SHOWN_CHARACTERS:])
        return Reading(metric.metric_id, error=error.plain)
    if metric.expected_value is None and status not in _NOT_RUNNABLE:
        output = (stdout + stderr).strip()[-SHOWN_CHARACTERS * 10 :]
        return Reading(
            metric.metric_id, status == 0, f"exit {status}\n{output}" if status else "ok"
        )
    output = stderr.strip()[-SHOWN_CHARACTERS:]
    if status != 0 and (output or not _only_found_nothing(metric.command, status, stdout)):
        shown = 1 if status in (_EARLY, _LAST, _BOTH) else status
        error = say("rules.exited", status=shown, output=output)
    elif re.search(_COMPLAINT, stderr):
        error = say("rules.complained", output=output)
    elif metric.comparison == "not_contains":  # a warning goes to standard error
        return compare(metric, f"{stdout}\n{stderr}")
    else:
        return compare(metric, stdout)
    return Reading(metric.metric_id, error=error.plain)


def _only_found_nothing(command: str, status: int | None, stdout: str) -> bool:
    if status == _EARLY:
        return bool(re.search(_SEARCH, command))
    if stdout.strip() == "0" and re.search(_COUNTING_GREP, command, re.DOTALL):
        return status in (1, _LAST, _BOTH)
    bare = re.sub(_INERT, "x", command.strip())
    return status == _LAST and bool(re.fullmatch(_ONE_PIPELINE_TO_GREP, bare))


def _lacks_its_own(command: str, stderr: str) -> bool:
    """A program that it runs, or a file that it searches. A passing suite may log others."""
    named = set(re.findall(r"[\w./-]+", command))
    return "||" not in command and not named.isdisjoint(re.findall(_MISSING, stderr))


def from_check(metric: Metric, checks: Sequence[PostedCheck]) -> Reading:
    """The newest run of that name counts. Its conclusion is the value."""
    runs = [run for run in checks if run.name == metric.check and not run.ours]
    if not runs or (conclusion := runs[-1].conclusion) is None:
        waiting = say("rules.check_pending", name=metric.check, started=runs).plain
        return Reading(metric.metric_id, error=waiting, pending=True)
    wanted = replace(metric, expected_value="success") if metric.expected_value is None else metric
    reading = compare(wanted, conclusion)
    return replace(reading, pending=not reading.passed and conclusion in ("skipped", "cancelled"))


def compare(metric: Metric, output: str) -> Reading:
    actual, expected = output.strip(), str(metric.expected_value)
    shown = actual[-SHOWN_CHARACTERS:]
    if metric.comparison in ("contains", "not_contains"):
        passed = (expected in actual) == (metric.comparison == "contains")
    elif (wanted := number(expected)) is None or _may_be_a_version(metric):
        passed = actual == expected
    elif (value := number(actual)) is None:
        return Reading(metric.metric_id, error=say("rules.not_a_number", output=shown).plain)
    elif metric.comparison == "eq":
        passed = abs(value - wanted) <= Decimal(str(metric.tolerance))
    else:
        holds, lenient = _ORDERS[metric.comparison]
        passed = holds(value, wanted + lenient * Decimal(str(metric.tolerance)))
    return Reading(metric.metric_id, passed, shown)


def _may_be_a_version(metric: Metric) -> bool:
    """`"3.1"` in quotes is not 3.10."""
    wanted, exact = metric.expected_value, metric.comparison == "eq" and not metric.tolerance
    return exact and isinstance(wanted, str) and bool(re.fullmatch(r"\d+\.[1-9]\d*", wanted))


def number(value: object) -> Decimal | None:
    found = re.fullmatch(r"([-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,3})?) ?%?", str(value))
    return Decimal(found[1]) if found else None
