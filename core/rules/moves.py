"""A branch's files, under the names that the default branch has given them since it left."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from core.config import Config
from core.rules.gate import Difference, differences
from core.rules.rule import Instance, Rule
from core.tree import MAX_FILE_BYTES, Change, Overlay, TooLarge, Tree

MAX_NAMESAKES = 5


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
    """A file went to a new one with its content, or with its name and half of its lines."""
    departed = sorted(path for path in change.paths if not main.id(path) and change.base.id(path))
    if not departed:
        return {}
    files, arrived = main.files(), dict[tuple[str | None, str], list[str]]()
    for path in sorted(files.keys() - change.base.files().keys() - change.paths):
        for mark in _marks(path, files[path]):
            arrived.setdefault(mark, []).append(path)
    origins: dict[str, str] = {}
    for path in departed:
        marks, lines = _marks(path, change.base.id(path)), _lines(change.base, path)
        likely = (home for mark in marks for home in arrived.get(mark, [])[:MAX_NAMESAKES])
        for home in dict.fromkeys(likely):
            if home not in origins and 2 * len(lines & _lines(main, home)) >= len(lines) > 0:
                origins[home] = path
                break
    return origins


def _marks(path: str, content: str | None) -> list[tuple[str | None, str]]:
    """What a file may share with its new self, the most telling first."""
    parts = path.split("/")
    ends = ["/".join(parts[at:]) for at in range(len(parts))]
    return [*((content, end) for end in [*ends, ""]), *((None, end) for end in ends)]


def _lines(tree: Tree, path: str) -> set[bytes]:
    try:
        return {line.strip() for line in (tree.read(path) or b"").splitlines()} - {b""}
    except TooLarge:
        return set()


class _Renamed(Overlay):
    """Files can also be read by their new names."""

    def __init__(self, tree: Tree, origins: Mapping[str, str]) -> None:
        super().__init__({}, tree)
        self._origins = origins

    def read(self, path: str, limit: int = MAX_FILE_BYTES) -> bytes | None:
        return super().read(self._origins.get(path, path), limit)

    def id(self, path: str) -> str | None:
        return super().id(self._origins.get(path, path))
