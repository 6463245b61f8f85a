"""The base or the head of a change, with each line as its text without whitespace."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import accumulate

from core.rules.rule import Instance
from core.rules.source import Source
from core.tree import Tree

_FORMATTING = str.maketrans("", "", ",;'\"()\\")
Place = tuple[str, int]  # the last unchanged line at or above, and the distance from there


class Version:
    other: "Version"  # the head of a base, and the base of a head

    def __init__(self, tree: Tree) -> None:
        self.source = cache(lambda path: Source(path, tree.read(path) or b""))
        self.lines = cache(lambda path: [squeezed(line) for line in self.source(path).lines])
        self.tally = cache(lambda path: Counter(self.lines(path)))
        self.stream = cache(lambda path: _stream(self.lines(path)))
        self.places = cache(self._places)
        self.words = cache(
            lambda path, line: frozenset(re.findall(r"\w+", self.source(path).lines[line - 1]))
        )

    def _places(self, path: str, other_path: str) -> list[Place]:
        """For each line. Only a line that each side has exactly once is known to be unchanged."""
        here, there = self.tally(path), self.other.tally(other_path)
        places, anchor, offset = [], "", 0
        for line in self.lines(path):
            unchanged = line and here[line] == 1 == there[line]
            anchor, offset = (line, 0) if unchanged else (anchor, offset + 1)
            places.append((anchor, offset))
        return places

    def neighbours(self, instance: Instance) -> tuple[str, ...]:
        lines = self.lines(instance.path)
        first, last = instance.line - 1, instance.end_line
        return (*lines[max(first - 1, 0) : first], "\n", *lines[last : last + 1])

    def spot(self, instance: Instance) -> tuple[str, ...]:
        """It tells apart twins that have the same neighbours too."""
        anchor, _ = self.places(instance.path, instance.path)[max(instance.line - 2, 0)]
        return instance.path, anchor, *self.neighbours(instance)

    def first_argument(self, instance: Instance) -> str:
        """A regex's line may only open a call, as every wrapped call's does."""
        lines = self.lines(instance.path)[instance.end_line - 1 : instance.end_line + 1]
        return lines[1] if lines[1:] and lines[0].endswith("(") else ""

    def bare(self, instance: Instance) -> str:
        text, starts = self.stream(instance.path)
        last = instance.end_line + bool(self.first_argument(instance))
        return text[starts[instance.line - 1] : starts[last]]

    def has_at(self, instance: Instance, code: str) -> bool:
        """Whether that bare code runs through the instance's lines, wherever they break."""
        text, starts = self.stream(instance.path)
        start, end = starts[instance.line - 1] - len(code), starts[instance.end_line] + len(code)
        return text.find(code, max(start + 1, 0), end - 1) >= 0


def _stream(lines: Iterable[str]) -> tuple[str, list[int]]:
    """The lines run together without the signs that formatters change, and where each starts."""
    bare = [line.translate(_FORMATTING) for line in lines]
    return "".join(bare), [0, *accumulate(map(len, bare))]


def squeezed(text: str) -> str:
    return "".join(text.split())
