"""A local checkout as a Host. It uses no network."""

import getpass
import os
import re
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import click

from core.config import Config, read_config, read_toml
from core.errors import Invalid, Refusal, Unavailable
from core.facts import Access, PostedCheck, Proposal, Thread
from core.ledger import Ledger
from core.plan import Job, Plan, Propose, Say
from core.snapshot import Snapshot, Step
from core.text import Text, say
from core.tree import Change, Overlay, TooLarge, Tree, inside
from tasks.adapters.git import GitError, Repository, locked
from tasks.adapters.trees import WorkingTree
from tasks.equipment import Equipment

LOCAL_CONFIG = "acis.local.toml"
_PARENTS = ("HEAD", "MERGE_HEAD")


class Checkout:
    local = True

    def __init__(
        self,
        folder: Path,
        equipment: Equipment,
        *,
        show: Callable[[Say], None],
        progress: Callable[[Text], None],
        settings: Mapping[str, Any] | None = None,
        base: str | None = None,
        staged: bool = False,
        now: datetime | None = None,
    ) -> None:
        asked = ("--show-object-format", "--show-toplevel", "--absolute-git-dir")
        try:
            hashed_by, *folders = Repository(folder).run("rev-parse", *asked).splitlines()
        except GitError as error:
            raise Invalid(
                say("engine.not_a_checkout", distrusted="safe.directory" in str(error))
            ) from None
        if hashed_by != "sha1":
            raise Invalid(say("engine.other_hash", hash=hashed_by))
        root, self.git_dir = map(Path, folders)
        self.git = Repository(root)
        self.equipment = equipment
        self.jobs: deque[Job] = deque()
        self.written: list[str] = []
        self._show, self._progress = show, progress
        self._settings, self._now = settings or {}, now
        self._base, self._staged = base or ("HEAD" if staged else None), staged
        self._unshared: dict[str, bytes | None] = {}

    @property
    def main(self) -> str:
        if head := self.git.resolve("HEAD"):
            return head
        raise Invalid(say("engine.no_commit"))

    @cached_property
    def user(self) -> str:
        name = os.environ.get("GIT_AUTHOR_NAME") or self.git.run(
            "config", "user.name", allow=(0, 1)
        )
        return name.strip() or getpass.getuser()

    def shared_ledger(self, config: Config) -> str | None:
        """The commit of the App's ledger, if this clone has it."""
        branch = config.ledger_ref.removeprefix("refs/heads/")
        refs = [f"refs/remotes/{remote}/{branch}" for remote in ("upstream", "origin")]
        refs.append(config.ledger_ref)
        rows = self.git.run("for-each-ref", "--format=%(refname) %(objectname)", *refs)
        commits = dict(map(str.split, rows.splitlines()))
        return next(filter(None, map(commits.get, refs)), None)

    def snapshot(self, thread: int | None = None) -> Snapshot:
        on_disk = WorkingTree(self.git)
        files: Tree = self._index() if self._staged else on_disk
        if self._base and not self._staged:
            on_disk.start_listing()
        main, change = self._compared(files, self._base) if self._base else (files, None)
        config, problem = Config(), None
        # Once tracked, the local settings are part of the change that is being judged.
        tracked = change and files.id(LOCAL_CONFIG) and self.git.run("ls-files", "--", LOCAL_CONFIG)
        own = main if tracked else on_disk
        try:
            config = read_config(main, [read_toml(own, LOCAL_CONFIG), self._settings])
        except Refusal as refusal:
            problem = refusal
        shared = self.shared_ledger(config)
        return Snapshot(
            main=main,
            config=config,
            ledger=Ledger(
                Overlay(dict(self._unshared), self.git.tree(shared)) if shared else files
            ),
            facts=self,
            model=self.equipment.model,
            has_agent=bool(self.equipment.agent_command),
            now=self._now or datetime.now(UTC),
            change=change,
            config_problem=problem,
        )

    def settle(self, step: Step, thread: int | None = None) -> Plan:
        with locked(self.git_dir):
            snapshot = self.snapshot()
            plan = step(snapshot)
            files = plan.writes
            if files and self.shared_ledger(snapshot.config):
                self._unshared.update(files)  # in place: the workers of a batch share it
                files = {}
            for proposal in plan.all(Propose):
                files |= proposal.files or {}
            self._write(files)
        for said in plan.all(Say):
            self._show(said)
        self.queue(plan.all(Job))
        return plan

    def move_branch(self, branch: str, commit: str, expected: str | None) -> str:
        ref = f"refs/heads/{branch}"
        if f"branch {ref}" in self.git.entries("worktree", "list", "--porcelain", "-z"):
            raise Refusal(say("engine.branch_in_use", branch=branch))
        try:
            self.git.run("update-ref", ref, commit, expected or "")
        except GitError as error:
            raise Unavailable(f"{branch} could not be moved: {error}") from None
        return commit

    def delete_branch(self, branch: str, expected: str) -> None:
        self.move_branch(branch, "0" * len(expected), expected)

    def move_tag(self, tag: str, commit: str) -> None:
        self.git.run("update-ref", f"refs/tags/{tag}", commit)

    def queue(self, jobs: Iterable[Job]) -> None:
        self.jobs.extend(job for job in jobs if job not in self.jobs)

    def progress(self, line: Text) -> None:
        self._progress(line)

    def access(self, login: str) -> Access:
        return Access.ADMIN

    def writers(self) -> frozenset[str]:
        return frozenset([self.user])

    def in_team(self, login: str, team: str) -> bool:
        return True

    def checks(self, commit: str) -> Sequence[PostedCheck]:
        return ()

    def ci(self, commit: str) -> Sequence[PostedCheck]:
        return ()

    def thread(self, number: int) -> Thread | None:
        return None

    def proposal(self, branch: str) -> Proposal:
        head = self.git.resolve(f"refs/heads/{branch}")
        return Proposal("none", head, hands_off=bool(head and self.git.touched(self.main, head)))

    def url(self, path: str, line: int | None = None, ref: str = "HEAD") -> str | None:
        return None

    def main_at(self, moment: datetime) -> Tree | None:
        return None

    def earlier(self, path: str) -> Iterator[tuple[Tree, str]]:
        return iter(())

    def ask(self, question: str, choices: Sequence[str] = (), default: str | None = None) -> str:
        kind = click.Choice(choices, case_sensitive=False) if choices else None
        if default is not None and not sys.stdin.isatty():
            return default
        try:
            return str(click.prompt(question, default, type=kind, err=True))
        except click.Abort:
            raise Refusal(say("engine.nobody_to_ask", question=question)) from None

    def _compared(self, files: Tree, revision: str) -> tuple[Tree, Change]:
        if revision == "HEAD" and not self.git.resolve("HEAD"):
            return Overlay({}), _change(Overlay({}), files)
        if not (target := self.git.resolve(revision)):
            raise Invalid(say("engine.unknown_revision", revision=revision))
        # What a merge in progress brings in is no part of the change.
        merging = ["MERGE_HEAD"] * (self.git_dir / "MERGE_HEAD").exists()
        if merging and target == self.main:
            return self.git.tree(target), _change(self._merged(files), files)
        if not (base := self.git.merge_base(target, self.main, *merging)):
            raise Invalid(say("engine.no_common_history", revision=revision))
        return self.git.tree(target), _change(self.git.tree(base), files)

    def _merged(self, resolved: Tree) -> Tree:
        """A file in conflict is the side that was chosen, or else has the lines of both."""
        flags = ("--write-tree", "--allow-unrelated-histories", "--name-only", "--no-messages")
        merging = ("-c", "merge.conflictStyle=merge", "merge-tree", *flags, "-z", *_PARENTS)
        id, *conflicts = self.git.run(*merging, allow=(0, 1)).rstrip("\0").split("\0")
        merged, files = self.git.tree(id), dict[str, bytes | None]()
        sides = [self.git.tree(self.git.resolve(it) or "") for it in _PARENTS]
        for path in conflicts:
            with suppress(TooLarge):
                if any(side.id(path) == resolved.id(path) is not None for side in sides):
                    files[path] = resolved.read(path)
                elif marked := merged.read(path):  # a marker hides code from a parser
                    files[path] = re.sub(rb"(?m)^([<=>])\1{6}( .*)?\r?\n", b"", marked)
        return Overlay(files, merged)

    def _index(self) -> Tree:
        try:
            return self.git.tree(self.git.run("write-tree").strip())
        except GitError:
            if self.git.run("ls-files", "--unmerged"):
                raise Invalid(say("engine.unmerged")) from None
            raise

    def _write(self, files: Mapping[str, bytes | None]) -> None:
        """Checks every path before it writes any, and replaces a file whole or not at all."""
        root = self.git.path.resolve()
        for path in files:
            if not inside(path) or (root / path).resolve() != root / path:
                raise Invalid(say("engine.outside", path=path))
        for path, content in sorted(files.items(), key=lambda item: item[1] is None):
            file = root / path
            if content == (file.read_bytes() if file.is_file() else None):
                continue
            self.written.append(path)
            if content is None:
                file.unlink()
                continue
            file.parent.mkdir(parents=True, exist_ok=True)
            draft = file.with_name(f".acis-{os.urandom(6).hex()}")
            draft.write_bytes(content)
            if file.exists():
                draft.chmod(file.stat().st_mode)
            draft.replace(file)


def _change(base: Tree, head: Tree) -> Change:
    differing = base.files().items() ^ head.files().items()
    return Change(base, head, frozenset(path for path, _ in differing))
