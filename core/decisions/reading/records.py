"""The records of a tree, and those that a change touches."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from posixpath import dirname
from typing import Protocol, TypeVar
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from core.config import Config
from core.decisions.reading.dates import dates_in
from core.decisions.reading.ids import Records, key_of
from core.decisions.reading.parsing import MAX_RECORD_BYTES, parse, unreadable
from core.decisions.reading.places import Place, originals_of, place_of
from core.decisions.record import Record
from core.rules.scope import excluded
from core.tree import Change, TooLarge, Tree, content_id

MAX_CACHED = 50_000
_PARSED: dict[Hashable, Record | None] = {}
_LISTED: WeakKeyDictionary[Tree, tuple[Config, Records]] = WeakKeyDictionary()
_CHANGED: WeakKeyDictionary[Tree, tuple[object, list[tuple[Record | None, Record | None]]]]
_CHANGED = WeakKeyDictionary()


class Identified(Protocol):
    @property
    def path(self) -> str: ...
    @property
    def folder(self) -> str: ...
    @property
    def id(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def digest(self) -> str: ...


Old = TypeVar("Old", bound=Identified)
_SAME_RECORD: tuple[Callable[[Identified], Hashable], ...] = (
    lambda record: record.path,
    lambda record: (record.folder, record.path.rpartition("/")[2], record.id),
    lambda record: record.digest,
    lambda record: (record.folder, record.title.casefold()),
    lambda record: (record.folder, key_of(record.id)),
    lambda record: (record.id, record.title),
)


def read_records(tree: Tree, config: Config) -> Records:
    """Every record, by path. One that cannot be read is there too, with its `problem`."""
    if (listed := _LISTED.get(tree)) and listed[0] == config:
        return listed[1]
    files = tree.files()
    found = (
        _cached(tree, path, content, place, config)
        for path, content in files.items()
        if (place := _place(path, config, lambda _: files))
    )
    records = Records(_dated_alike(sorted(filter(None, found), key=lambda record: record.path)))
    _LISTED[tree] = config, records
    return records


def read_record(tree: Tree, path: str, config: Config) -> Record | None:
    """None if there is no such file, or it is no record."""
    if not (place := _place(path, config, tree.files)):
        return None
    try:
        content = tree.read(path, MAX_RECORD_BYTES)
    except TooLarge as error:
        return unreadable(path, place, str(error))
    return None if content is None else _cached(tree, path, content_id(content), place, config)


def changed_records(change: Change, config: Config) -> list[tuple[Record | None, Record | None]]:
    """Each record before and after. A moved or renumbered one is a single pair."""
    asked = (change.base, change.paths, config)
    if not (known := _CHANGED.get(change.head)) or known[0] != asked:
        known = _CHANGED[change.head] = asked, _changed(change, config)
    return known[1]


def _changed(change: Change, config: Config) -> list[tuple[Record | None, Record | None]]:
    folders = {dirname(path) for path in change.paths if place_of(path, config.decisions.folders)}
    beside = (path for folder in folders for path in change.head.files(folder))
    # A translation stops being a record when its original arrives, and starts when that goes.
    paths = change.paths | {it for it in beside if change.paths.intersection(originals_of(it))}
    before, after = (
        [record for path in sorted(paths) if (record := read_record(tree, path, config))]
        for tree in (change.base, change.head)
    )
    pairs = paired(before, after)
    return sorted(pairs, key=lambda pair: next(record.path for record in pair[::-1] if record))


def paired(olds: Iterable[Old], news: Iterable[Record]) -> list[tuple[Old | None, Record | None]]:
    """What each record was before, by the surest likeness that is left."""
    old, new = dict(enumerate(olds)), dict(enumerate(news))
    pairs: list[tuple[Old | None, Record | None]] = []
    for identity in _SAME_RECORD:
        waiting = {identity(each): at for at, each in old.items()}
        for at, record in list(new.items()):
            if (match := waiting.pop(identity(record), None)) is not None:
                pairs.append((old.pop(match), new.pop(at)))
    return [*pairs, *((None, it) for it in new.values()), *((it, None) for it in old.values())]


def _dated_alike(records: list[Record]) -> Iterator[Record]:
    """`03/04/2024` is clear if three or more dates in its folder agree on which comes first."""
    orders = defaultdict(list)
    for record in records:
        parts = re.fullmatch(r"(\d\d?)[-/](\d\d?)[-/]\d{4}", record.date_text or "")
        if parts and record.date and record.date.day > 12:
            orders[record.folder].append(int(parts[2]) > 12)
    month_first = {
        f: seen[0] for f, seen in orders.items() if len(seen) > 2 and len(set(seen)) == 1
    }
    for record in records:
        if record.folder in month_first and not record.date:
            for _, days in dates_in(record.date_text or ""):
                if len(days) == 2:
                    doubts = tuple(each for each in record.doubts if each.rule != "ambiguous-date")
                    record = replace(record, date=days[month_first[record.folder]], doubts=doubts)
        yield record


def _place(path: str, config: Config, files: Callable[[str], Container[str]]) -> Place | None:
    place = place_of(path, config.decisions.folders)
    if not place or excluded(path, config.exclude):
        return None
    return None if any(it in files(dirname(it)) for it in originals_of(path)) else place


def _cached(tree: Tree, path: str, content: str, place: Place, config: Config) -> Record | None:
    key = (path, content, place.folder, *config.decisions.statuses.items())
    try:
        return _PARSED[key]
    except KeyError:
        if len(_PARSED) >= MAX_CACHED:
            _PARSED.clear()
    try:
        record = parse(path, place, tree.read(path, MAX_RECORD_BYTES) or b"", config)
    except TooLarge as error:
        record = unreadable(path, place, str(error))
    _PARSED[key] = record
    return record
