"""A comment on an import: the module is ruled out, or is to be reached or named another way."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from msgspec import Struct

from core.goals.extraction.draft import Draft
from core.goals.extraction.remark import Remark
from core.goals.extraction.vocabulary import cue, words
from core.goals.extraction.wording import objects_to
from core.rules.rule import Detection

MAX_SEGMENTS = 12
_PATH = r"[\w@$~#./:\\-]+"
_SEGMENT = r"[^./:\\]+"
_UPWARDS = r"(?:\.\.?/)+"
# What stands before a module's path, and after it.
_DOTTED = r"^\s*(?:from|import(?: static)?|(?:pub )?use|using)\s+", r"(?:[\s;]|::\{|$)"
_QUOTED = r"""\b(?:from|import|require)\s*\(?["']""", """["']"""
_AROUND = {
    **dict.fromkeys(("javascript", "typescript", "tsx", "ruby"), _QUOTED),
    **dict.fromkeys(("c", "cpp"), (r'^\s*#include\s*["<]', '[">]')),
    "go": (r'^\s*(?:import\s+)?(?:[\w.]+\s*)?"', r'"\s*(?://|$)'),
}


class Import(Struct, frozen=True):
    line: str
    module: str
    around: tuple[str, str]

    @property
    def names(self) -> set[str]:
        """Those that it brings in."""
        rest = re.sub(r"\w+ as |//.*", "", self.line.replace(self.module, "", 1))
        named = {*re.findall(r"[\w$]+", rest)} - words("importing")
        return named or {*re.findall(r"\w+", self.module)[-1:]}

    def of(self, module: str, instead: str = "", then: str = "") -> Draft:
        """Every import of that module. `then` is what its path may go on with."""
        opening, closing = self.around
        return _draft(module, opening + _at_any_depth(module) + then + closing, instead)

    def below(self, module: str, instead: str) -> Draft:
        separator = r"[./:\\]" if self.around is _DOTTED else "/"
        return self.of(module, instead, rf"(?:{separator}[\w./:\\*-]*)?")


def redirected(remark: Remark) -> Iterator[Draft]:
    """The comment has another path for what the line imports."""
    for old in _commented(remark):
        if old.module in remark.spans and _is_opposed(remark, old.module):
            yield from ruled_out(remark)
        for new in _offered(remark):
            if old.names & new.names and new.line not in remark.hunk.lines:
                yield from _moved(remark, old, new.module, remark.states_a_rule)
        for span in _wanted(remark):
            path, before = span.strip("\"'"), remark.prose.partition(f"`{span}`")[0]
            firm = bool(cue("other_source").search(before)) and not path[:1].isupper()
            a_member = path in old.names or path.startswith(f"{old.module}.")
            akin = old.module[0] != "." and (remark.has("request") or not before)
            if re.fullmatch(_PATH, path) and (firm or (akin and not a_member)):
                yield from _moved(remark, old, path, firm)


def ruled_out(remark: Remark) -> Iterator[Draft]:
    """The comment objects to a part of the path, and so to all that lies below it."""
    hunk = remark.hunk
    for old in _imports(remark, (hunk.lines[at] for at in hunk.near)):
        segments = [it.span() for it in re.finditer(_SEGMENT, old.module)][:MAX_SEGMENTS]
        offers = [it for it in _wanted(remark) if it.lower() not in old.module.lower()]
        for last, (_, end) in reversed([*enumerate(segments, 1)]):
            if any(_is_opposed(remark, old.module[start:end]) for start, _ in segments[:last]):
                yield old.below(old.module[:end], "".join(offers[:1]))
    for old in _commented(remark) if remark.has("wrong_source") else ():
        if old.module[0] != ".":
            yield old.of(old.module)


def renamed(remark: Remark) -> Iterator[Draft]:
    """As a rule, the same module is imported under another name."""
    for old in _commented(remark) if remark.states_a_rule else ():
        same = [it for it in _offered(remark) if it.module == old.module]
        others = [it.line.strip() for it in same if not it.names & old.names]
        others += re.findall(r"\b(?:import|leave|keep)\w* (?:\S+ )?as `(\w+)`", remark.wanted)
        if others and others[0] not in old.names and len(old.names) == 1:
            pieces = re.findall(rf"{_PATH}|\S", old.line.partition(" //")[0].rstrip("; "))
            spelt = ("""["']""" if it in "\"'" else _at_any_depth(it) for it in pieces)
            pattern = r"^\s*" + r"\s*".join(spelt) + r";?\s*(?:$|//|#)"
            yield _draft(f"{old.module} as {min(old.names)}", pattern, others[0])


def _moved(remark: Remark, old: Import, new: str, firm: bool) -> Iterator[Draft]:
    """How the two paths differ says which imports are meant."""
    was, now = re.findall(_SEGMENT, old.module), re.findall(_SEGMENT, new)
    misspelt = len(was) == len(now) and SequenceMatcher(None, old.module, new).ratio() > 0.9
    if not now or now[-1] in words("places") - {"js"} or was == now or (misspelt and not firm):
        return
    if old.module.startswith(new) and was[: len(now)] == now:
        private = "_" * was[len(now)].startswith("_")
        if firm or not remark.argues:
            inside = old.of(new, new, rf"[./:\\]+{private}[\w./:\\*-]+")
            yield _draft(f"{new}'s insides", inside.detection.pattern, new)
    elif old.around is _DOTTED and now[1:] and now[-1] in was[1:-1]:
        yield old.below(old.module[: old.module.index(now[-1]) + len(now[-1])], new)
    elif firm or (now[1:] and (was[-1:] == now[-1:] or now[: len(was)] == was)):
        yield old.of(old.module, new)


def _is_opposed(remark: Remark, name: str) -> bool:
    if name.lower() in words("everyday") | words("english") | words("plain") | words("places"):
        return False
    return any(
        cue("shunned").search(sentence[: it.start()])
        or (remark.states_a_rule and objects_to(remark, sentence, *it.span(), closely=True))
        for sentence in remark.sentences
        for it in re.finditer(rf"(?i)(?<![\w./@`-])`?{re.escape(name)}(?!\.?[\w(/-])`?", sentence)
        if not cue("circumstance").match(sentence[it.end() :])
    )


def _commented(remark: Remark) -> list[Import]:
    return _imports(remark, remark.hunk.text(remark.hunk.focus).split("\n"))


def _offered(remark: Remark) -> list[Import]:
    return _imports(remark, [*"\n".join(remark.blocks).split("\n"), *_wanted(remark)])


def _wanted(remark: Remark) -> list[str]:
    return [it for it in remark.spans if f"`{it}`" in remark.wanted]


def _imports(remark: Remark, lines: Iterable[str]) -> list[Import]:
    around = _AROUND.get(remark.hunk.language or "", _DOTTED)
    found = (re.search(f"({_PATH}?)".join(around), line) for line in lines)
    return [Import(it.string, it[1], around) for it in found if it and not remark.has("just_here")]


def _at_any_depth(path: str) -> str:
    rest = re.sub(f"^{_UPWARDS}", "", path)
    return _UPWARDS * (rest != path) + re.escape(rest)


def _draft(what: str, pattern: str, instead: str) -> Draft:
    detection = Detection(pattern, pattern_description=f"import of {what}")
    return Draft(f"import {what}", detection, instead and f"`{instead}`")
