"""What should be true after a job. A host compares it with what is, and changes the difference."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, TypeVar

from msgspec import Struct

from core.text import Text

Level = Literal["failure", "warning", "notice"]
Verdict = Literal["failure", "pending", "neutral", "success", "skipped"]


class Finding(Struct, frozen=True):
    rule: str
    level: Level
    path: str
    line: int
    message: str  # plain text


class Store(Struct, frozen=True):
    """A ledger file's new content, where None deletes. `Ledger.save` makes these."""

    path: str
    content: bytes | None


class Say(Struct, frozen=True):
    """The answer to a command. The CLI prints `data` for `--json`, and exits with `status`."""

    text: Text
    data: object = None
    status: int = 0
    files: Mapping[Path, bytes] = {}  # output that the CLI's user asked to have written there


class Notify(Struct, frozen=True):
    """A comment that is posted once for each `key`, on this job's thread unless it names one."""

    key: str
    text: Text
    thread: int | None = None
    reply_to: int | None = None  # the first comment of a review thread
    at: tuple[str, int, int] | None = None  # a path, first and last line, for a comment on code


class Check(Struct, frozen=True):
    name: str
    verdict: Verdict
    title: Text
    summary: Text
    findings: Sequence[Finding] = ()


class Section(Struct, frozen=True):
    """A part of the pull request's one summary comment."""

    text: Text


class Labels(Struct, frozen=True):
    """The only labels starting with `prefix` that the thread should have."""

    prefix: str
    names: frozenset[str]


class AskReview(Struct, frozen=True):
    """Logins, and teams as `organisation/slug`. Plan it once: each time notifies them."""

    reviewers: frozenset[str]


class Propose(Struct, frozen=True):
    """A change to the default branch: the bot's pull request, or in the CLI the working tree.

    There is one for each branch. Closed means no, and a person's commit, an approval or a place in
    the merge queue means hands off. Empty `files` withdraws it. With `files` None, the job has
    already pushed the commits.
    """

    branch: str
    title: str
    body: Text
    files: Mapping[str, bytes | None] | None
    draft: bool = False
    asked_by: str | None = None  # becomes its assignee, and so counts as an author
    push: bool = False  # straight to the default branch, where that is allowed


class OpenIssue(Struct, frozen=True):
    """An issue that is opened once for each `key`."""

    key: str
    title: str
    body: Text


class Job(Struct, frozen=True):
    """Where to look, and nothing more. In a Plan, the repository is left empty."""

    kind: str
    subject: str = ""
    repository: str = ""


Effect = Store | Say | Notify | Check | Section | Labels | AskReview | Propose | OpenIssue | Job
E = TypeVar("E", bound=Effect)


class Plan:
    """Effects in order. Plans nest, and None is left out: `Plan(saved, other_plan, None)`."""

    def __init__(self, *parts: "Effect | Plan | None") -> None:
        self.effects: tuple[Effect, ...] = tuple(
            effect
            for part in parts
            if part is not None
            for effect in (part.effects if isinstance(part, Plan) else (part,))
        )

    def __repr__(self) -> str:
        return f"Plan{self.effects}"

    def __bool__(self) -> bool:
        return bool(self.effects)

    def all(self, kind: type[E]) -> list[E]:
        return [effect for effect in self.effects if isinstance(effect, kind)]

    def without(self, *kinds: type[Effect]) -> "Plan":
        return Plan(*(effect for effect in self.effects if not isinstance(effect, kinds)))

    @property
    def writes(self) -> dict[str, bytes | None]:
        return {store.path: store.content for store in self.all(Store)}


def failed(findings: Iterable[Finding]) -> bool:
    return any(finding.level == "failure" for finding in findings)
