"""Idioms on the commented line that a comment is about, though it has none of their phrases."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from msgspec import Struct

from core.goals.extraction.catalogue import idioms, matching
from core.goals.extraction.draft import Draft
from core.goals.extraction.hunk import bare, fires, matches
from core.goals.extraction.idioms import MAX_LABEL, MAX_NEW_WORDS, MAX_TERSE
from core.goals.extraction.remark import Remark
from core.goals.extraction.vocabulary import stems, stems_of
from core.goals.extraction.wording import objects_to

MAX_CHANGED = 10  # different words and signs
FORMATTING = {*";,'\""}


class Signs(Struct, frozen=True):
    """What an idiom's entry says about it in passing."""

    draft: Draft
    bad: set[str]  # the words and signs of the code that breaks it
    good: set[str]
    own: set[str]  # those that its detector looks for
    english: set[str]
    on_request: bool


def taken_out(remark: Remark) -> Iterator[Draft]:
    """The comment's version of the code has lost the idiom, and differs in nothing else."""
    path, versions = remark.hunk.path, [*remark.versions, *remark.changed_lines]
    for before, after in () if remark.has("just_here") else dict.fromkeys(versions):
        was, now = _pieces(before), _pieces(after)
        gone, added = was - now, now - was
        lost, fresh = _words(was) - _words(now), _words(now) - _words(was)
        small = len(gone + added) <= MAX_CHANGED and not any(map(str.isdigit, fresh))
        # Code is quoted carelessly, so only a suggestion can be about signs alone.
        meant = lost or fresh or (after == remark.suggestion and {*gone, *added} - FORMATTING)
        argued, unguarded = not added and remark.argues, not added and gone.keys() & {"&", "|"}
        for idiom in _signs(remark.hunk.language) if meant and small and not argued else ():
            if unguarded and not idiom.good <= idiom.bad:  # its cure keeps the guard
                continue
            theirs = lost <= idiom.own and fresh <= idiom.good - idiom.bad
            touched = gone.keys() & idiom.bad or added.keys() <= idiom.good
            draft, explains = idiom.draft, theirs and touched
            found = [text for text, _ in matches(draft, path, before)] if explains else []
            confined = gone.keys() <= idiom.bad | _pieces(" ".join(found)).keys() | FORMATTING
            if found and confined and not fires(draft, path, after):
                yield draft


def cured(remark: Remark) -> Iterator[Draft]:
    """A suggestion has lost the idiom, and has its usual cure or another type in its place."""
    hunk, after = remark.hunk, remark.suggestion
    if not after or remark.has("just_here") or remark.rambles:
        return
    places = remark.suggested_over
    before, above = hunk.text(places), hunk.text([at for at in hunk.every if at not in places])
    was, now = _pieces(bare(before)).keys(), _pieces(bare(after)).keys()
    added, lost, fresh = {*_pieces(after) - _pieces(before)}, _words(was - now), _words(now - was)
    if len(fresh) > MAX_NEW_WORDS or any(map(str.isdigit, fresh)):
        return
    retyped = remark.prose and len(lost) == len(fresh) == 1 and min(fresh)[0].isupper()
    for idiom in _signs(hunk.language, requested=True):
        replaced = retyped and not idiom.on_request and lost <= idiom.own - idiom.good
        if (replaced or _is_its_cure(idiom, added, {*was})) and hunk.finds(idiom.draft, places):
            left = matches(idiom.draft, hunk.path, f"{above}\n{after}")
            if all(lines.stop <= above.count("\n") + 1 for _, lines in left):
                yield idiom.draft


def _is_its_cure(idiom: Signs, added: set[str], there: set[str]) -> bool:
    """Four fifths of it are there. A short one is too little for what good code often has."""
    cure = idiom.good - idiom.bad
    whole = _words(cure & added) and len(cure - added - there) <= len(cure) // 5
    return bool(whole) and (len(cure) > MAX_LABEL or not idiom.on_request)


def pointed_at(remark: Remark) -> Iterator[Draft]:
    """The comment objects to the very word that makes the line an instance: "no need for `x`"."""
    hunk = remark.hunk
    if any(span not in hunk.text(hunk.wide) for span in remark.spans):  # it weighs two things
        return
    opposed = {
        word
        for sentence in remark.sentences
        for span in re.finditer(r"`[^`]+`", sentence)
        if objects_to(remark, sentence, *span.span(), closely=True)
        for word in _words(_pieces(span[0]))
    }
    for idiom in _signs(hunk.language):
        marks = opposed & idiom.own - idiom.good
        if marks and marks & _pieces(hunk.finds(idiom.draft, hunk.focus)).keys():
            yield idiom.draft


def labelled(remark: Remark) -> Iterator[Draft]:
    """A short comment has no words but the idiom's: "too broad"."""
    hunk, said, length = remark.hunk, stems(remark.wanted), len(remark.prose.split())
    asking = length > MAX_LABEL and "?" in remark.english
    # One that names an idiom outright is about that one, even if it is not there.
    if length > 2 * MAX_TERSE or asking or remark.spans or matching(hunk, "says", remark.prose):
        return
    telling = said - stems_of("vague")
    for idiom in sorted(_signs(hunk.language), key=lambda it: len(said - it.english)):
        shared = len(said & idiom.english)
        enough = shared > (length > MAX_LABEL) and len(said - idiom.english) <= shared // 3
        contrary = idiom.bad <= idiom.good and remark.has("objection")  # "braces not needed"
        if (
            enough
            and telling & idiom.english
            and not contrary
            and hunk.finds(idiom.draft, hunk.focus)
        ):
            yield idiom.draft


@cache
def _signs(language: str | None, requested: bool = False) -> list[Signs]:
    signs = []
    for it in idioms(language):
        if not ((it.on_request and not requested) or it.tests or it.names):
            english = f"{it.name} {it.instead} {it.comment} {it.says} {it.against}"
            own = re.sub(r"\\.", " ", it.regex or f"{it.pattern} {it.rule}")
            bad, good, sought = ({*_pieces(code)} for code in (it.bad, it.good, own))
            said = stems(re.sub(r"\\.|[A-Z_]{3,}", " ", english))
            signs.append(Signs(it.draft(), bad, good, sought, said, it.on_request))
    return signs


def _pieces(code: str) -> Counter[str]:
    return Counter(re.findall(r"\w+|\S", code))


def _words(pieces: Iterable[str]) -> set[str]:
    return {piece for piece in pieces if re.match(r"\w", piece)}
