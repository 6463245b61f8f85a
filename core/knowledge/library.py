"""Patterns as data: the built-in ones and the repository's own."""

import posixpath
import re
from functools import cache, lru_cache
from itertools import islice
from typing import Annotated, Any, ClassVar, Literal

import msgspec
from msgspec import Meta, Struct, field
from msgspec.structs import replace

from core.config import Config
from core.config.decisions import dimension_named
from core.data import bundled
from core.decisions.reading import shelf_of
from core.decisions.reading.shelf import PATTERNS
from core.errors import Invalid, nearest
from core.knowledge.outline import Outline
from core.rules.files import read_json
from core.text import Text, say
from core.tree import Tree, content_id

MAX_PATTERN_BYTES = 100_000
ANY_TEXT = r"\S"
Kind = Literal["success", "anti", "recurring"]


class Condition(Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    place: str = field(name="in", default="text")
    matches: str = ANY_TEXT
    at_least: Annotated[int, Meta(ge=1, le=10_000)] = 1
    absent: bool = False

    def holds(self, text: bytes) -> bool:
        if not text or (self.matches, self.at_least) == (ANY_TEXT, 1):
            return bool(text.strip()) != self.absent
        enough = islice(_compiled(self.matches).finditer(text), self.at_least - 1, None)
        return (next(enough, None) is not None) != self.absent

    def line_in(self, outline: Outline) -> int:
        """Of what it found, or of the part that it is about."""
        if self.absent or self.place not in ("text", "body", "source"):
            return outline.line(self.place)
        text = outline.place(self.place).encode()
        found = _compiled(self.matches).search(text)
        whole = outline.document.text if self.place == "source" else outline.document.prose
        return whole.count("\n") + 1 - text.count(b"\n", found.end()) if found else 1


class Described(Struct, frozen=True, kw_only=True, rename="camel"):
    id: str
    type: Kind
    title: str
    level: Annotated[int, Meta(ge=1, le=3)] = 1
    description: str = ""
    recommendation: str = ""  # for a record that has an anti-pattern, or lacks a success
    file: str = ""
    detection_trigger: str = ""  # a built-in pattern whose conditions it takes over
    applies_to: tuple[str, ...] = ()  # categories


class Pattern(Described, frozen=True, kw_only=True):
    spelt_exactly: ClassVar[bool] = True
    dimension: str = ""
    detection: tuple[Condition, ...] = ()  # all must hold

    def concerns(self, category: str | None) -> bool:
        return not self.applies_to or (category or "").lower() in map(str.lower, self.applies_to)


class Library(Struct, frozen=True):
    patterns: dict[str, Pattern]
    broken: dict[str, Text]  # by path

    @property
    def digest(self) -> str:
        return content_id(msgspec.json.encode([self.patterns, bundled("patterns")]))

    def detect(
        self, outline: Outline, category: str | None, kind: Kind | None = None
    ) -> list[Pattern]:
        text = cache(lambda name: outline.place(name).encode())
        return [
            pattern
            for pattern in self.patterns.values()
            if kind in (None, pattern.type) and pattern.concerns(category)
            if all(each.holds(text(each.place)) for each in pattern.detection)
        ]


def library_of(tree: Tree, config: Config) -> Library:
    """A repository's pattern replaces a built-in one with the same ID."""
    shelf = shelf_of(tree, config)
    paths = (it for it in shelf.contents if PATTERNS in it and it.lower().endswith(".json"))
    return shelf.once("library", lambda: _read(tree, sorted(paths), config))


def _read(tree: Tree, paths: list[str], config: Config) -> Library:
    patterns, broken = dict(_built_in()), {}
    for path in paths:
        try:
            pattern = _own(tree, path)
            if (other := patterns.get(pattern.id)) and other.file:
                raise Invalid(say("knowledge.duplicate", path=path, other=other))
            patterns[pattern.id] = pattern
        except Invalid as problem:
            broken[path] = problem.text
    ignored = {id.lower() for id in config.knowledge.ignore}
    return Library({id: it for id, it in patterns.items() if id.lower() not in ignored}, broken)


def _own(tree: Tree, path: str) -> Pattern:
    pattern = read_json(path, tree.read(path, MAX_PATTERN_BYTES) or b"", Pattern)
    stem, trigger = posixpath.splitext(path)[0], pattern.detection_trigger
    if trigger and trigger not in _built_in():
        meant = nearest(trigger, _built_in())
        raise Invalid(say("knowledge.no_trigger", path=path, trigger=trigger, meant=meant))
    detection = (_built_in()[trigger].detection if trigger else ()) + pattern.detection
    if not detection:
        raise Invalid(say("knowledge.no_detection", path=path))
    dimension = dimension_named(pattern.dimension) or ""
    if pattern.dimension and not dimension:
        raise Invalid(say("knowledge.no_dimension", path=path, word=pattern.dimension))
    try:
        for condition in detection:
            _compiled(condition.matches)
        page = (tree.read(f"{stem}.md", MAX_PATTERN_BYTES) or b"").decode("utf-8-sig")
    except ValueError as error:
        raise Invalid(say("engine.unreadable", path=path, cause=error)) from None
    description = pattern.description or " ".join(re.sub(r"(?m)^#.*", "", page).split())[:500]
    level = _built_in()[trigger].level if trigger else pattern.level
    fields = {"description": description, "dimension": dimension, "level": level}
    return replace(pattern, detection=detection, file=stem, **fields)


@cache
def _built_in() -> dict[str, Pattern]:
    return {it.id: it for it in msgspec.convert(bundled("patterns")["patterns"], list[Pattern])}


@lru_cache(1024)
def _compiled(source: str) -> Any:
    import re2

    for name, term in bundled("patterns")["terms"].items():
        source = source.replace(f"{{{name}}}", f"(?:{term})")
    options = re2.Options()
    options.log_errors, options.case_sensitive, options.never_capture = False, False, True
    try:
        return re2.compile(("(?m)" + source.replace("\n|", "|")).encode(), options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        raise ValueError(f"`matches` is not an RE2 expression ({cause})") from None
