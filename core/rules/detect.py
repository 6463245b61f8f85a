"""Detectors: RE2 for text, ast-grep for syntax."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from core.errors import Invalid
from core.rules import calls, fragments, layout, literals
from core.rules.rule import Detection
from core.rules.scope import LANGUAGES, grammars, language_of
from core.rules.source import Source, Span
from core.text import say
from core.tree import TooLarge

if TYPE_CHECKING:
    from ast_grep_py import SgNode

MAX_DETECTOR_BYTES = 20_000
MAX_PARSED_CHARACTERS = 5_000_000
MAX_COLUMNS_COUNTED = 1_000_000_000  # ast-grep walks along the line to place each match
Found = tuple[Span, dict[str, Span | None]]

VARIABLE = re.compile(r"(\${1,3})([A-Z][A-Z0-9_]*)")
_LETTERS = r"\pL\pM\p{Nd}\p{Pc}\x{200C}\x{200D}"
_FOREIGN_LETTER = re.compile(r"[^\W\x00-\x7f]")
_ANY_TEXT_PARSES = ("markdown", "yaml", "html", "bash")
_NOT_PROGRAMS = ("markdown", "yaml", "json", "html", "css")
_JOINED_SIGNS = ("==", "!=", "<=", ">=", "=>", "&&", "||", "++", "--", "??", "**")
_ANY_CASE = ("php", "html", "css")  # their keywords match however they are capitalised


class Match(Struct, frozen=True):
    """Offsets count characters of `Source.text`. Lines start at 1."""

    start: int
    end: int
    line: int
    end_line: int


class Detector:
    needs: list[literals.AnyOf]  # a file in which it fires holds one string of each
    words: Sequence[re.Pattern[str]] = ()  # and each of these, as a whole word
    groups = 0  # how many a regex captures

    def find(self, source: Source) -> list[Match]:
        """Every instance, in order. With syntax, one can lie inside another."""
        return [
            Match(source.in_text(start), source.in_text(end), *source.lines_at(start, end))
            for start, end in self.spans(source)
        ]

    def spans(self, source: Source) -> Iterator[Span]:
        """Each instance, as offsets in `source.plain`."""
        return (span for span, _ in self.scan(source, capturing=False))

    def may_fire(self, source: Source) -> bool:
        return self._holds_what_it_needs(source.plain) or not self.narrows(source.language)

    def _holds_what_it_needs(self, text: str) -> bool:
        for need in self.needs:  # this runs for each rule in each file, so it is a plain loop
            if not any(map(text.__contains__, need)):
                return False
        return all(word.search(text) for word in self.words)

    def narrows(self, language: str | None) -> bool:
        """Whether `needs` and `words` hold for a file in this language."""
        return bool(self.needs)

    def scan(self, source: Source, capturing: bool = True) -> Iterator[Found]:
        """Each instance and its variables, as offsets in `source.plain`."""
        raise NotImplementedError


def detector(detection: Detection) -> Detector:
    """Raises Invalid if the pattern is bad or misses its own example."""
    return _compiled(detector_key(detection))


def detector_key(detection: Detection) -> bytes:
    """Equal for detections that find the same in the same file."""
    bare = msgspec.structs.replace(
        detection,
        pattern_description="",
        search_paths=(),
        exclusions=(),
        command="",
        verifiable_metrics=(),
    )
    return msgspec.json.encode(bare, order="sorted")


@lru_cache(maxsize=1024)
def _compiled(key: bytes) -> Detector:
    if len(key) > MAX_DETECTOR_BYTES:
        raise Invalid(say("rules.detector_too_large", limit=MAX_DETECTOR_BYTES))
    detection = msgspec.json.decode(key, type=Detection)
    if not detection.finds_instances:
        raise Invalid(say("rules.no_pattern"))
    if re.search(rb"(?<!\\)(?:\\\\)*\\b", key):
        raise Invalid(say("rules.backspace"))
    if detection.engine == "regex":
        return _Regex(detection)
    narrowed = not detection.only_says_where or detection.constraints
    if detection.any_spelling and (narrowed or not calls.call_in(detection.pattern)):
        raise Invalid(say("rules.needs_one_call"))
    return _Syntax(detection)


class _Regex(Detector):
    def __init__(self, detection: Detection) -> None:
        import re2

        if detection.rule or detection.constraints:
            raise Invalid(say("rules.needs_syntax"))
        pattern = detection.pattern
        sought = layout.in_any_layout(pattern) if detection.any_spelling else pattern
        options = re2.Options()
        options.log_errors = False
        options.never_nl = not (detection.any_spelling or layout.spans_lines(pattern))
        try:
            self._regex = re2.compile(f"(?m){sought}", options)
        except re2.error as error:
            cause = error.args[0].decode(errors="replace").replace("(?m)", "")
            raise Invalid(say("rules.bad_regex", pattern=pattern, cause=cause)) from None
        if self._regex.search(""):
            raise Invalid(say("rules.matches_nothing", pattern=pattern))
        if variable := literals.after_line_end(pattern):
            raise Invalid(say("rules.dollar", pattern=pattern, variable=variable))
        self._only_code, self._in_any_file = detection.only_code, bool(detection.language)
        self.groups = self._regex.groups
        self._groups = {str(n): n for n in range(self.groups + 1)} | self._regex.groupindex
        self.needs = literals.in_regex(sought)
        if detection.example is not None and not self.find(Source("", detection.example)):
            raise Invalid(say("rules.misses_example", example=detection.example))

    @cached_property
    def _in_any_alphabet(self) -> Any:
        """RE2's `\\w` is ASCII. The wider class is slow to compile, and may be too large to."""
        import re2

        tokens = literals.TOKEN.findall(self._regex.pattern)
        if "[" in tokens or r"\Q" in tokens:
            return self._regex
        wider = {r"\w": f"[{_LETTERS}]", r"\W": f"[^{_LETTERS}]"}
        widened = (
            wider.get(it) or re.sub(r"\\.", lambda m: _LETTERS if m[0] == r"\w" else m[0], it)
            for it in tokens
        )
        try:
            return re2.compile("".join(widened), self._regex.options)
        except re2.error:
            return self._regex

    def scan(self, source: Source, capturing: bool = True) -> Iterator[Found]:
        no_program = source.path and source.language in (None, *_NOT_PROGRAMS)
        if self._only_code and no_program and not self._in_any_file:
            return
        groups = self._groups.items() if capturing else ()
        foreign = not source.plain.isascii() and _FOREIGN_LETTER.search(source.plain)
        for match in (self._in_any_alphabet if foreign else self._regex).finditer(source.plain):
            if match.end() > match.start() and not (
                self._only_code and _is_no_code(source, match.span())
            ):
                spans = {name: match.span(group) for name, group in groups}
                yield match.span(), {name: s if s[0] >= 0 else None for name, s in spans.items()}


def _is_no_code(source: Source, place: Span) -> bool:
    """It is in a string, or part of a longer operator or name: `==` in `===`, `b.c` in `a.b.c`."""
    start, end = place
    tail = re.match(r"\$\w|\.\w+\.", source.plain[max(start - 1, 0) : end]) if start else None
    edges = (source.plain[max(start - 1, 0) : start + 1], source.plain[end - 1 : end + 1])
    return bool(tail) or source.in_string(start) or any(it in _JOINED_SIGNS for it in edges)


class _Syntax(Detector):
    def __init__(self, detection: Detection) -> None:
        self._detection = detection
        self._configs: dict[str, Any] = {}
        self._problems: dict[str, str] = {}
        named = grammars(detection.language) if detection.language else ()
        self._fallback = named[0] if named else None
        typed = [language_of(f".{name.lstrip('*.')}") for name in detection.file_types]
        stated = [*named, *filter(None, typed)]
        self._check(stated or [it for it in LANGUAGES if it not in _ANY_TEXT_PARSES])
        written = msgspec.json.encode([detection.pattern, detection.rule]).decode()
        self._variables = {name: len(signs) == 3 for signs, name in VARIABLE.findall(written)}
        parts = [{"pattern": detection.pattern}, detection.rule]
        self.needs = literals.in_rule({"all": parts})
        self.words = literals.whole_words(detection.pattern)
        self._call = calls.call_in(detection.pattern) if detection.any_spelling else None

    def narrows(self, language: str | None) -> bool:
        return bool(self.needs) and (language or self._fallback) not in _ANY_CASE

    def scan(self, source: Source, capturing: bool = True) -> Iterator[Found]:
        grammar = source.language or self._fallback
        if grammar is None or not (config := self._config(grammar)):
            return iter(())
        if len(source.plain) > MAX_PARSED_CHARACTERS:
            raise TooLarge(source.path, len(source.plain), MAX_PARSED_CHARACTERS)
        found = source.syntax(grammar).find_all(config)
        spelt = list(calls.spellings(self._call, source)) if self._call and source.language else []
        if rule := self._detection.rule:
            spelt = [it for it in spelt if it.arguments.ancestors()[0].matches(**rule)]
        most = max(len(found), len(spelt))
        if most > 200 and most * max(map(len, source.lines)) > MAX_COLUMNS_COUNTED:
            raise Invalid(say("rules.minified", path=source.path))
        plain = self._placed(source, found, capturing)
        if not spelt:
            return plain
        every = dict(it.placed() for it in spelt)
        # The pattern's variables would lose a block that follows the arguments.
        every |= {at: own for at, own in plain if at not in every or source.plain[at[1] - 1] == ")"}
        return iter(sorted(every.items(), key=lambda one: one[0]))

    def _placed(self, source: Source, found: list["SgNode"], capturing: bool) -> Iterator[Found]:
        asserts = self._detection.pattern.rstrip().endswith("!")
        for node in found:
            whole = node.range()
            span = whole.start.index, whole.end.index
            if asserts and not source.plain.endswith(("!", "!;"), *span):
                continue  # the parser made up the `!`, to get past code that it does not know
            captured: dict[str, Span | None] = {}
            for name, many in self._variables.items() if capturing else ():
                nodes = node.get_multiple_matches(name) if many else [node.get_match(name)]
                ranges = [one.range() for one in nodes if one]
                captured[name] = (ranges[0].start.index, ranges[-1].end.index) if ranges else None
            yield span, captured

    def _config(self, grammar: str) -> Any:
        """None if the pattern means nothing in this grammar."""
        if grammar not in self._configs:
            rule = self._detection.rule
            if pattern := self._detection.pattern.strip():
                read = fragments.as_rule(grammar, pattern)
                rule = {"all": [read, rule]} if rule else read
            config: Any = {"rule": rule, "constraints": self._detection.constraints}
            try:
                Source("", "").syntax(grammar).find(config)
            except Exception as error:  # ast-grep raises this very class for an unknown key
                causes = re.split(r"\n +\d+: ", str(error).partition("Stack backtrace")[0])
                self._problems[grammar], config = causes[-1].strip().rstrip("."), None
            self._configs[grammar] = config
        return self._configs[grammar]

    def _check(self, candidates: list[str]) -> None:
        pattern, example = self._detection.pattern, self._detection.example
        if not any(map(self._config, candidates)):
            cause = self._problems[candidates[0]]
            raise Invalid(say("rules.bad_syntax", pattern=pattern, cause=cause))
        usable = filter(self._config, candidates)
        if example is not None:
            if not any(self._fires(grammar, example) for grammar in usable):
                raise Invalid(say("rules.misses_example", example=example))
        elif pattern and not any(fragments.is_code(grammar, pattern) for grammar in usable):
            raise Invalid(say("rules.not_code", pattern=pattern, language=self._fallback))

    def _fires(self, grammar: str, example: str) -> bool:
        wholes = fragments.wholes(grammar, example)
        return any(
            Source("", whole).syntax(grammar).find(self._config(grammar)) for whole in wholes
        )
