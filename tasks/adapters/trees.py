"""The files of a commit, and of a checkout, as the core reads them."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from stat import S_ISREG
from typing import TYPE_CHECKING, Any, TypeVar

from core.config import Config
from core.memory import Memory
from core.rules.measure import Measurement
from core.rules.rule import Rule
from core.tree import MAX_FILE_BYTES, TooLarge, content_id, inside
from tasks.adapters.counting import count

if TYPE_CHECKING:
    from tasks.adapters.git import Repository

REGULAR_FILE = "100"
AS_PATTERNS = {"GIT_LITERAL_PATHSPECS": "0"}
T = TypeVar("T")
# What a commit holds never changes, and most jobs find the branches where the last one left them.
_LISTINGS = Memory(160_000)  # entries
_COUNTS = Memory(20_000_000)  # bytes


class CommitTree:
    def __init__(self, repository: "Repository", commit: str) -> None:
        self.repository = repository
        self.commit = commit
        self._listed: dict[str, dict[str, str]] = {}
        self._folders: dict[str, dict[bytes, bytes]] = {}

    def files(self, folder: str = "") -> Mapping[str, str]:
        if folder not in self._listed:
            self._listed[folder] = _kept(self.commit, folder, partial(self._list, folder))
        return self._listed[folder]

    def read(self, path: str, limit: int = MAX_FILE_BYTES) -> bytes | None:
        id = self.id(path)
        return self.repository.content(id, path, limit) if id else None

    def id(self, path: str) -> str | None:
        mode, id = self.entry(path)
        return id if mode.startswith(REGULAR_FILE) else None

    def containing(self, literals: Collection[str], endings: Collection[str] = ()) -> set[str]:
        found = _grep(self.repository, literals, endings, self.commit)
        return {path.removeprefix(f"{self.commit}:") for path in found}

    def counted(self, rules: Sequence[Rule], config: Config) -> list[Measurement]:
        keys = [(self.commit, config.exclude, repr(rule)) for rule in rules]
        known = {key: found for key in keys if (found := _COUNTS.get(key))}
        missing = {key: rule for key, rule in zip(keys, rules, strict=True) if key not in known}
        if missing:
            fresh = count([*missing.values()], self, config, self.files(), "commit")
            for key, found in zip(missing, fresh, strict=True):
                known[key] = found
                _COUNTS.put(key, found, found.size)
        return [known[key] for key in keys]

    def entry(self, path: str) -> tuple[str, str]:
        """The mode and ID of whatever is there, or two empty strings."""
        if not path:
            return "40000", f"{self.commit}^{{tree}}"
        folder, _, name = path.rpartition("/")
        if folder not in self._folders:
            mode, id = self.entry(folder)
            read = partial(self._entries, id)
            self._folders[folder] = _kept(id, None, read) if mode == "40000" else {}
        row = self._folders[folder].get(os.fsencode(name), b"")
        return row.partition(b" ")[0].decode(), row[-20:].hex()

    def _entries(self, tree: str) -> dict[Any, bytes]:
        # GitPython's reader refuses a whole folder for one name such as `git~1`.
        rows = re.findall(rb"(?s)(\d+ ([^\0]+)\0.{20})", self.repository.content(tree))
        return {name: row for row, name in rows}

    def _list(self, folder: str) -> dict[str, str]:
        if self.entry(folder.rstrip("/"))[0] != "40000":
            return {}
        rows = self.repository.entries("ls-tree", "-rz", self.commit, *_within(folder))
        return {path: about[12:] for about, path in _regular(rows)}


class WorkingTree:
    """The files of a checkout as they are on disk: tracked, or new and not ignored.

    It lists them once, so make a new one after writing.
    """

    def __init__(self, repository: "Repository") -> None:
        self.repository = repository
        self._real = cache(os.path.realpath)
        self._root = self._real(os.fspath(repository.path))
        self._listed: dict[str, dict[str, str]] = {}
        self._unwatched: set[str] = set()
        self._absent: set[str] = set()
        self._walks: dict[str, Callable[[], str]] = {}

    def start_listing(self, folder: str = "") -> Callable[[], str]:
        """Has git look for edited and new files, which is slow, while other work goes on."""
        if folder not in self._walks:
            walk = ("ls-files", "-moz", "--exclude-standard", *_within(folder))
            self._walks[folder] = cache(self.repository.start(*walk))
        return self._walks[folder]

    def files(self, folder: str = "") -> Mapping[str, str]:
        if folder not in self._listed:
            prefix, whole = folder.rstrip("/") + "/", self._listed.get("")
            self._listed[folder] = (
                self._list(folder)
                if whole is None
                else {path: id for path, id in whole.items() if path.startswith(prefix)}
            )
        return self._listed[folder]

    def read(self, path: str, limit: int = MAX_FILE_BYTES) -> bytes | None:
        file = os.path.join(self._root, path)
        if not inside(path) or self._real(os.path.dirname(file)) != os.path.dirname(file):
            return None
        try:
            about = os.lstat(file)
        except OSError:  # it is not there, or no file can have that name
            return None
        if not S_ISREG(about.st_mode):
            return None
        if about.st_size > limit:
            raise TooLarge(path, about.st_size, limit)
        with suppress(FileNotFoundError), open(file, "rb", buffering=0) as opened:
            return opened.readall()
        return None

    def id(self, path: str) -> str | None:
        return self._listed.get("", {}).get(path) or self._id_on_disk(path)

    def containing(self, literals: Collection[str], endings: Collection[str] = ()) -> set[str]:
        touched = self.start_listing()
        found = _grep(self.repository, literals, endings)
        return self.files().keys() & {*found, *touched().split("\0"), *self._unwatched}

    def counted(self, rules: Sequence[Rule], config: Config) -> list[Measurement]:
        # A file that is outside a sparse checkout is listed, but nothing in it can be counted.
        present = {path: id for path, id in self.files().items() if path not in self._absent}
        return count(rules, self, config, present, "checkout")

    def _list(self, folder: str) -> dict[str, str]:
        if folder and not inside(folder.rstrip("/")):
            return {}
        touched = self.start_listing(folder)
        rows = self.repository.entries("ls-files", "-svz", *_within(folder))
        # Git does not look at a file that is assumed unchanged, or outside a sparse checkout.
        unwatched = [row.partition("\t")[2] for row in rows if row[0] != "H"]
        self._unwatched.update(unwatched)
        files = {path: about[7:-2] for about, path in _regular(row[2:] for row in rows)}
        for path in touched().split("\0")[:-1]:
            files.pop(path, None)
            if id := self._id_on_disk(path):
                files[path] = id
        for path in files.keys() & unwatched:
            if id := self._id_on_disk(path):
                files[path] = id
            else:
                self._absent.add(path)
        return files

    def _id_on_disk(self, path: str) -> str | None:
        try:
            content = self.read(path)
        except TooLarge:
            content = os.fsencode(path)
        return None if content is None else content_id(content)


def _regular(rows: Iterable[str]) -> Iterator[list[str]]:
    return (row.split("\t", 1) for row in rows if row.startswith(REGULAR_FILE))


def _within(folder: str) -> tuple[str, ...]:
    return ("--", folder.rstrip("/") + "/") if folder else ()


def _kept(id: str, folder: str | None, read: Callable[[], dict[Any, T]]) -> dict[Any, T]:
    if not re.match("[0-9a-f]{40}", id):
        return read()
    return _LISTINGS.once((id, folder), read, lambda listing: 2 + len(listing))


def _grep(
    repository: "Repository", literals: Collection[str], endings: Collection[str], *commit: str
) -> list[str]:
    if not literals:
        return []
    options = ("-alFz", "--no-color", "--no-recurse-submodules", "-f", "-")
    needles = "".join(f"{literal}\n" for literal in literals).encode(errors="surrogateescape")
    names = (f":(icase)*{ending}" for ending in endings)
    grep = repository.start("grep", *options, *commit, "--", *names, env=AS_PATTERNS)
    return grep(needles, (0, 1)).split("\0")[:-1]
