"""Counting a whole checkout: on every core, and only in what changed since the last count."""

import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

import core.rules
from core.config import Config
from core.rules.measure import Measurement, candidates, measure, rule_problem
from core.rules.rule import Instance, Rule
from core.tree import content_id
from tasks.adapters.git import Repository, WorkingTree

FILES_WORTH_A_PROCESS = 40
_inherited: Any = None  # what a forked process works on, since a tree cannot be sent to it


class LastCount(Struct, frozen=True):
    files: dict[str, str] = {}
    found: dict[str, tuple[list[Instance], list[Instance]]] = {}  # counted and ignored, by rule


class CountedTree(WorkingTree):
    def __init__(self, repository: Repository, git_dir: Path) -> None:
        super().__init__(repository)
        self._memory = git_dir / "acis/counts/last"

    def counted(self, rules: Sequence[Rule], config: Config) -> list[Measurement]:
        last, files, version = self._recall(), dict(self.files()), _version()
        keys = [content_id(ascii([version, config.exclude, rule]).encode()) for rule in rules]
        changed = {path for path, _ in last.files.items() ^ files.items()}
        known = all(key in last.found for key in keys)
        found = (
            self._updated(rules, config, [last.found[key] for key in keys], changed)
            if known
            else None
        )
        found = found or self._afresh(rules, config)
        if changed or not known:
            whole = {
                key: (list(one.instances), list(one.ignored))
                for key, one in zip(keys, found, strict=True)
                if not one.error and not one.unscanned
            }
            self._remember(LastCount(files, whole if changed else last.found | whole))
        return found

    def _updated(
        self,
        rules: Sequence[Rule],
        config: Config,
        before: list[tuple[list[Instance], list[Instance]]],
        changed: set[str],
    ) -> list[Measurement] | None:
        """None if anything is amiss, so that errors are always those of a full count."""
        fresh = self._spread(rules, config, sorted(changed & self.files().keys()))
        if any(one.unscanned for one in fresh) or any(rule_problem(r, self, config) for r in rules):
            return None
        kept = ([[i for i in found if i.path not in changed] for found in both] for both in before)
        return [
            _joined([new, Measurement(new.id, counted, ignored=ignored)])
            for new, (counted, ignored) in zip(fresh, kept, strict=True)
        ]

    def _afresh(self, rules: Sequence[Rule], config: Config) -> list[Measurement]:
        found = self._spread(rules, config, candidates(rules, self, config))
        return [
            msgspec.structs.replace(one, error=rule_problem(rule, self, config))
            for rule, one in zip(rules, found, strict=True)
        ]

    def _spread(self, rules: Sequence[Rule], config: Config, paths: list[str]) -> list[Measurement]:
        """ast-grep holds the GIL, so this forks, which is safe only with no other thread."""
        global _inherited
        cores = min(os.cpu_count() or 1, len(paths) // FILES_WORTH_A_PROCESS)
        if cores < 2 or threading.active_count() > 1:
            return measure(rules, self, config, paths)
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        _inherited, shares = (rules, self, config), cores * 4
        with ProcessPoolExecutor(cores, get_context("fork")) as pool:
            parts = list(pool.map(_measure_share, [paths[n::shares] for n in range(shares)]))
        return [_joined(of_one_rule) for of_one_rule in zip(*parts, strict=True)]

    def _recall(self) -> LastCount:
        try:
            return msgspec.msgpack.decode(self._memory.read_bytes(), type=LastCount)
        except (OSError, msgspec.DecodeError):
            return LastCount()

    def _remember(self, count: LastCount) -> None:
        with suppress(OSError, UnicodeError):  # a read-only checkout, or a name that is no UTF-8
            self._memory.parent.mkdir(parents=True, exist_ok=True)
            self._memory.write_bytes(msgspec.msgpack.encode(count))


def _measure_share(paths: list[str]) -> list[Measurement]:
    rules, tree, config = _inherited
    return measure(rules, tree, config, paths)


def _joined(parts: Sequence[Measurement]) -> Measurement:
    """One rule's measurements of different files."""
    return Measurement(
        parts[0].id,
        sorted((one for part in parts for one in part.instances), key=lambda one: one.path),
        parts[0].error,
        sorted((one for part in parts for one in part.unscanned), key=lambda one: one[0]),
        sorted((one for part in parts for one in part.ignored), key=lambda one: one.path),
    )


def _version() -> list[int]:
    """Changes whenever the code that counts does."""
    engines = [spec.origin for spec in (find_spec("ast_grep_py"), find_spec("re2")) if spec]
    ours = sorted(Path(core.rules.__file__).parent.glob("*.py"))
    return [os.stat(path).st_mtime_ns for path in [*ours, *engines] if path]
