"""The words and signs that each entry of the catalogue has in passing."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from msgspec import Struct

from core.goals.extraction.catalogue import idioms
from core.goals.extraction.draft import Draft
from core.goals.extraction.vocabulary import stems


class Signs(Struct, frozen=True):
    draft: Draft
    bad: set[str]  # the words and signs of the code that breaks it
    good: set[str]
    own: set[str]  # those that its detector looks for
    english: set[str]
    called: set[str]  # the English that names it, or its cure
    on_request: bool


@cache
def signs(language: str | None, requested: bool = False) -> list[Signs]:
    every = []
    for it in idioms(language):
        if not ((it.on_request and not requested) or it.tests or it.names):
            english = f"{it.name} {it.instead} {it.comment} {it.says} {it.against}"
            own = re.sub(r"\\.", " ", it.regex or f"{it.pattern} {it.rule}")
            bad, good, sought = ({*pieces(code)} for code in (it.bad, it.good, own))
            said = stems(re.sub(r"\\.|[A-Z_]{3,}", " ", english))
            called = stems(f"{it.name} {it.instead} {it.comment}")
            every.append(Signs(it.draft(), bad, good, sought, said, called, it.on_request))
    return every


def pieces(code: str) -> Counter[str]:
    return Counter(re.findall(r"\w+|\S", code))


def only_words(parts: Iterable[str]) -> set[str]:
    return {piece for piece in parts if re.match(r"\w", piece)}
