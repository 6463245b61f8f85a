"""Which instances a change adds. Only the files that it touches are read."""

import re
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, partial
from itertools import chain, islice

from msgspec import Struct

from core.config import Config
from core.rules.measure import Measurement, measure
from core.rules.rule import Instance, Rule
from core.rules.succession import Side, edited_lines
from core.rules.version import Version, squeezed
from core.text import Text
from core.tree import Change

NEARBY_INSTANCES = 100  # how many fixed ones may stand between two that were reformatted
MAX_FORMATTED = 2000  # characters; a longer line is generated
_Sides = tuple[Sequence[Instance], Sequence[Instance]]


class Difference(Struct, frozen=True):
    rule: Rule
    added: Sequence[Instance] = ()
    edited: Sequence[Instance] = ()  # there before, on a line that changed
    ignored: Sequence[Instance] = ()  # newly exempt by a comment
    unscanned: Sequence[tuple[str, Text]] = ()
    error: Text | None = None


def differences(rules: Sequence[Rule], change: Change, config: Config) -> list[Difference]:
    after = measure(rules, change.head, config, change.paths)
    present = [n for n, now in enumerate(after) if now.instances or now.ignored]
    counted = measure([rules[n] for n in present], change.base, config, change.paths)
    before = dict(zip(present, counted, strict=True))
    pairing = _Pairing(change)
    return [
        pairing.difference(rule, before.get(n, Measurement(rule.id)), after[n])
        for n, rule in enumerate(rules)
    ]


class _Pairing:
    def __init__(self, change: Change) -> None:
        self.base, self.head = Version(change.base), Version(change.head)
        self.base.other, self.head.other = self.head, self.base
        self.text = cache(squeezed)

    def difference(self, rule: Rule, before: Measurement, after: Measurement) -> Difference:
        gone, new = self._unpaired(before.instances, after.instances)
        ignored = self._unpaired(before.ignored, after.ignored)[1]
        own_words = frozenset(re.findall(r"\w+", re.sub(r"\\\w", " ", rule.detection.pattern)))
        edits = self._edited_in_place(gone, new, own_words)
        added, edited = list[Instance](), list[Instance]()
        for instance in new:
            edits[instance.path, instance.line] -= 1
            (edited if edits[instance.path, instance.line] >= 0 else added).append(instance)
        return Difference(rule, added, edited, ignored, after.unscanned, after.error)

    def _unpaired(self, old: Sequence[Instance], new: Sequence[Instance]) -> _Sides:
        """They pair off in the same place, then reformatted, in the same file, and anywhere.

        A formatter can make two places look the same, so if some are left, it is tried again
        without the steps by place, and the way that leaves fewer new ones counts.
        """
        steps: tuple[Callable[[Sequence[Instance], Sequence[Instance]], _Sides], ...] = (
            partial(self._not_equal, Version.spot),
            partial(self._not_equal, lambda version, one: (one.path, version.neighbours(one))),
            self._not_reformatted,
            partial(self._not_equal, lambda version, one: one.path),
            partial(self._not_equal, lambda version, one: None),
        )

        def left(sides: _Sides, first: int) -> _Sides:
            for step in steps[first:]:
                sides = step(*sides) if all(sides) else sides
            return sides

        sides = left((old, new), 0)
        return min(sides, left((old, new), 2), key=lambda it: len(it[1])) if all(sides) else sides

    def _not_equal(
        self,
        place: Callable[[Version, Instance], Hashable],
        old: Sequence[Instance],
        new: Sequence[Instance],
    ) -> _Sides:
        olds, news = (
            [(self.text(it.text), version.first_argument(it), place(version, it)) for it in side]
            for version, side in ((self.base, old), (self.head, new))
        )
        return _without(old, olds, news), _without(new, news, olds)

    def _not_reformatted(self, old: Sequence[Instance], new: Sequence[Instance]) -> _Sides:
        """A formatter keeps the order, and each side's text is still there on the other."""
        homes = self._same_files({one.path for one in old}, {one.path for one in new})
        waiting: dict[str, deque[Instance]] = {}
        for one in old:
            waiting.setdefault(homes.get(one.path, ""), deque()).append(one)
        left = []
        for one in new:
            queue = waiting.get(one.path, deque())
            ahead = enumerate(islice(queue, NEARBY_INSTANCES))
            skipped = next((at for at, was in ahead if self._is_reformatted(was, one)), None)
            if skipped is None:
                left.append(one)
            else:
                queue.rotate(-skipped)
                queue.popleft()
        return [*chain(*waiting.values())], left

    def _is_reformatted(self, old: Instance, new: Instance) -> bool:
        if max(len(old.text), len(new.text)) > MAX_FORMATTED:
            return False
        was, now = self.base.bare(old), self.head.bare(new)
        wrapped = self.base.first_argument(old) or self.head.first_argument(new)
        if was == now and not wrapped and "\n" not in old.text + new.text:  # `f("a")` is not `f(a)`
            return len(re.findall("['\"]", old.text)) == len(re.findall("['\"]", new.text))
        return bool(was and now) and self.head.has_at(new, was) and self.base.has_at(old, now)

    def _edited_in_place(
        self, gone: Sequence[Instance], new: Sequence[Instance], own_words: frozenset[str]
    ) -> Counter[tuple[str, int]]:
        """How many instances on each line of the head are old ones whose line was edited."""
        edits = Counter[tuple[str, int]]()
        starts: dict[str, Counter[int]] = {}
        for instance in new:
            starts.setdefault(instance.path, Counter())[instance.line] += 1
        lost: dict[str, Counter[int]] = {}
        for instance in gone if new else ():
            lost.setdefault(instance.path, Counter())[instance.line] += 1
        for old_path, path in self._same_files(lost, starts).items():
            was = Side(self.base, old_path, path, lost[old_path], own_words)
            now = Side(self.head, path, old_path, starts[path], own_words)
            edits.update({(path, line): n for line, n in edited_lines(was, now).items()})
        return edits

    def _same_files(self, old: Iterable[str], new: Iterable[str]) -> dict[str, str]:
        """Each old path's present one: itself, or a new file with at least half of its lines."""
        present = set(new)
        created = sorted(path for path in present if not self.base.source(path).text)
        homes = {line: path for path in created for line in self.head.tally(path)}
        same = {}
        for path in old:
            if path in present:
                same[path] = path
            elif not self.head.source(path).text:
                lines = self.base.tally(path).keys() - {""}
                votes = Counter(homes[line] for line in lines if line in homes).most_common(1)
                if votes and votes[0][1] * 2 >= len(lines):
                    same[path] = votes[0][0]
        return same


def _without(
    instances: Sequence[Instance], keys: Sequence[Hashable], others: Sequence[Hashable]
) -> list[Instance]:
    partners = Counter(others)
    left = []
    for instance, key in zip(instances, keys, strict=True):
        partners[key] -= 1
        if partners[key] < 0:
            left.append(instance)
    return left
