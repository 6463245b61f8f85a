"""A goal, as its file holds it."""

import re
from datetime import datetime
from fractions import Fraction
from math import floor
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from core.rules.metric import Metric, Reading
from core.rules.rule import Detection, Exceptions

Lens = Literal[
    "security",
    "privacy",
    "performance",
    "maintainability",
    "accessibility",
    "architecture",
    "testing",
    "operational-costs",
]
Severity = Literal["critical", "high", "medium", "low"]
Status = Literal["pending", "in_progress", "achieved", "blocked", "deferred", "dismissed"]
Count = Annotated[int, Meta(ge=0)]
SCOPE_KEYS = ("search_paths", "file_types", "exclusions", "language")  # of `detection`
_STATUS_TAG = re.compile("acis-(pending|in-progress|achieved|blocked|deferred|dismissed)")


class Raised(Struct, frozen=True, omit_defaults=True):
    """A later comment that states the same rule."""

    comment_id: int | str | None = None
    pr_number: int | None = None
    reviewer: str = ""
    url: str = ""


class Source(Struct, frozen=True):
    reviewer: str = ""
    comment_id: int | str | None = None
    pr_number: int | None = None
    lens: Lens = "maintainability"
    severity: Severity = "medium"
    original_comment: str = ""
    url: str = ""
    raised_again: tuple[Raised, ...] = ()


class Baseline(Struct, frozen=True, omit_defaults=True):
    count: Count | None = None
    measured_at: datetime | None = None
    command_output: str = ""
    rescaled_from: Count | None = None  # the count in the goal's file, which this one replaces


class Target(Struct, frozen=True):
    spelt_exactly: ClassVar[bool] = True
    type: Literal["zero", "threshold", "reduction"] = "zero"
    count: Count = 0  # the most that a threshold allows
    reduction_percent: float | None = None  # without it, a reduction's `count` is the percentage
    allowed_exceptions: Exceptions = Exceptions()
    allow_ignore: bool | None = None  # `acis-ignore` comments; by default, unless it is critical

    def __post_init__(self) -> None:
        if self.type == "reduction" and not 0 < self.percent <= 100:
            raise ValueError("a reduction needs `reduction_percent`, above 0 and at most 100")
        if self.type == "zero" and (self.count or self.reduction_percent not in (None, 0, 100)):
            raise ValueError("a target above zero needs the `type` `threshold` or `reduction`")

    @property
    def percent(self) -> float:
        return self.count if self.reduction_percent is None else self.reduction_percent


class Complexity(Struct, frozen=True):
    tier: Annotated[int, Meta(ge=1, le=3)] = 1
    reasoning: str = ""
    agents_required: tuple[str, ...] = ()
    phases: dict[str, tuple[str, ...]] = {}
    requires_user_approval: bool = False


class ContextRule(Struct, frozen=True):
    when: str
    then: str


class Remediation(Struct, frozen=True, omit_defaults=True):
    strategy: str = ""
    replacement: str = ""  # in words
    rewrite: str | None = None  # what each instance becomes; empty removes it
    imports_required: tuple[str, ...] = ()
    context_rules: tuple[ContextRule, ...] = ()
    requires_tests: bool = False
    five_whys_required: bool = False
    manual_review_required: bool = False
    guidance: str = ""


class Verification(Struct, frozen=True, omit_defaults=True):
    command: str = ""
    success_condition: str = ""
    parse_output: str = ""
    confidence: Literal["low", "medium", "high"] | None = None  # how long a result is trusted


class Entry(Struct, frozen=True, omit_defaults=True):
    iteration: int = 0
    timestamp: datetime | None = None
    phase: str = ""
    action: str = ""
    count_before: int | None = None
    count_after: int | None = None
    files_created: tuple[str, ...] = ()
    files_modified: tuple[str, ...] = ()
    cause: str = ""


class Verified(Struct, frozen=True, omit_defaults=True):
    """The last time that the goal was verified on the default branch."""

    at: datetime
    files: str = ""  # a digest of what its metrics were run on
    readings: tuple[Reading, ...] = ()
    counted_by: str = ""  # the command that gave the current count
    baseline: Count | None = None  # which that was held against


class Progress(Struct, frozen=True):
    current_count: Count | None = None
    iterations: Count = 0
    history: tuple[Entry, ...] = ()
    status: Status = "pending"
    verified: Verified | None = None


class Terms(Struct, frozen=True, omit_defaults=True):
    """What the last count was of, and the baseline that it was held against."""

    detection: Detection
    exceptions: Exceptions
    exclude: tuple[str, ...] = ()
    baseline: Count | None = None


class Metadata(Struct, frozen=True, omit_defaults=True):
    created_at: datetime | None = None
    updated_at: datetime | None = None
    deferred_to: str | None = None
    related_goals: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    taken_up_by: str | None = None  # the writer who first asked to fix or enforce it
    enforced: bool = False  # the ledger has seen its file on the default branch
    counted: Terms | None = None  # kept for a reduction that has a pattern
    drafted: bool = False  # as a decision, which happens once


class Goal(Struct, frozen=True, kw_only=True):
    spelt_exactly: ClassVar[bool] = True
    slip_likeness: ClassVar[float] = 0.8  # a team's own `description` is no slip for `detection`
    id: str
    source: Source = Source()
    detection: Detection = Detection()
    rule: str | None = None  # the ID of a decision's or a manifest's rule, in place of `detection`
    verifiable_metrics: tuple[Metric, ...] = ()
    baseline: Baseline = Baseline()
    target: Target = Target()
    complexity: Complexity = Complexity()
    remediation: Remediation = Remediation()
    verification: Verification = Verification()
    progress: Progress = Progress()
    metadata: Metadata = Metadata()

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w-]*(\.[\w-]+)*(?<!\.lock)", self.id) or len(self.id) > 120:
            raise ValueError("`id` names a branch: use up to 120 letters, digits, `-`, `_` and `.`")

    @property
    def status(self) -> Status:
        return self.progress.status

    @property
    def has_instances(self) -> bool:
        """Otherwise it has only metrics, which verify a fix and do not gate."""
        return bool(self.rule) or self.detection.finds_instances

    @property
    def metrics(self) -> tuple[Metric, ...]:
        return self.verifiable_metrics + self.detection.verifiable_metrics

    @property
    def has_metrics(self) -> bool:
        return bool(self.metrics or (self.detection.command and not self.has_instances))

    @property
    def readings(self) -> tuple[Reading, ...]:
        """What its metrics last gave on the default branch."""
        verified = self.progress.verified
        return verified.readings if verified and self.has_metrics else ()

    @property
    def times_reopened(self) -> int:
        return sum(entry.action.startswith("Reopened") for entry in self.progress.history)

    @property
    def target_count(self) -> int | None:
        """The most instances that meet the target. A reduction has none without a baseline."""
        if self.target.type != "reduction":
            return self.target.count if self.target.type == "threshold" else 0
        if self.baseline.count is None:
            return None
        return floor(self.baseline.count * (1 - Fraction(str(self.target.percent)) / 100))

    def meets_target(self, count: int | None) -> bool:
        return count is not None and self.target_count is not None and count <= self.target_count

    def raised_on(self, number: int) -> bool:
        return number in (
            self.source.pr_number,
            *(one.pr_number for one in self.source.raised_again),
        )

    def taken_up(self, login: str) -> "Goal":
        """From now on it advises on every pull request."""
        by = self.metadata.taken_up_by or login
        return replace(self, metadata=replace(self.metadata, taken_up_by=by))

    def noted(
        self,
        now: datetime,
        cause: str,
        phase: str,
        action: str,
        *,
        status: Status | None = None,
        count: int | None = None,
        **entry: Any,
    ) -> "Goal":
        """With one more history entry. `count` is the default branch's; `entry` overrides."""
        before = self.progress
        status, count = status or before.status, before.current_count if count is None else count
        step = Entry(
            before.iterations, now, phase, action, before.current_count, count, cause=cause
        )
        history = (*before.history, replace(step, **entry))
        tags = [tag for tag in self.metadata.tags if not _STATUS_TAG.fullmatch(tag)]
        tags.append(f"acis-{status.replace('_', '-')}")
        return replace(
            self,
            progress=replace(before, current_count=count, history=history, status=status),
            metadata=replace(self.metadata, updated_at=now, tags=tuple(tags)),
        )
