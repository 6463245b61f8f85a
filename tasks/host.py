"""What a job works with, and how a job is declared."""

from collections.abc import Callable, Iterable
from typing import Protocol

from core.facts import Facts
from core.plan import Job, Plan
from core.snapshot import Snapshot, Step
from core.text import Text
from tasks.adapters.git import Repository
from tasks.equipment import Equipment


class Host(Facts, Protocol):
    """One repository, for the length of one job: on GitHub, or a local checkout."""

    @property
    def git(self) -> Repository: ...

    @property
    def equipment(self) -> Equipment: ...

    @property
    def main(self) -> str:
        """The commit of the default branch that the last snapshot read; in a checkout, HEAD."""

    def snapshot(self, thread: int | None = None) -> Snapshot:
        """The present state, read afresh."""

    def settle(self, step: Step, thread: int | None = None) -> Plan:
        """Reads, plans and applies, with at most one ledger commit.

        A lost race calls `step` again on a new snapshot, so slow work belongs outside it.
        """

    def move_branch(self, branch: str, commit: str, expected: str | None) -> str:
        """Points the bot's own branch at `commit`, and gives its new head.

        That is another commit where GitHub has to sign it. If the branch has moved from `expected`
        it raises Unavailable, and if a rule forbids the push, a Refusal.
        """

    def delete_branch(self, branch: str, expected: str) -> None:
        """Deletes the bot's own branch, and fails as `move_branch` does."""

    def move_tag(self, tag: str, commit: str) -> None:
        """Points the bot's own tag at `commit`. If a rule forbids that, it raises a Refusal."""

    def queue(self, jobs: Iterable[Job]) -> None:
        """Has these run after this one."""

    def progress(self, line: Text) -> None:
        """Shows a person at the terminal what is going on; a server logs it."""


Work = Callable[[Host, str], None]
JOBS: dict[str, Work] = {}


def job(kind: str) -> Callable[[Work], Work]:
    """Declares `work(host, subject)`. It expects to be killed at any line, and to run again."""

    def declare(work: Work) -> Work:
        JOBS[kind] = work
        return work

    return declare
