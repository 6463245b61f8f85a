"""The default branch's record files, and what has been worked out from them."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

from core.decisions.reading.places import Place, place_of
from core.knowledge.library import FOLDER
from core.rules.scope import excluded
from core.snapshot import Snapshot

MAX_SHELVES = 16
MAX_REMEMBERED = 200
T = TypeVar("T")


class Shelf:
    """One for each set of records and patterns, so that a rating repeats none of the work."""

    def __init__(self, places: dict[str, Place], basis: dict[str, str]) -> None:
        self.places = places  # a few of these files may prove to be templates
        self.basis = basis  # the content IDs of the records and the patterns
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
    listing, config = snapshot.main.files(), snapshot.config
    with _LOCK:
        same = [shelf for settings, shelf in _SHELVES if settings == config]
    if shelf := next((it for it in same if it.listing is listing or it.listing == listing), None):
        return shelf
    places = {
        path: place
        for path in listing
        if (place := place_of(path, config.decisions.folders))
        and not excluded(path, config.exclude)
    }
    basis = {path: id for path, id in listing.items() if path in places or FOLDER in path}
    shelf = next((it for it in same if it.basis == basis), None)
    if not shelf:
        shelf = Shelf(dict(sorted(places.items())), basis)
        with _LOCK:
            _SHELVES[:] = [(config, shelf), *_SHELVES[: MAX_SHELVES - 1]]
    shelf.listing = listing
    return shelf
