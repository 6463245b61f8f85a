"""Which records use the same words. Rare words count most, and those of a title count double."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain
from math import log, sqrt

from core.knowledge.lookup import content_of
from core.knowledge.outline import built_in
from core.knowledge.shelf import shelf_of
from core.snapshot import Snapshot
from core.tree import content_id

MAX_CACHED = 5_000
MAX_LOOKED_AT = 50
Terms = frozenset[str]  # a word of the title is there twice, once with a `^`
_SPACED = bytes(c if c > 127 or chr(c).isalnum() else 32 for c in range(256)).lower()
_TERMS: dict[tuple[str, str], Terms] = {}


class Corpus:
    def __init__(self, terms: dict[str, Terms]) -> None:
        self.terms = terms
        counts = Counter(chain.from_iterable(terms.values()))
        # Ten unseen records are added, or among few no shared word would weigh anything.
        by_count = {n: log((len(terms) + 10) / n) ** 2 for n in {1, *counts.values()}}
        self.rarest = by_count[1]
        self.weights = {term: by_count[count] for term, count in counts.items()}
        weigh = self.weights.__getitem__
        self.lengths = {path: sqrt(sum(map(weigh, own))) for path, own in terms.items()}

    def like(self, terms: Terms) -> list[tuple[float, str]]:
        """The cosine, from 0 to 1, with each path. Most alike first."""
        length = sqrt(sum(self.weights.get(term, self.rarest) for term in terms))
        found = (
            (round(sum(map(self.weights.__getitem__, both)) / length / self.lengths[path], 3), path)
            for path, own in self.terms.items()
            if (both := own & terms)
        )
        return sorted(found, key=lambda pair: (-pair[0], pair[1]))[:MAX_LOOKED_AT]


def like(snapshot: Snapshot, content: bytes, path: str = "") -> list[tuple[float, str]]:
    """The default branch's record files that are most like a record, or like a few words."""
    shelf, stems = shelf_of(snapshot), cache(_stems)

    def known(path: str) -> Terms:
        key = path, shelf.basis[path]
        if (terms := _TERMS.get(key)) is None:
            if len(_TERMS) >= MAX_CACHED:
                _TERMS.clear()
            terms = _TERMS[key] = _terms(content_of(snapshot.main, path), path, stems)
        return terms

    def work() -> list[tuple[float, str]]:
        corpus = shelf.once("corpus", lambda: Corpus({it: known(it) for it in shelf.places}))
        return corpus.like(_terms(content, path, stems))

    return shelf.once(("like", path, content_id(content)), work)


def search(snapshot: Snapshot, phrases: Sequence[str]) -> Iterator[tuple[str, int, str]]:
    """The files that hold every phrase, best first, each with a line's number and text."""
    wanted, ranked = [" ".join(phrase.casefold().split()) for phrase in phrases], []
    for path in shelf_of(snapshot).places:
        content = content_of(snapshot.main, path)
        text = content.decode("utf-8-sig", "replace").casefold()
        text = " ".join(text.split()) if any(" " in phrase for phrase in wanted) else text
        if all(phrase in text or phrase in path.casefold() for phrase in wanted):
            title = _title(content, path).decode(errors="replace").casefold()
            in_title = sum(phrase in title for phrase in wanted)
            density = sum(map(text.count, wanted)) / sqrt(len(text) + 500)
            ranked.append((-in_title, -density, path))
    words = " ".join(wanted).split()
    for *_, path in sorted(ranked):
        lines = content_of(snapshot.main, path).decode("utf-8-sig", "replace").split("\n")
        hits = [sum(word in line.casefold() for word in words) for line in lines]
        best = hits.index(max(hits))
        start = max(0, lines[best].casefold().find(words[0]) - 60)
        yield path, best + 1, lines[best][start : start + 160].strip()


def _title(content: bytes, path: str) -> bytes:
    heading = re.search(rb"(?m)^(?:\xef\xbb\xbf)?(?:# |= |title:)(.*)", content[:2000])
    name = path.rpartition("/")[2].rpartition(".")[0].encode(errors="replace")
    return heading[1] if heading else name


def _terms(content: bytes, path: str, stems: Callable[[bytes], tuple[str, ...]]) -> Terms:
    def of(text: bytes) -> Iterator[str]:
        return chain.from_iterable(map(stems, set(text.translate(_SPACED).split())))

    title = list(of(_title(content, path) if path else content))
    return frozenset(chain(of(content), title, (f"^{term}" for term in title)))


def _stems(token: bytes) -> tuple[str, ...]:
    """Scripts without spaces are taken two characters at a time."""
    text = token.decode(errors="replace")
    words = [text]
    if not token.isascii():
        words = re.findall(r"[^\W\u3040-\u9fff]+", text.casefold())
        words += re.findall(r"(?=([\u3040-\u9fff]{2}))", text)
    kept = (word for word in words if len(word) > 1 and word[0] > "9" and word not in _ignored())
    return tuple(re.sub(r"(?<=...)(ing|ed|es|e|s|ies|y)$", "", word[:12])[:6] for word in kept)


@cache
def _ignored() -> frozenset[str]:
    return frozenset(built_in()["likeness"]["ignored"].split())
