"""The catalogue of what reviewers name in English: `data/idioms-*.toml`."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from core.goals.extraction.draft import Draft, data, holds, words
from core.goals.extraction.hunk import bare, fires, tokens
from core.goals.extraction.names import is_library, name_in, named
from core.goals.extraction.remark import Remark
from core.goals.extraction.wording import Ask, Force, just_here
from core.goals.goal import Lens, Severity
from core.rules.rule import Detection
from core.rules.scope import TESTS, is_test

CATALOGUES = ("python", "script", "jvm", "go", "rust", "others", "shared")
TEST_PATHS = tuple(f"**/{pattern.rstrip('/')}" for pattern in TESTS)
MAX_NEW_WORDS = 3  # a suggestion with more is about something else
MAX_SPAN = 60
MAX_TERSE = 8  # words; a longer comment must do more than mention the fix
_OFFERING = (
    r"(?i)\b(?:us(?:e|ing)|prefer\w*|instead|[cw]ould|can|should|maybe|about|nit|try|consider"
    r"|please|just|why not|is (?:\w+ )?(?:better|\w+er))\b(?! works)|\?"
)
_NICKNAMES = {"js": "javascript typescript tsx", "ts": "typescript tsx", "c": "c cpp"}
_NEGATED = r"(?i)(n't|\bnot|\bnever|\bcannot|\bno need to)(?<!why not) (?:use|prefer)\b"


class Idiom(Struct, frozen=True, forbid_unknown_fields=True):
    """`docs/extraction.md` explains each key."""

    languages: str
    instead: str
    bad: str
    good: str
    comment: str
    says: str = ""
    against: str = ""
    fix: str = ""
    names: str = ""
    regex: str = ""
    pattern: str = ""
    rule: dict[str, Any] = {}
    rewrite: str | None = None
    imports: tuple[str, ...] = ()
    lens: Lens | None = None
    severity: Severity | None = None
    reads_comments: bool = False
    tests: bool = False

    @property
    def grammars(self) -> list[str]:
        return _grammars(self.languages)

    def draft(self, name: str, offered: str = "") -> Draft:
        """`offered` is the replacement as the comment gives it."""
        detection = Detection(
            self.regex or self.pattern,
            "regex" if self.regex else "ast-grep",
            language=self.grammars[0] if len(self.grammars) == 1 else None,
            example=self.bad,
            pattern_description=name.replace("-", " "),
            search_paths=TEST_PATHS if self.tests else (),
            rule=self.rule,
        )
        instead, rewrite = self.instead, self.rewrite
        if offered and not holds(self.fix, offered):
            instead, rewrite = f"`{offered}`", None
        elif rewrite and "OFFERED" in rewrite:
            new = name_in(offered)
            instead = f"`{new.chain}`" if new else instead
            rewrite = rewrite.replace("OFFERED", new.chain) if new else None
        rest = self.imports if rewrite else (), self.lens, self.severity, self.reads_comments
        return Draft(name, detection, instead, rewrite, *rest, catalogued=True)


@cache
def catalogue() -> dict[str, Idiom]:
    entries = {name: it for part in CATALOGUES for name, it in data(f"idioms-{part}").items()}
    return msgspec.convert(entries, dict[str, Idiom])


def by_their_fix(remark: Remark, asks: list[Ask]) -> Iterator[Draft]:
    """The idioms whose usual replacement the comment offers, in its words or as code."""
    hunk = remark.hunk
    offering = len(remark.english.split()) <= MAX_TERSE or re.search(_OFFERING, remark.english)
    if offering and not just_here(remark) and not any(ask.old in remark.spans for ask in asks):
        there = hunk.text(hunk.wide)
        spans = (span for span in remark.spans if f"`{span}`" in remark.wanted)
        mentioned = (span for span in spans if len(span) <= MAX_SPAN and span not in there)
        asks = [*asks, *(Ask("", span) for span in mentioned)]
    small_edits = list(_small_edits(remark))
    for name, idiom in _for(remark):
        for ask in (ask for ask in asks if holds(idiom.fix, ask.new)):
            draft = idiom.draft(name, ask.new)
            places = hunk.wide if ask.old else hunk.near
            found = hunk.finds(draft.detection, places, idiom.reads_comments)
            if hunk.opens_a_block and fires(draft.detection, hunk.path, ask.old):
                found = found or ask.old
            # "`a` instead of `b`" is about `b`, whatever else is on the line.
            if found and (ask.old not in remark.spans or _about(ask.old, found)):
                yield _no_wider(remark, ask, draft)
        for places, code in small_edits:
            if holds(idiom.fix, code) and not holds(idiom.fix, hunk.text(places)):
                found_by = (draft := idiom.draft(name)).detection
                fixed = not fires(found_by, hunk.path, code, idiom.reads_comments)
                if fixed and hunk.finds(found_by, places, idiom.reads_comments):
                    yield draft


def by_their_name(remark: Remark, asks: list[Ask]) -> Iterator[Draft]:
    """The idioms that the comment names, or objects to."""
    hunk, said = remark.hunk, remark.prose.replace("`", "")
    wanted = re.sub(_NEGATED, r"\1", said)
    offered = next((ask.new for ask in asks if ask.new in remark.spans), "")
    for name, idiom in _for(remark):
        objection = data("idioms-words")["objection"].replace("TOPIC", f"(?:{idiom.against})")
        says = idiom.says.replace("LEFT_IN", data("idioms-words")["left_in"])
        named_so = says and holds(rf"(?i)(?:^|\W)(?:{says})", wanted)
        sometimes = f"(?i)(?:{idiom.against}) (?:twice|again|after the|until|per) "
        if named_so or (idiom.against and holds(objection, said) and not holds(sometimes, said)):
            draft = idiom.draft(name, offered)
            if hunk.opens_a_block or hunk.finds(draft.detection, hunk.meant, idiom.reads_comments):
                yield draft


def by_what_is_named(remark: Remark, asks: list[Ask]) -> Iterator[Draft]:
    """The idioms with blanks that the comment fills: a prefix, a tag, a module."""
    offered = next((ask.new for ask in asks if ask.new in remark.spans), "")
    for name, idiom in _for(remark):
        if idiom.names and (found := re.search(idiom.names, remark.prose)):
            given = {blank.rstrip("_"): it for blank, it in found.groupdict().items() if it}
            written = msgspec.json.encode(idiom).decode()
            for blank, word in given.items():
                written = written.replace(blank, word.replace(".", "[.]"))
            filled = msgspec.json.decode(written, type=Idiom)
            draft = filled.draft(f"{name} {' '.join(given.values())}", offered)
            if remark.hunk.finds(own := replace(draft.detection, example=None), remark.hunk.meant):
                yield replace(draft, detection=own)


def by_their_successor(remark: Remark) -> Iterator[Draft]:
    """The calls for which the comment offers what `data/idioms-calls.toml` expects."""
    hunk = remark.hunk
    said = " ".join([remark.wanted, *(code for _, code in _small_edits(remark))])
    code = "\n".join(hunk.code[at] for at in hunk.near)
    for old, successors in _calls(hunk.language).items():
        for entry in successors.split() if old in code else ():
            new, exact = entry.removeprefix("="), entry.startswith("=")
            last = new.rpartition(".")[2]
            telling = not old.endswith(last) and re.search(r"\w[A-Z_]", last)
            spelt = last if telling and f".{last}" not in said else new
            english = spelt.isalpha() and spelt.islower()
            offered = _has(said, spelt, r"[`(]" if english else r"(?!\w)")
            # A comment that names the old call too has been read for what it says of that.
            if offered and not _has(said.replace(new, ""), old) and not _has(code, new):
                for draft in named(hunk, Ask(old, new + "()" * exact, Force.RULE)):
                    yield draft if exact else replace(draft, rewrite=None)


def takes_the_same_arguments(ask: Ask, language: str | None) -> bool:
    """A team's own helper is taken to be a drop-in. Another library's call is not."""
    old, new = name_in(ask.old), name_in(ask.new)
    if not (old and new) or new.args:
        return True
    if entry := usual_successor(ask, language):
        return entry.startswith("=")
    moved = old.parts[-1] != new.parts[-1] and not (
        old.qualified and old.parts[:-1] == new.parts[:-1]
    )
    head = new.parts[0]
    library = head in words("libraries") or (new.qualified and is_library(head.lower(), language))
    wants_more = re.fullmatch(rf"{old.parts[-1]}(?:Context|Async|With[A-Z]\w*)", new.parts[-1])
    return not wants_more and not (moved and library and not re.search(r"(?i)\blog", new.chain))


def usual_successor(ask: Ask, language: str | None) -> str:
    """The entry of `data/idioms-calls.toml` for this swap, if it has one."""
    old, new = name_in(ask.old), name_in(ask.new)
    known = (_calls(language).get(old.chain, "") if old else "").split()
    return next((it for it in known if new and it.removeprefix("=") == new.chain), "")


def _calls(language: str | None) -> dict[str, str]:
    tables = data("idioms-calls").items()
    return next((calls for languages, calls in tables if language in _grammars(languages)), {})


def _has(text: str, name: str, end: str = r"(?!\w)") -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(name)}{end}", text))


def _grammars(languages: str) -> list[str]:
    return " ".join(_NICKNAMES.get(it, it) for it in languages.split()).split()


def narrower(remark: Remark, ask: Ask, own: Draft) -> bool:
    """The catalogue knows that this swap suits only some calls: `includes` for `indexOf`."""
    called = re.findall(r"\w+", ask.old.partition("(")[0])[-1:]
    return any(
        holds(idiom.fix, ask.new)
        and set(called) & set(re.findall(r"\w+", idiom.bad))
        and not _fires_on_any_call(remark, idiom.draft(name), own)
        for name, idiom in _for(remark)
    )


def _fires_on_any_call(remark: Remark, idiom: Draft, own: Draft) -> bool:
    plain = own.detection.pattern.replace("$$$ARGS", "a").replace("$OBJECT", "a")
    return fires(idiom.detection, remark.hunk.path, plain)


def _for(remark: Remark) -> list[tuple[str, Idiom]]:
    language, in_tests = remark.hunk.language, is_test(remark.hunk.path)
    return [(name, idiom) for name, idiom in _of(language) if in_tests or not idiom.tests]


@cache
def _of(language: str | None) -> list[tuple[str, Idiom]]:
    return [(name, idiom) for name, idiom in catalogue().items() if language in idiom.grammars]


def _small_edits(remark: Remark) -> Iterator[tuple[list[int], str]]:
    """The comment's blocks of code that say little that the hunk does not, and the lines meant."""
    hunk = remark.hunk
    known = set(re.findall(r"\w+", f"{' '.join(hunk.code)} {remark.prose}"))
    for block in remark.blocks[:2]:
        used = {word for line in block.split("\n") for word in re.findall(r"\w+", bare(line))}
        if len(used - known) <= MAX_NEW_WORDS:
            yield remark.suggested_over if block == remark.suggestion else hunk.near, block


def _about(old: str, found: str) -> bool:
    named_parts = {it[0] for it in tokens(old)} - set("().,")
    return any(part in found for part in named_parts)


def _no_wider(remark: Remark, ask: Ask, draft: Draft) -> Draft:
    """A comment that names one call does not rule out its whole family."""
    for own in named(remark.hunk, ask) if ask.old else ():
        if own.detection.engine == "ast-grep" and _fires_on_any_call(remark, draft, own):
            detection = replace(own.detection, search_paths=draft.detection.search_paths)
            siblings = "." in ask.old and ask.old.rpartition(".")[0] == ask.new.rpartition(".")[0]
            fits = siblings and takes_the_same_arguments(ask, remark.hunk.language)
            rewrite = own.rewrite if fits or draft.rewrite is not None else None
            return replace(own, detection=detection, rewrite=rewrite, lens=draft.lens)
    return draft
