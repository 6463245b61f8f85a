"""The default branch's record files, and what has been worked out from them."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

from core.decisions.reading.places import place_of
from core.knowledge.library import FOLDER
from core.rules.scope import excluded
from core.snapshot import Snapshot

MAX_SHELVES = 16
MAX_REMEMBERED = 200
T = TypeVar("T")


class Shelf:
    """One for each set of records and patterns, so that a rating repeats none of the work."""

    def __init__(self, files: dict[str, str], basis: object) -> None:
        self.files = files  # content IDs by path; a few may prove to be templates
        self.basis = basis
        self.listing: object = None
        self._known: dict[Hashable, Any] = {}

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        if (known := self._known.get(key)) is None:
            if len(self._known) >= MAX_REMEMBERED:
                self._known = {}
            known = self._known[key] = work()
        return known


_SHELVES: list[tuple[object, Shelf]] = []
_LOCK = Lock()


def shelf_of(snapshot: Snapshot) -> Shelf:
    """A commit gives the same listing each time, and then no path is looked at."""
    listing, config = snapshot.main.files(), snapshot.config
    with _LOCK:
        same = [shelf for settings, shelf in _SHELVES if settings == config]
    if shelf := next((it for it in same if it.listing is listing), None):
        return shelf
    files = {
        path: listing[path]
        for path in sorted(it for it in listing if place_of(it, config.decisions.folders))
        if not excluded(path, config.exclude)
    }
    basis = {path: id for path, id in listing.items() if FOLDER in path}
    shelf = next((it for it in same if (it.files, it.basis) == (files, basis)), None)
    if not shelf:
        shelf = Shelf(files, basis)
        with _LOCK:
            _SHELVES[:] = [(config, shelf), *_SHELVES[: MAX_SHELVES - 1]]
    shelf.listing = listing
    return shelf
