"""The catalogue of what reviewers name in English: `data/idioms-*.toml`."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from core.goals.extraction.draft import Draft, data, holds
from core.goals.extraction.hunk import tokens
from core.goals.extraction.remark import Remark
from core.goals.extraction.wording import Ask
from core.goals.goal import Lens, Severity
from core.rules.rule import Detection

MAX_SUGGESTED_LINES = 6
CATALOGUES = ("python", "script", "jvm", "go", "rust", "others", "shared")
_NICKNAMES = {"js": "javascript typescript tsx", "ts": "typescript tsx", "c": "c cpp"}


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
    regex: str = ""
    pattern: str = ""
    rule: dict[str, Any] = {}
    rewrite: str | None = None
    imports: tuple[str, ...] = ()
    lens: Lens | None = None
    severity: Severity | None = None
    reads_comments: bool = False

    @property
    def grammars(self) -> list[str]:
        return " ".join(_NICKNAMES.get(it, it) for it in self.languages.split()).split()

    def draft(self, name: str) -> Draft:
        engine: Any = "regex" if self.regex else "ast-grep"
        detection = Detection(self.regex or self.pattern, engine, example=self.bad, rule=self.rule)
        rest = self.rewrite, self.imports, self.lens, self.severity, self.reads_comments
        return Draft(name, detection, self.instead, *rest)


@cache
def catalogue() -> dict[str, Idiom]:
    entries = {name: it for part in CATALOGUES for name, it in data(f"idioms-{part}").items()}
    return msgspec.convert(entries, dict[str, Idiom])


def by_their_fix(remark: Remark, asks: list[Ask]) -> Iterator[Draft]:
    """The idioms whose usual replacement the comment offers, in its words or as a suggestion."""
    hunk, suggestion = remark.hunk, remark.suggestion or ""
    for name, idiom in _for(hunk.language):
        draft = idiom.draft(name)
        offers = [ask for ask in asks if holds(idiom.fix, ask.new)]
        places = hunk.wide if any(ask.old for ask in offers) else hunk.near
        # "`a` instead of `b`" is about `b`, whatever else is on the line.
        if offers and (found := hunk.finds(draft.detection, places, idiom.reads_comments)):
            if any(_about(ask.old, found + idiom.bad + name) for ask in offers):
                yield draft
        elif suggestion.count("\n") < MAX_SUGGESTED_LINES and holds(idiom.fix, suggestion):
            places = remark.suggested_over
            if not holds(idiom.fix, hunk.text(places)) and hunk.finds(draft.detection, places):
                yield draft


def by_their_name(remark: Remark, asks: list[Ask]) -> Iterator[Draft]:
    """The idioms that the comment names, or objects to."""
    sentences = [sentence.replace("`", "") for sentence in remark.sentences]
    objection = data("idioms-words")["objection"]
    objecting = [sentence for sentence in sentences if holds(objection, sentence)]
    offered = next((ask.new for ask in asks if ask.new in remark.spans), "")
    for name, idiom in _for(remark.hunk.language):
        cues = ((idiom.says, sentences), (idiom.against, objecting))
        if any(cue and holds(rf"(?i)(?:^|\b|\W)(?:{cue})", "\n".join(said)) for cue, said in cues):
            draft = idiom.draft(name)
            if offered and not holds(idiom.fix, offered):
                draft = replace(draft, replacement=f"`{offered}`", rewrite=None, imports=())
            yield draft


def _for(language: str | None) -> list[tuple[str, Idiom]]:
    return [(name, idiom) for name, idiom in catalogue().items() if language in idiom.grammars]


def _about(old: str, code: str) -> bool:
    named = [it[0].lower() for it in tokens(old) if it[0] not in "().,"]
    return not named or any(word in code.lower() for word in named)
