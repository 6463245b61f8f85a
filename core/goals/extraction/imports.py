"""A comment on an import: the module is ruled out, or is to be reached or named another way."""

import re
from collections.abc import Iterable, Iterator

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
_DOTTED = (
    r"^[ \t]*(?:from|import(?: static)?|(?:pub )?use|using)\s+",
    r"(?:\s+(?:import|as)\b|\s*(?:[;,#]|//|$)|::\{)",
)
_FROM_ITS_PARENT = (
    r"^[ \t]*(?:from|(?:pub )?use) %s(?: import |::)(?:[({][\w\s\n,]*|[\w ,]*, )?\b%s\b"
)
_QUOTED = r"""(?:^(?:[^"']*\s)?(?:from|import)\s*|\b(?:import|require)\s*\(?)["']""", """["']"""
# Its alias is any word but `return`.
_GO = r'^(?:\t|import\s+)(?:(?:[^r\s]\w*|r[^e]\w*|re[^t]\w*)\s*)?"', r'"\s*(?://|$)'
_AROUND = {
    **dict.fromkeys(("python", "java", "kotlin", "scala", "rust", "csharp", "php"), _DOTTED),
    **dict.fromkeys(("javascript", "typescript", "tsx", "ruby"), _QUOTED),
    **dict.fromkeys(("c", "cpp"), (r'^\s*#include\s*["<]', '[">]')),
    "go": _GO,
}
_IMPORTING_CLASSES = ("java", "kotlin", "scala")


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

    def of_one_name(self, name: str, instead: str) -> Draft:
        whole, word = self.of(self.module).detection.pattern, rf"\b{re.escape(name)}\b"
        braced = rf"""{word}[\w\s\n,]*\}}?\s*from\s*["']{_at_any_depth(self.module)}["']"""
        listed = rf"{whole}(?:.*|\s*\([\w\s\n,]*){word}"
        pattern = listed if self.around is _DOTTED else braced
        return _draft(f"{name} from {self.module}", pattern, instead)

    def below(self, module: str, instead: str) -> Draft:
        # The replacement may lie below it, and Go's `log/slog` is no part of `log`.
        if instead.startswith(module) or (self.around is _GO and module == self.module):
            return self.of(module, instead)
        separator = r"[./:\\]" if self.around is _DOTTED else "/"
        draft = self.of(module, instead, rf"(?:{separator}[\w./:\\*-]*)?")
        inner = re.fullmatch(r"(.*\w)(?:\.|::)(\w+)", module)
        if self.around is not _DOTTED or not inner or re.search(rf"\b{inner[2]}\b", instead):
            return draft
        listed = _FROM_ITS_PARENT % (re.escape(inner[1]), inner[2])
        return _draft(module, f"{draft.detection.pattern}|{listed}", instead)


def only_tidied(remark: Remark) -> bool:
    """The commented import is unused, misplaced or stale, which rules nothing out."""
    return remark.has("tidying") and not remark.insisting and bool(_commented(remark))


def redirected(remark: Remark) -> Iterator[Draft]:
    """The comment has another path for what the line imports."""
    for old in _commented(remark):
        for new in _offered(remark):
            if old.names & new.names and new.line not in remark.hunk.lines:
                yield from _moved(remark, old, new.module, remark.states_a_rule)
        for span in remark.wanted_spans:
            path, before = span.strip("\"'"), remark.prose.partition(f"`{span}`")[0]
            asked = cue("other_source").search(before) or remark.has("our_module")
            firm = bool(asked) and not path[:1].isupper()
            a_class = remark.hunk.language in _IMPORTING_CLASSES
            offered = firm or (a_class and (remark.has("request") or not before))
            if offered and re.fullmatch(_PATH, path) and path not in old.names:
                yield from _moved(remark, old, path, firm)


def ruled_out(remark: Remark, outright: bool = False) -> Iterator[Draft]:
    """The comment objects to the path or, unless `outright`, to a part of it and all below."""
    hunk = remark.hunk
    for old in _imports(remark, (hunk.lines[at] for at in hunk.near)):
        if outright and old.module not in remark.spans:
            continue
        segments = [it.span() for it in re.finditer(_SEGMENT, old.module)][:MAX_SEGMENTS]
        offers = [it for it in remark.spans if it != old.module and not _is_opposed(remark, it)]
        own_name = old.module.rpartition(".")[2]
        twinned = any(it.endswith(f".{own_name}") for it in remark.spans)
        a_class = hunk.language in _IMPORTING_CLASSES and own_name[:1].isupper()
        if a_class and not twinned and _is_opposed(remark, own_name):  # so each use counts
            detection = Detection(rf"\b{re.escape(own_name)}\b", pattern_description=own_name)
            yield Draft(own_name, detection, "".join(f"`{it}`" for it in offers[:1]))
        for last, (_, end) in reversed([*enumerate(segments, 1)]):
            if any(_is_opposed(remark, old.module[start:end]) for start, _ in segments[:last]):
                yield old.below(old.module[:end], "".join(offers[:1]))
    wrong_class = hunk.language in _IMPORTING_CLASSES and remark.has("wrong_class")
    if not outright and (wrong_class or remark.has("wrong_module")):
        yield from (old.of(old.module) for old in _commented(remark))


def renamed(remark: Remark) -> Iterator[Draft]:
    """As a rule, the same module is imported under another name."""
    for old in _commented(remark) if remark.states_a_rule else ():
        same = [it for it in _offered(remark) if it.module == old.module]
        others = [min(it.names) for it in same if it.names and not it.names & old.names]
        others += cue("alias").findall(remark.wanted)
        if others and others[0] not in old.names and len(old.names) == 1:
            pieces = re.findall(rf"{_PATH}|\S", old.line.partition(" //")[0].rstrip("; "))
            spelt = ("""["']""" if it in "\"'" else _at_any_depth(it) for it in pieces)
            pattern = r"^\s*" + r"\s*".join(spelt) + r";?\s*(?:$|//|#)"
            yield _draft(f"{old.module} not named {others[0]}", pattern, others[0])


def _moved(remark: Remark, old: Import, new: str, firm: bool) -> Iterator[Draft]:
    """How the two paths differ says which imports are meant."""
    was, now = re.findall(_SEGMENT, old.module), re.findall(_SEGMENT, new)
    if not now or now[-1] in words("places") or was == now:
        return
    shallower = old.module.startswith(new) and was[: len(now)] == now
    a_class = remark.hunk.language in _IMPORTING_CLASSES and now[1:]
    singled_out = sorted(old.names & {*remark.spans})
    if shallower and (firm or not remark.argues):
        private = "_" * was[len(now)].startswith("_")
        inside = old.of(new, new, rf"[./:\\]+{private}[\w./:\\*-]+")
        yield _draft(f"a module inside {new}", inside.detection.pattern, new)
    elif a_class and now[-1] in was[1:-1]:  # the library has moved
        yield old.below(old.module[: old.module.index(now[-1]) + len(now[-1])], new)
    elif firm and singled_out and not a_class:
        yield old.of_one_name(singled_out[0], new)
    elif firm or (a_class and was[-1] == now[-1] and remark.has("request")):
        yield old.of(old.module, new)


def _is_opposed(remark: Remark, name: str) -> bool:
    ordinary = words("everyday") | words("english") | words("plain")
    if (
        not name.lstrip("@")
        or name in words("places")
        or (name.lower() in ordinary and name not in remark.spans)
    ):
        return False
    return any(
        cue("shunned").search(sentence[: it.start()])
        or (remark.states_a_rule and objects_to(remark, sentence, *it.span(), closely=True))
        for sentence in remark.sentences
        for it in re.finditer(
            rf"(?i)(?<![\w./@`-])`?@?{re.escape(name.lstrip('@'))}(?!\.?[\w(/-])`?", sentence
        )
        if not cue("circumstance").match(sentence[it.end() :])
    )


def _commented(remark: Remark) -> list[Import]:
    return _imports(remark, remark.hunk.text(remark.hunk.focus).split("\n"))


def _offered(remark: Remark) -> list[Import]:
    return _imports(remark, [*"\n".join(remark.blocks).split("\n"), *remark.wanted_spans])


def _imports(remark: Remark, lines: Iterable[str]) -> list[Import]:
    around = _AROUND.get(remark.hunk.language or "")
    if not around or remark.has("just_here"):
        return []
    found = (re.search(f"({_PATH}?)".join(around), line) for line in lines)
    return [Import(it.string, it[1], around) for it in found if it]


def _at_any_depth(path: str) -> str:
    rest = re.sub(f"^{_UPWARDS}", "", path)
    return _UPWARDS * (rest != path) + re.escape(rest)


def _draft(what: str, pattern: str, instead: str) -> Draft:
    detection = Detection(pattern, pattern_description=f"import of {what}")
    return Draft(f"import {what}", detection, instead and f"`{instead}`")
