"""Counting rules over a tree. A measurement that failed is an error, never zero."""

import re
from collections import OrderedDict
from collections.abc import Collection, Iterable, Sequence
from threading import Lock
from typing import Generic, TypeVar

from msgspec import Struct

from core.config import Config
from core.errors import Invalid
from core.rules.detect import Match, detector, detector_key
from core.rules.literals import rarest
from core.rules.rule import Instance, Rule
from core.rules.scope import Scope, excluded
from core.rules.source import Source
from core.text import Text, say
from core.tree import Overlay, TooLarge, Tree, content_id

MAX_PARSED_CHARACTERS = 5_000_000
CACHE_BYTES = 30_000_000
T = TypeVar("T")
_IGNORE = re.compile(r"acis-ignore:[ \t]*([\w.,-]++)[^\w\n]+\w")


class Measurement(Struct, frozen=True):
    id: str
    instances: Sequence[Instance] = ()
    error: Text | None = None
    unscanned: Sequence[tuple[str, Text]] = ()  # each path, and why
    ignored: Sequence[Instance] = ()  # exempt by an `acis-ignore` comment

    @property
    def count(self) -> int | None:
        return None if self.error else len(self.instances)


class _Hits(Struct, frozen=True):
    """Instances on the same lines of a file, whatever its name is."""

    line: int
    end_line: int
    text: str
    count: int
    ignores: frozenset[str]


def measure(
    rules: Sequence[Rule], tree: Tree, config: Config, paths: Collection[str] | None = None
) -> list[Measurement]:
    """One Measurement for each rule, in order. With `paths`, of those files alone."""
    # Most jobs find the default branch where the last one left it.
    commit = getattr(tree, "commit", None) if paths is None else None
    keys = [commit and (commit, config.exclude, repr(rule)) for rule in rules]
    known = [key and _COUNTS.get(key) for key in keys]
    missing = [rule for rule, answer in zip(rules, known, strict=True) if not answer]
    fresh = iter(_measure(missing, tree, config, paths))
    results = [answer or next(fresh) for answer in known]
    for key, found, answer in zip(keys, results, known, strict=True):
        if key and not answer:
            _COUNTS.put(key, found, [*found.instances, *found.ignored])
    return results


def counted_matches(rule: Rule, source: Source, config: Config) -> list[Match]:
    """The matches in one file that count as instances, and so are the ones to rewrite."""
    file = Overlay({source.path: source.text.encode("utf-8", "surrogateescape")})
    [measured] = measure([rule], file, config, [source.path])
    lines = {(instance.line, instance.end_line) for instance in measured.instances}
    matches = detector(rule.detection).find(source, not rule.exceptions.in_comments)
    return [match for match in matches if (match.line, match.end_line) in lines]


def rule_problem(rule: Rule, tree: Tree, config: Config, likely: Iterable[str] = ()) -> Text | None:
    """Why the rule cannot be counted in this tree. A `likely` path in scope saves a listing."""
    tally = _Tally(rule, config)
    if not tally.error and not any(path in tally.scope for path in likely):
        tally.error = tally.empty_scope(tree.files())
    return tally.measurement().error


def _measure(
    rules: Sequence[Rule], tree: Tree, config: Config, paths: Collection[str] | None
) -> list[Measurement]:
    tallies = [_Tally(rule, config) for rule in rules]
    working = [tally for tally in tallies if not tally.error]
    ids = tree.files() if working and paths is None else {}
    if paths is None:
        for tally in working:
            tally.error = tally.empty_scope(ids)
        working = [tally for tally in working if not tally.error]
    wanted = _candidates(working, tree, ids) if paths is None else dict.fromkeys(paths, working)
    for path in sorted(wanted):
        file = _File(tree, path, ids.get(path))
        for tally in wanted[path]:
            tally.add(file)
    return [tally.measurement() for tally in tallies]


def _candidates(
    tallies: list["_Tally"], tree: Tree, paths: Collection[str]
) -> dict[str, list["_Tally"]]:
    """One search of the tree serves every rule that needs some literal."""
    needles = {t: rarest(t.detector.needs) for t in tallies if t.detector.needs}
    holding = tree.containing(frozenset().union(*needles.values())) if needles else ()
    wanted = {path: tallies for path in holding if path in paths}
    by_suffix: dict[str, list[_Tally]] = {}
    for path in paths:
        suffix = path[path.rfind(".") :]
        if suffix not in by_suffix:
            by_suffix[suffix] = [tally for tally in tallies if not tally.detector.narrows(path)]
        if by_suffix[suffix]:
            wanted.setdefault(path, by_suffix[suffix])
    return wanted


class _Tally:
    def __init__(self, rule: Rule, config: Config) -> None:
        self.rule = rule
        self.key = detector_key(rule.detection) + b"!" * rule.exceptions.in_comments
        self.instances: list[Instance] = []
        self.ignored: list[Instance] = []
        self.unscanned: list[tuple[str, Text]] = []
        self.error: Text | None = None
        try:
            self.detector = detector(rule.detection)
            self.scope = Scope(rule, config.exclude)
            for resolution in rule.resolutions:
                excluded("", [resolution.path])
        except Invalid as problem:
            self.error = problem.text

    def empty_scope(self, paths: Iterable[str]) -> Text | None:
        if any(path in self.scope for path in paths):
            return None
        return say("rules.empty_scope", detection=self.rule.detection)

    def add(self, file: "_File") -> None:
        if file.path not in self.scope:
            return
        rule = self.rule
        try:
            found = file.hits(self)
        except Invalid as problem:
            self.unscanned.append((file.path, problem.text))
            return
        if not found:
            return
        kept = [one.text for one in rule.resolutions if excluded(file.path, [one.path])]
        allowed = [*filter(None, rule.exceptions.patterns), *kept]
        for hits in found:
            if not any(text in hits.text for text in allowed):
                ignored = rule.ignorable and not hits.ignores.isdisjoint(_names(rule.id))
                instance = Instance(file.path, hits.line, hits.end_line, hits.text)
                (self.ignored if ignored else self.instances).extend([instance] * hits.count)

    def measurement(self) -> Measurement:
        error = self.error and say("rules.not_measured", id=self.rule.id, cause=self.error)
        return Measurement(self.rule.id, self.instances, error, self.unscanned, self.ignored)


def _names(rule: str) -> set[str]:
    """`PR12-G1` is enough for `PR12-G1-math-random`."""
    return {rule.lower(), *re.findall(r"^pr\d+-g\d+(?=-)", rule.lower())}


class _File:
    """Read at most once, and not at all if every answer is cached."""

    def __init__(self, tree: Tree, path: str, id: str | None) -> None:
        self.tree, self.path, self._id = tree, path, id
        self._content: bytes | TooLarge | None = None
        self._source: Source | None = None

    def hits(self, tally: _Tally) -> Sequence[_Hits]:
        self._id = self._id or content_id(self._read())
        key = (tally.key, self._id, self.path[self.path.rfind(".") :])
        if (found := _HITS.get(key)) is None:
            found = self._scan(tally)
            _HITS.put(key, found, found)
        return found

    def _read(self) -> bytes:
        if self._content is None:
            try:
                self._content = self.tree.read(self.path) or b""
            except TooLarge as problem:
                self._content = problem
        if isinstance(self._content, TooLarge):
            raise self._content
        return self._content

    def _scan(self, tally: _Tally) -> Sequence[_Hits]:
        content, detection = self._read(), tally.rule.detection
        if content.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise Invalid(say("rules.not_utf8", path=self.path))
        source = self._source = self._source or Source(self.path, content)
        binary = not source.language and not detection.file_types and b"\0" in content[:8000]
        if binary or not tally.detector.may_fire(source):
            return ()
        if detection.engine == "ast-grep" and len(source.plain) > MAX_PARSED_CHARACTERS:
            raise TooLarge(self.path, len(content), MAX_PARSED_CHARACTERS)
        counts: dict[tuple[int, int], int] = {}
        for (start, end), _ in tally.detector.scan(source):
            if not (tally.rule.exceptions.in_comments and source.in_comment(start)):
                lines = source.line_at(start), source.line_at(max(start, end - 1))
                counts[lines] = counts.get(lines, 0) + 1
        ignores = _ignores(source) if counts else {}
        return [
            _Hits(
                first,
                last,
                "\n".join(source.lines[first - 1 : last]),
                count,
                frozenset([*ignores.get(first, ()), *ignores.get(last, ())]),
            )
            for (first, last), count in counts.items()
        ]


def _ignores(source: Source) -> dict[int, list[str]]:
    """The rules that each line's comment exempts it from. One that gives no reason doesn't."""
    ignores: dict[int, list[str]] = {}
    for found in _IGNORE.finditer(source.plain):
        if source.in_comment(found.start()):
            ignores.setdefault(source.line_at(found.start()), []).extend(
                found[1].lower().split(",")
            )
    return ignores


class _Cache(Generic[T]):
    """The answers used most recently, within CACHE_BYTES."""

    def __init__(self) -> None:
        self._answers: OrderedDict[object, tuple[T, int]] = OrderedDict()
        self._bytes = 0
        self._lock = Lock()

    def get(self, key: object) -> T | None:
        with self._lock:
            if key not in self._answers:
                return None
            self._answers.move_to_end(key)
            return self._answers[key][0]

    def put(self, key: object, answer: T, holding: Iterable[_Hits | Instance]) -> None:
        size = 300 + sum(400 + len(one.text) for one in holding)
        with self._lock:
            self._bytes += 0 if key in self._answers else size
            self._answers[key] = answer, size
            while self._bytes > CACHE_BYTES:
                self._bytes -= self._answers.popitem(last=False)[1][1]


_HITS = _Cache[Sequence[_Hits]]()
_COUNTS = _Cache[Measurement]()
