"""The other records that a record names: in its fields, in its status, and by linking to them."""

import re
from collections.abc import Iterator
from typing import cast, get_args

from core.decisions.reading.dates import DATE
from core.decisions.reading.digest import THEN
from core.decisions.reading.document import Document
from core.decisions.reading.places import linked_path, place_of
from core.decisions.reading.saying import BY
from core.decisions.reading.statuses import Status
from core.decisions.reading.syntax import EXTENSIONS, SYNTAXES
from core.decisions.reading.words import blanked, field_named, folded, pattern
from core.decisions.record import Kind, Relation, State

KINDS = get_args(Kind)
_WHOLE_LINK = r"\[[^\[\]\n]{0,300}+\]\([^()\n]{0,500}+\)|https?://\S++|~~[^~]{1,300}+~~"
_ID = (
    r"(?<![\w/.-])(?:(?i:adr)[-_ ]?#?\d{1,6}[a-z]?|(?:[A-Z][A-Z0-9]{1,12}-){1,2}\d{1,6})(?![^\W_])"
)
_FILE = r"(?<![\w/.-])(?:\./)?([\w-]{1,200}+)\.[a-z]{2,8}\b"
_VERB = r"(?im)(?:^|[.;,(—])[-*_>\s]{0,9}([^\W\d_]{4,14})(?: ([^\W\d_]{1,5})\b)?"
_END = r"\n\n|\n[-*A-Z]|;"
_NOBODY = r"(?i)[\W_]*+(none|nothing|n/a|not?|tbd)\b"
_ZERO = r"(?i)[\W_]*+(adr\W?)?0+\b"  # The first record succeeds none, so this is a placeholder.
_PARTLY = r"(?i)\bpart(?:ial|ly|s? of)|\bin part\b|\bsections?\b|§|\bonly\b|\bthe [^()]{1,80}\("
# In these, NUL stands for a record's name.
_POINT = r"(?:[DR]\d++\b|(?i:decision|point|item|clause|step|phase|rule|option)s? #?\w?\d)"
_LIMITED = (
    r"(?:for(?! (?:the )?(?:reasons?|good|being|all\b))|regarding|concerning|where|insofar|as to"
    r"|with (?:respect|regard)|in (?![A-Z\d ]|pull|full|its entirety|their|whole|favou?r))\b"
)
_A_PART = (
    rf"\0(?:['’]s|,? \(?{_POINT}|(?: \([^()]*+\))?,? {_LIMITED})"
    r"|\A[^\0]*?\b(?!all\b|whole|decisions?\b|records?\b)\w++ (?:of|in|from) \0"
    r"|\b(?:(?<!none of which )remains? (?:in (?:force|effect)|valid|unchanged)"
    r"|still (?:holds?|stands?|appl[iy])|[Tt]he rest\b|except\b(?![^()]*\))|(?<=\()except\b)"
)


def links_in(document: Document) -> Iterator[tuple[int, int, str]]:
    """Where each relative link's target is written, and the path that it leads to."""
    text = document.prose
    for link in pattern(SYNTAXES[document.syntax].link).finditer(text):
        start, end = link.span(link.lastindex or 0)
        if path := linked_path(document.path, text[start:end]):
            in_code = text[max(0, start - 500) : start].rpartition("\n")[2].count("`") % 2
            if not in_code or document.syntax == "rst":
                yield start, end, path


def relations_of(
    document: Document,
    statuses: list[Status],
    links: list[tuple[int, int, str]],
    folders: tuple[str, ...],
) -> tuple[Relation, ...]:
    spans = [(field.name, field.start, document.value(field)) for field in document.named(*KINDS)]
    spans = [*spans[:100], *(span for each in statuses for span in _in_status(document, each))]
    to_records = [(start, path) for start, _, path in links if _may_be_record(path, folders)]
    if not (spans or to_records):
        return ()
    found: dict[tuple[str, str], int] = {}
    for kind, start, value in spans:
        if kind.startswith("supersede"):
            if re.match(_NOBODY, value) or (kind == "superseded_by" and re.match(_ZERO, value)):
                continue
            if re.search(_PARTLY, blanked(value, _WHOLE_LINK)):
                kind = "amends" if kind == "supersedes" else "amended_by"
        linked = [(at, path) for at, path in to_records if start <= at < start + len(value)]
        targets = sorted([*linked, *((start + at, id) for at, id in _named(value, kind))])
        for at, target in targets:
            # What is said in brackets, or after the first sentence, is only a mention.
            before = blanked(value, _WHOLE_LINK)[: at - start] if at > targets[0][0] else ""
            aside = before.count("(") > before.count(")") or re.search(r"[.;—]\s|\n\n", before)
            partly = kind == "supersedes" and _names_a_part(value, at - start)
            found.setdefault(("related" if aside else "amends" if partly else kind, target), at)
    typed = {target for _, target in found}
    found |= {("related", path): at for at, path in reversed(to_records) if path not in typed}
    relations, line, counted = [], 1, 0
    for (kind, target), at in sorted(found.items(), key=lambda item: item[1]):
        line, counted = line + document.text.count("\n", counted, at), at
        relations.append(Relation(cast(Kind, kind), target, line))
    return tuple(relations)


def only_names(value: str) -> bool:
    """Whether it names records, perhaps with a date, and says nothing else."""
    names = rf"{_WHOLE_LINK}|{_ID}|{_FILE}|\b(?:and|on)\b"
    return not folded(blanked(blanked(value, names), DATE))


def _names_a_part(value: str, at: int) -> bool:
    """Of the list item that has this offset."""
    item = (
        re.split(r"\n *[-*] ", value[:at])[-1][-300:] + re.split(r"\n *[-*] ", value[at:])[0][:600]
    )
    text = re.sub(rf"{_WHOLE_LINK}|{_ID}|\d[\w-]*+\.md", "\0", re.sub(r"[*_]{2}|`", "", item))
    return bool(pattern(_A_PART).search(blanked(text, DATE)))


def _may_be_record(path: str, folders: tuple[str, ...]) -> bool:
    place = place_of(path, folders)
    return bool(place and (place.number or place.day))


def _named(value: str, kind: str) -> Iterator[tuple[int, str]]:
    """IDs and file names outside links. A bare number counts only among other bare numbers."""
    text = blanked(value, _WHOLE_LINK)
    if re.fullmatch(r"""[-\s,\[\]"'\d]*+""", text) and not re.search(r"\d-\d", text):
        yield from ((found.start(), found[0]) for found in re.finditer(r"\d+", text))
        return
    for found in pattern(_FILE).finditer(text) if kind != "related" else ():
        if found[0].endswith(EXTENSIONS) and re.search(r"\d", found[1]):
            yield found.start(), found[1]
            text = text.replace(found[0], " " * len(found[0]))
    yield from ((found.start(), found[0]) for found in pattern(_ID).finditer(text))


def _in_status(document: Document, status: Status) -> Iterator[tuple[str, int, str]]:
    """`Superseded by 7` and `Accepted. Amends 3`, as adr-tools and people write them."""
    if status.state is State.SUPERSEDED and status.mark:
        start = document.text.index(status.mark.word, status.mark.start) + len(status.mark.word)
        rest = blanked(document.prose[start : status.field.end][:600], rf"(?i)^[ *_]*+{BY}\b:?")
        yield "superseded_by", start, pattern(_END).split(rest, 1)[0]
    value = blanked(document.value(status.field), r"~~[^~]{1,300}+~~")
    if status.mark and document.text.endswith(THEN, 0, status.start):  # no part of the entry before
        start, end = (at - status.field.start for at in (status.mark.start, status.mark.end))
        value = value[:start] + ";" * (end - start) + value[end:]
    for verb in pattern(_VERB).finditer(value):
        group = 2 if verb[2] and field_named(f"{verb[1]} {verb[2]}") else 1
        kind = field_named(value[verb.start(1) : verb.end(group)]) or ""
        is_the_status = status.mark and verb[1] == status.mark.word
        if kind in KINDS and kind != "superseded_by" and not is_the_status:
            rest = pattern(rf"{_END}|\.\s(?![^\[\]]*+\])").split(value[verb.end(group) :], 1)[0]
            yield kind, status.field.start + verb.end(group), rest
