"""A branch's files, under the names that the default branch has given them since it left."""

import os.path
from collections.abc import Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from core.config import Config
from core.rules.gate import Difference, differences
from core.rules.rule import Instance, Rule
from core.tree import MAX_FILE_BYTES, Change, Overlay, Tree


def differences_once_merged(
    rules: Sequence[Rule], change: Change, main: Tree, config: Config
) -> list[Difference]:
    """An edit is judged where it will land, and reported where it was made."""
    origins = _origins(change, main) if rules else {}
    if not origins:
        return differences(rules, change, config)
    paths = change.paths.difference(origins.values()).union(origins)
    landed = Change(_Renamed(change.base, origins), _Renamed(change.head, origins), paths)

    def back(instances: Sequence[Instance]) -> list[Instance]:
        return [replace(one, path=origins.get(one.path, one.path)) for one in instances]

    return [
        replace(
            it,
            added=back(it.added),
            edited=back(it.edited),
            ignored=back(it.ignored),
            unscanned=[(origins.get(path, path), why) for path, why in it.unscanned],
        )
        for it in differences(rules, landed, config)
    ]


def _origins(change: Change, main: Tree) -> dict[str, str]:
    """A file went to the new one with its content, else its name, whose path ends most like it."""
    departed = sorted(path for path in change.paths if not main.id(path) and change.base.id(path))
    if not departed:
        return {}
    files, arrived = main.files(), dict[str, list[str]]()
    for path in sorted(files.keys() - change.base.files().keys() - change.paths):
        for mark in (files[path], os.path.basename(path)):
            arrived.setdefault(mark, []).append(path)
    origins: dict[str, str] = {}
    for path in departed:
        alike = arrived.get(change.base.id(path) or "") or arrived.get(os.path.basename(path), [])
        if free := [home for home in alike if home not in origins]:
            origins[max(free, key=partial(_shared_ending, path))] = path
    return origins


def _shared_ending(one: str, other: str) -> int:
    return len(os.path.commonpath([one[::-1], other[::-1]]))


class _Renamed(Overlay):
    """Files can also be read by their new names."""

    def __init__(self, tree: Tree, origins: Mapping[str, str]) -> None:
        super().__init__({}, tree)
        self._origins = origins

    def read(self, path: str, limit: int = MAX_FILE_BYTES) -> bytes | None:
        return super().read(self._origins.get(path, path), limit)

    def id(self, path: str) -> str | None:
        return super().id(self._origins.get(path, path))
