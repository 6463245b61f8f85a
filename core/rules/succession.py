"""What became of changed lines: whether an instance was edited, or fixed beside a new one."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice, repeat, takewhile

from core.rules.version import Place, Version, squeezed

NEARBY_LINES = 10  # how far an edit may shift a line among its changed neighbours
MAX_STRAYS = 50  # in a file; each is compared with every changed line
_SHIFTS = sorted(range(-NEARBY_LINES, NEARBY_LINES + 1), key=abs)


class Side:
    """One version of a file. `starts` has how many unpaired instances start on each line."""

    def __init__(
        self,
        version: Version,
        path: str,
        other_path: str,
        starts: Counter[int],
        own_words: frozenset[str],
    ) -> None:
        self.starts, self.places = starts, version.places(path, other_path)
        self.source = version.source(path)
        self.lines, self.written = version.lines(path), self.source.lines
        self.words = cache(lambda line: version.words(path, line) - own_words)
        self.signs = cache(lambda line: re.sub(r"\w+", "", self.lines[line - 1]))
        self.below = cache(self._below)
        kept = version.other.tally(other_path)
        self.changed = {
            place: number
            for number, (place, line) in enumerate(zip(self.places, self.lines, strict=True), 1)
            if number in starts or (line and line not in kept)
        }

    def changed_near(self, place: Place) -> list[int]:
        """Nearest first."""
        anchor, offset = place
        return [n for shift in _SHIFTS if (n := self.changed.get((anchor, offset + shift)))]

    def is_comment(self, line: int) -> bool:
        signed = self.lines[line - 1].startswith(("//", "#", "/*", "{/*", "--", "<!--"))
        return signed and self.source.ends_in_comment(line)

    def _below(self, line: int) -> frozenset[str]:
        """The words of the more indented lines that follow: a call's arguments, or a block."""
        following = range(line + 1, min(line + NEARBY_LINES, len(self.lines)) + 1)
        inner = takewhile(lambda n: self._indent(n) > self._indent(line), following)
        return frozenset().union(*map(self.words, inner))

    def _indent(self, line: int) -> int:
        return len(self.written[line - 1]) - len(self.written[line - 1].lstrip())


def edited_lines(old: Side, new: Side) -> Counter[int]:
    """How many of the instances on each new line are old ones."""
    heirs, edits, strays = _heirs(old, new), Counter[int](), Counter[int]()
    for was, count in old.starts.items():
        pieces = (repeat(now, new.starts[now]) for now in _pieces(old, new, was))
        for now in islice(chain(*pieces, repeat(heirs.get(was, 0))), count):
            if now in new.starts and not _is_uncommented(old, new, was, now):
                edits[now] += 1
            else:
                strays[was] += 1
    for was in islice(strays, MAX_STRAYS) if new.starts - edits else ():
        free = new.starts - edits
        now = _extracted_to(old, new, was, heirs.get(was), free) or _moved_to(old, new, was, free)
        if now and not _is_uncommented(old, new, was, now):
            edits[now] += strays[was]
    return edits


def _heirs(old: Side, new: Side) -> dict[int, int]:
    """Changed lines pair off, the most alike first. An instance descends only from one."""

    def likeness(was: int, now: int) -> tuple[int, int, bool, bool]:
        """A line that only opens a call has few words of its own."""
        below = len(old.below(was) & new.below(now))
        same = old.lines[was - 1] == new.lines[now - 1]
        return len(old.words(was) & new.words(now)), below, same, old.signs(was) == new.signs(now)

    contested = {now for was in old.starts for now in new.changed_near(old.places[was - 1])}
    rivals = {was for now in contested for was in old.changed_near(new.places[now - 1])}
    pairs = (
        (likeness(was, now), -distance, was, now)
        for was in rivals
        for distance, now in enumerate(new.changed_near(old.places[was - 1]))
        if was in old.starts or now not in new.starts
    )
    heirs, taken = dict[int, int](), set[int]()
    for _, _, was, now in sorted(pairs, reverse=True):
        if was not in heirs and now not in taken:
            heirs[was] = now
            taken.add(now)
    return heirs


def _pieces(old: Side, new: Side, was: int) -> Iterator[int]:
    """The lines with instances that it was wrapped into.

    One that only opens a call, such as `raise Error(`, is the start of any such call.
    """
    whole, near = old.lines[was - 1], new.changed_near(old.places[was - 1])
    for now in filter(new.starts.get, near):
        piece = squeezed(re.split(r"\s(?:#|//)\s", new.written[now - 1])[0]).rstrip(",")
        if not piece or piece not in whole:
            continue
        closed = sum(map(piece.count, "([{")) == sum(map(piece.count, ")]}"))
        above = (new.lines[n - 1] for n in near if n < now)
        continues = piece[0] in ".)]}" and any(map(whole.startswith, above))
        if continues or (closed and old.words(was) & new.words(now)):
            yield now


def _extracted_to(old: Side, new: Side, was: int, heir: int | None, free: Counter[int]) -> int:
    """A line just above its heir that has taken words from it, and gives it one in their place."""
    if not heir:
        return 0
    lost, gained = old.words(was) - new.words(heir), new.words(heir)
    above = (now for now in new.changed_near(old.places[was - 1]) if now < heir and now in free)
    return next((now for now in above if lost & new.words(now) and gained & new.words(now)), 0)


def _moved_to(old: Side, new: Side, was: int, free: Counter[int]) -> int:
    """A line anywhere that only adds words or drops some, if no other changed line is as alike."""
    words = old.words(was)
    shared = Counter({now: len(words & new.words(now)) for now in new.changed.values()})
    (now, most), (_, next_most) = [*shared.most_common(2), (0, 0)][:2]
    nested = most == min(len(words), len(new.words(now)))
    return now if now in free and nested and most > max(next_most, 1) else 0


def _is_uncommented(old: Side, new: Side, was: int, now: int) -> bool:
    return old.is_comment(was) and not new.source.ends_in_comment(now)
