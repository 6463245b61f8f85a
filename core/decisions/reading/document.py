"""A record's outline and fields, with their offsets, in Markdown, AsciiDoc or reStructuredText."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import Literal, NamedTuple

from core.decisions.reading import front_matter
from core.decisions.reading.words import field_named

MAX_HEADER = 20_000  # characters of a section that are searched for fields
MAX_VALUE = 2_000
Syntax = Literal["markdown", "asciidoc", "rst"]

_NOT_PROSE = {
    "markdown": r"(?s)\n[ \t>]*+(`{3,}+(?=[^`\n]*+\n)|~{3,}+(?=[^~\n]*+\n)).*?(?:\n[ \t>]*+\1|\Z)"
    r"|<(?<!`<)!--.*?(?:-->|\Z)|<(?<!`<)pre\b.*?(?:</pre>|\Z)|\{/\*.*?(?:\*/\}|\Z)",
    "asciidoc": r"(?s)\n(-{4,}+|\.{4,}+|/{4,}+|```)(?=\w*+\n).*?(?:\n\1|\Z)|\n//[^\n]*+",
    "rst": r"(?:\n\.\. (?!list-table|table|note|warning).*"
    r"|::(?<!table::)(?<!note::)(?<!warning::)(?=\n))(?:\n++[ \t].*)*+",
}
_HEADING = {
    "markdown": r"\n(?: {0,3}(?P<marks>#{1,6}+)(?![#\d!])(?P<text>[^\n]*+)"
    r"|(?<=[^\n|]\n)(?P<rule>={2,}+|-{2,}+)[ \t]*+(?=\n))",
    "asciidoc": r"\n(?P<marks>[=#]{1,6}+) (?P<text>[^\n]*+)",
    "rst": r"\n(?<=[^\n]\n)(?P<rule>[=#*~^+-]{3,}+)[ \t]*+(?=\n)",
}
_LABEL = r"(?P<label>[^\W\d_][\w ()（）/'-]{0,34}?)"
_COLON = r"[*_`]{0,3} ?(?:::?(?!//)|：)(?:[*_]{1,3}(?=\s|$)|\*\*)?"
_LINE_FIELD = (
    r"(?m)^(?P<lead> {0,3}(?:> ?)?(?:[-*+] ++){0,2}(?:#++ )?(?:[^\w\s\0*|`\"“<\[]{1,3} ?)?)"
    r"(?:[ ]*+\0++ ?)?(?P<bold>[*_]{1,3})?"
    rf"{_LABEL}\0*+(?P<after>{_COLON}|[*_]{{0,3}}[ \t]*+$"
    rf"|(?(bold)[*_]{{1,3}} |(?: [-–—=] |(?<=\0)| {{2}})))"
)
_NEXT_FIELD = (
    rf"(?:[|·•—–\0]|[.,;/-] | {{2}}| (?=\*\*))[ \0]{{0,9}}"
    rf"(?P<bold>\*\*|__)?{_LABEL}{_COLON}"
)
_VALUE = r"[^\n]*+(?:\n(?![ \t>]*+$|[-=*#~+|]{3}|\|)[^\n]*+)*+"
_KEYED = r"""(?m)^["']?(\w[\w -]{0,34})["']?[ \t]*+[:=][ \t]*+(.*(?:\n[ \t-].*)*+)"""
_BADGE = r"(?i)shields\.io/badge/(\w{1,20})-((?:[^-\s)]|--){1,60})-"
_CELL = r"(?<=\|)(?:\\\||[^|\n])++|^(?:\\\||[^|\n])++(?=\|)"
_AFTER_LABEL = "[:：]| [-–—] "
_PARTS = ("metadata", "decision", "context")


class Rank(IntEnum):
    """How surely a field is the record's own."""

    FRONT_MATTER = 0
    STATED = 1
    ASIDE = 2  # quoted above the first section, on a badge, or inside a summary


class Field(NamedTuple):
    rank: Rank
    start: int
    end: int
    name: str
    plain: bool = False  # a link cannot go here


class Section(NamedTuple):
    level: int
    title: str
    start: int
    body: int
    end: int


@cache
def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source)


def blanked(text: str, source: str, filler: str = " ") -> str:
    """The text with each match blanked out, so that offsets still hold."""
    return pattern(source).sub(lambda found: filler * len(found[0]), text)


class Document:
    """`text` has LF line ends and no BOM. `prose` is as long, with code and comments blank."""

    def __init__(self, path: str, content: bytes) -> None:
        self.path = path
        self.text = content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
        syntaxes: dict[str, Syntax] = {"adoc": "asciidoc", "asciidoc": "asciidoc", "rst": "rst"}
        self.syntax = syntaxes.get(path.rpartition(".")[2].lower(), "markdown")
        self.front = front_matter.locate(self.text)
        self.body = self.front.after if self.front else 0
        prose = blanked(f"\n{self.text[self.body :]}\n", _NOT_PROSE[self.syntax])
        self.prose = self.text[: self.body] + prose[1:].replace("\xa0", " ")
        self.sections = self._sections()
        first = self.sections[0] if self.sections else None
        self.title = first if first and self._is_title(first) else None
        others = self.sections[bool(self.title) :]
        if self.title and others and self._is_subtitle(self.title, others[0]):
            others = others[1:]
        self.header_end = others[0].start if others else len(self.text)
        self.fields: dict[str, list[Field]] = {}
        for field in sorted({*self._front_fields(), *self._body_fields(others)}):
            self.fields.setdefault(field.name, []).append(field)

    def value(self, field: Field) -> str:
        return self.prose[field.start : min(field.end, field.start + MAX_VALUE)]

    def named(self, *names: str) -> list[Field]:
        return [field for name in names for field in self.fields.get(name, ())]

    def line(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def _is_title(self, section: Section) -> bool:
        label = field_named(section.title.partition(":")[0])
        if field_named(section.title) == "title":  # A label above the title, or a placeholder.
            below = self.prose[section.body : section.end].strip()
            return not below or bool(re.match(r"(?i)\W*+(\||date|status)", below))
        if section.level == 1 and (":" in section.title or label in ("decision", "metadata")):
            return True
        return label in (None, "id") and section.level <= self.sections[:2][-1].level

    def _is_subtitle(self, title: Section, section: Section) -> bool:
        named = field_named(re.split(_AFTER_LABEL, section.title)[0])
        header_below = re.match(r"(?i)\W*+(status|date)\b", self.prose[section.body : section.end])
        return bool(header_below and not named and not self.prose[title.body : title.end].strip())

    def _sections(self) -> list[Section]:
        text, found = f"\n{self.prose}", []
        rules = {"=": 1, "-": 2} if self.syntax == "markdown" else {}
        for heading in pattern(_HEADING[self.syntax]).finditer(text, self.body):
            start = heading.start()
            if heading.lastgroup == "text":
                level, title = len(heading["marks"]), heading["text"].rstrip()
                title = title.rstrip("#") if title.rstrip("#").endswith(" ") else title
            else:
                start = text.rfind("\n", 0, start)
                title = text[start + 1 : heading.start()]
                level = rules.setdefault(heading["rule"][0], len(rules) + 1)
                if start < self.body or (level > 1 and re.search(r"^\s*+$|^[-*>] |^ {2}|:", title)):
                    continue
            found.append((level, title.strip()[:MAX_VALUE], start, heading.end()))
        ends = [*(heading[2] for heading in found[1:]), len(self.text)]
        return [Section(*heading, end) for heading, end in zip(found, ends, strict=False)]

    def _front_fields(self) -> Iterator[Field]:
        start, end = self.front[:2] if self.front else (0, 0)
        for keyed in pattern(_KEYED).finditer(self.text, start, end):
            if name := field_named(keyed[1]):
                value = re.match(
                    r"""(?s)["'](.*?)["']\s*+(?:#.*)?$|((?:(?!\s#|^#).)*+)""", keyed[2]
                )
                first, last = value.span(value.lastindex or 0) if value else (0, 0)
                yield Field(
                    Rank.FRONT_MATTER, keyed.start(2) + first, keyed.start(2) + last, name, True
                )

    def _body_fields(self, sections: list[Section]) -> Iterator[Field]:
        above_title = self.title.start if self.title else self.body
        yield from self._fields_in(self.body, above_title, Rank.STATED)
        yield from self._fields_in(
            self.title.body if self.title else self.body, self.header_end, Rank.STATED
        )
        top, in_header = 6, True
        for section in sections:
            name = field_named(section.title)
            inline = not name and field_named(re.split(_AFTER_LABEL, section.title)[0])
            if name in _PARTS or not (name or inline):
                top = min(top, max(section.level, 2))
                if name == "metadata" or (name == "decision" and section.level <= top):
                    yield from self._fields_in(section.body, section.end, Rank.ASIDE)
                in_header = in_header and name == "metadata"
            elif in_header or section.level <= top:
                if name:
                    yield Field(Rank.STATED, section.body, section.end, name)
                if in_header or (name or inline) == "status":
                    start = section.body if name else section.start
                    yield from self._fields_in(start, section.end, Rank.STATED)

    def _fields_in(self, start: int, end: int, rank: Rank) -> Iterator[Field]:
        region = self.prose[start : min(end, start + MAX_HEADER)]
        if not region.strip():
            return
        for badge in pattern(_BADGE).finditer(region) if "shields.io" in region else ():
            if name := field_named(badge[1]):
                yield Field(Rank.ASIDE, start + badge.start(2), start + badge.end(2), name, True)
        region = blanked(
            region,
            r"</?(?:b|strong|em|i|p|br|div|span|su[bp]|small|t[dhr]|d[dt]|li)\b[^<>\n]*+>",
            "\0",
        )
        for name, first, last, quoted in (*_labelled(region), *_tabled(region)):
            if name not in _PARTS:
                yield Field(Rank.ASIDE if quoted else rank, start + first, start + last, name)


def _labelled(region: str) -> Iterator[tuple[str, int, int, bool]]:
    """`Label: value`, however it is decorated, with several on a line or the value below."""
    lines = [
        line
        for line in pattern(_LINE_FIELD).finditer(region)
        if field_named(line["label"]) or ":" in line["after"]
    ]
    limits = [*(line.start() for line in lines[1:]), len(region)]
    for line, limit in zip(lines, limits, strict=False):
        name, start, quoted = field_named(line["label"]), line.end(), ">" in line["lead"]
        line_end = start + len(region[start:limit].partition("\n")[0])
        if name or line["bold"]:
            for following in pattern(_NEXT_FIELD).finditer(region, start, line_end):
                label = field_named(following["label"])
                if following["bold"] or label in ("status", "date", "people", "created", "updated"):
                    if name:
                        yield name, start, following.start(), quoted
                    name, start = label, following.end()
        below = region[start:limit].lstrip(" \t\n\0")
        if below and (name in ("status", "date", "title") or below.startswith(("- ", "* "))):
            start = limit - len(below)
        if name and (value := pattern(f"(?m){_VALUE}").match(region, start, limit)):
            yield name, start, value.end(), quoted


def _tabled(region: str) -> Iterator[tuple[str, int, int, bool]]:
    """Tables with their labels along the top, or down the side."""
    for table in (
        pattern(r"(?m)(?:^[^|\n]*+\|.*+\n?(?:\+[-=+]++\n)?)++").finditer(region)
        if "|" in region
        else ()
    ):
        rows = [
            list(pattern(f"(?m){_CELL}").finditer(region, *row.span()))
            for row in pattern(r"(?m)^(?![-=+:| ]*+$).+").finditer(region, *table.span())
        ]
        labels = [field_named(cell[0]) for cell in rows[0]] if rows else []
        across = any(labels[1:]) or len(labels) == 1
        if across and (len(rows) == 2 or (len(rows) > 2 and "date" in labels)):
            latest = max(
                reversed(rows[1:]),
                key=lambda row: re.findall(r"\d{4}-\d\d-\d\d", "".join(cell[0] for cell in row)),
            )
            for name, cell in zip(labels, latest, strict=False):
                if name:
                    yield name, *cell.span(), False
        elif not across or (len(labels) == 2 and labels[0] is None):
            for row in rows:
                for label, cell in zip(row[::2], row[1::2], strict=False):
                    if name := field_named(label[0]):
                        yield name, *cell.span(), False
