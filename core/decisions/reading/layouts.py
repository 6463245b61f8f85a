"""The ways of laying out a record's fields. To read another, add its function to LAYOUTS."""

import re
from collections.abc import Callable, Iterator
from enum import IntEnum

from msgspec import Struct

from core.decisions.reading.words import blanked, field_named, pattern

# An HTML tag is blanked with NULs, which may stand for a colon or a line break.
_TAG = r"</?(?:b|strong|em|i|p|br|div|span|su[bp]|small|t[dhr]|d[dt]|li)\b[^<>\n]*+>"
# It grows a word at a time, which is quicker to give up on than a character at a time.
_LABEL = r"(?P<label>[^\W\d_][^\W_]{0,34}+(?:[ _()（）/'-][^\W_]{0,34}+){0,6}?)"
_COLON = r"[*_`]{0,3} ?(?:::?(?!//)|：)(?:[*_]{1,3}(?=\s|$)|\*\*)?"
_LINE_FIELD = (
    r"(?m)\n(?!\n)(?P<lead> {0,3}(?:> ?)?(?:[-*+] ++){0,2}(?:#++ )?"
    r"(?:[^\w\s\0*|`\"“<\[]{1,3} ?)?)"
    r"(?:[ ]*+\0++ ?)?(?P<bold>[*_]{1,3})?"
    rf"{_LABEL}\0*+(?P<after>{_COLON}|[*_]{{0,3}}[ \t]*+$"
    rf"|(?(bold)[*_]{{1,3}} |(?: [-–—=] |(?<=\0)| {{2}})))"
)
_NEXT_FIELD = (
    rf"(?:[|·•—–。；\0]|[.,;/-] | {{2}}| (?=\*\*))[ \0]{{0,9}}"
    rf"(?P<bold>\*\*|__)?{_LABEL}{_COLON}"
)
_SHARE_A_LINE = ("status", "date", "people", "created", "updated")
_VALUE = r"(?m)[^\n]*+(?:\n(?![ \t>]*+$|[-=*#~+|]{3}|\|)[^\n]*+)*+"
_BADGE = r"(?i)shields\.io/badge/(\w{1,20})-((?:[^-\s)]|--){1,60})-"
_ADMONITION = r"(?m)^!!! .*+(?:\n++ {4}.*+)++"
_TABLE = r"(?m)(?:^[^|\n]*+\|.*+\n?(?:\+[-=+]++\n)?)++"
_ROW = r"(?m)^(?![-=+:| ]*+$).+"
_CELL = r"(?m)(?<=\|)(?:\\\||[^|\n])++|^(?:\\\||[^|\n])++(?=\|)"


class Rank(IntEnum):
    """How surely a field is the record's own."""

    FRONT_MATTER = 0
    STATED = 1
    ASIDE = 2  # quoted above the first section, on a badge, or inside a summary


class Field(Struct, frozen=True, order=True, gc=False):
    rank: Rank
    start: int
    end: int
    name: str
    plain: bool = False  # a link cannot go here


def _labelled(text: str) -> Iterator[Field]:
    """`Label: value`, however it is decorated, with several on a line or the value below."""
    # A search for a line break is far quicker than one for `^`. It shifts the offsets by one.
    lines = [
        (line, name)
        for line in pattern(_LINE_FIELD).finditer(f"\n{text}")
        if (name := field_named(line["label"])) or ":" in line["after"]
    ]
    limits = [*(line.start() for line, _ in lines[1:]), len(text)]
    for (line, name), limit in zip(lines, limits, strict=False):
        if not (name or line["bold"]):
            continue
        start, rank = line.end() - 1, Rank.ASIDE if ">" in line["lead"] else Rank.STATED
        line_end = start + len(text[start:limit].partition("\n")[0])
        for following in pattern(_NEXT_FIELD).finditer(text, start, line_end):
            label = field_named(following["label"])
            if following["bold"] or label in _SHARE_A_LINE:
                if name:
                    yield Field(rank, start, following.start(), name)
                name, start = label, following.end()
        below = text[start:limit].lstrip(" \t\n\0")
        if below and (name in ("status", "date", "title") or below.startswith(("- ", "* "))):
            start = limit - len(below)
        if name and (value := pattern(_VALUE).match(text, start, limit)):
            yield Field(rank, start, value.end(), name)


def _tabled(text: str) -> Iterator[Field]:
    """Tables with their labels along the top, or down the side."""
    for table in pattern(_TABLE).finditer(text):
        rows = [
            list(pattern(_CELL).finditer(text, *row.span()))
            for row in pattern(_ROW).finditer(text, *table.span())
        ]
        labels = [field_named(cell[0]) for cell in rows[0]] if rows else []
        across = any(labels[1:]) or len(labels) == 1
        if across and (len(rows) == 2 or (len(rows) > 2 and "date" in labels)):
            latest = max(reversed(rows[1:]), key=_dates)
            named = list(zip(labels, latest, strict=False))
        elif not across or (len(labels) == 2 and labels[0] is None):
            pairs = (pair for row in rows for pair in zip(row[::2], row[1::2], strict=False))
            named = [(field_named(label[0]), cell) for label, cell in pairs]
        else:
            continue
        yield from (
            Field(Rank.STATED, cell.start(), cell.end(), name) for name, cell in named if name
        )


def _dates(row: list[re.Match[str]]) -> list[str]:
    return re.findall(r"\d{4}-\d\d-\d\d", "".join(cell[0] for cell in row))


def _badges(text: str) -> Iterator[Field]:
    for badge in pattern(_BADGE).finditer(text):
        if name := field_named(badge[1]):
            yield Field(Rank.ASIDE, *badge.span(2), name, plain=True)


# Each layout, under something that a text must hold for it to be worth trying.
LAYOUTS: tuple[tuple[str, Callable[[str], Iterator[Field]]], ...] = (
    ("", _labelled),
    ("|", _tabled),
    ("shields.io", _badges),
)


def fields_in(text: str) -> list[Field]:
    if not text.strip():
        return []
    text = blanked(text, _TAG, "\0") if "<" in text else text
    if "!!! " in text:  # MkDocs indents what Markdown would quote
        text = pattern(_ADMONITION).sub(lambda it: it[0].replace("\n    ", "\n   >"), text)
    return [found for sign, layout in LAYOUTS if sign in text for found in layout(text)]
