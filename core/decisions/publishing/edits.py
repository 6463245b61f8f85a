"""Edits to a record that change the fields concerned, in its own style, and no other byte."""

import posixpath
import re
from bisect import bisect_left
from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping
from urllib.parse import quote

from core.config import Config
from core.decisions.reading.dates import DATE
from core.decisions.reading.digest import THEN, Edit, bot_field, digest_of, spliced
from core.decisions.reading.document import Document
from core.decisions.reading.places import linked_path
from core.decisions.reading.relations import links_in
from core.decisions.reading.saying import Mark
from core.decisions.reading.statuses import Status, prevailing, statuses_of
from core.decisions.reading.words import blanked, folded, pattern, status_words, word_for
from core.decisions.record import Record, State
from core.errors import Refusal
from core.text import say

_STORY = r"(?i)\0|^[*_ ]+by \w|\b(?:awaiting|pending|waiting)\b"


def edited(content: bytes, edits: Iterable[Edit]) -> bytes:
    """Applies edits that were made for a Document's text, keeping the file's BOM and line ends."""
    raw = content.decode("utf-8-sig")
    returns = [found.start() - n for n, found in enumerate(re.finditer("\r\n", raw))]
    newline = "\r\n" if 2 * len(returns) > raw.count("\n") else "\n"
    shifted = (
        (
            start + bisect_left(returns, start),
            end + bisect_left(returns, end),
            new.replace("\n", newline),
        )
        for start, end, new in edits
    )
    return (BOM_UTF8 if content.startswith(BOM_UTF8) else b"") + spliced(raw, shifted).encode()


def with_status(
    path: str,
    content: bytes,
    state: State,
    config: Config,
    *,
    word: str | None = None,
    successor: Record | None = None,
) -> bytes:
    """The record in another state. Without `word`, that is said in the language of its status."""
    document = Document(path, content)
    statuses = statuses_of(document, config)
    stated = [each for each in statuses if each.state] or statuses[:1]

    def rewrite(status: Status, mark: Mark) -> Edit:
        new = _spelt(state, mark.word, word)
        new += _by(document, status, new, successor) if state is State.SUPERSEDED else ""
        gap = " " if document.text[mark.start - 1 : mark.end] == ":" else ""
        return mark.start, mark.end, gap + new

    def follow(status: Status, mark: Mark) -> Edit:
        """A date, a signer or a remark belongs to the old status, which then stays."""
        start, end, new = rewrite(status, mark)
        at = _end_of_its_story(document, status, mark)
        undone = any(it.state is state for it in status.marks if it < mark)
        if at and mark.state not in (None, state):
            start, end, new = at, at, THEN + new
        elif undone and document.text.endswith(THEN, 0, start):
            start, new = start - len(THEN), ""
        return start, end, new

    added = word or word_for(state, "en")
    attempts = (
        [follow(each, each.mark) for each in stated if each.mark],
        [rewrite(each, each.mark) for each in stated if each.mark],
        [rewrite(each, mark) for each in stated for mark in each.marks],
        [_added(document, f'status = "{added}"\n' if _toml(document) else f"status: {added}\n")],
    )
    digest = digest_of(document, "", statuses, [])
    for edits in attempts:
        result = Document(path, new := edited(content, edits))
        now = statuses_of(result, config)
        read = prevailing(now)
        if read and read.state is state and digest_of(result, "", now, []) == digest:
            return new
    raise Refusal(say("records.status_not_written", path=path, state=state))


def with_fields(path: str, content: bytes, fields: Mapping[str, object]) -> bytes:
    """Sets the bot's front-matter fields. One that the team uses for something else is left."""
    document = Document(path, content)
    if not document.front and document.syntax != "markdown":
        return content
    edits, added = [], ""
    head = document.text[: document.body]
    for name, value in fields.items():
        lines = "" if value is None else _lines(name, value, _toml(document))
        if span := bot_field(document, name):
            edits.append((*span, lines))
        elif not re.search(rf"""(?m)^["']?{name}["']?\s*+[:=]|^\[{name}\]""", head):
            added += lines
    return edited(content, [*edits, *([_added(document, added)] if added else [])])


def with_links_following(path: str, content: bytes, moves: Mapping[str, str]) -> bytes:
    """Its relative links lead to the same files once it, or they, have moved."""
    document, new_path = Document(path, content), moves.get(path, path)
    edits = []
    for start, end, target in links_in(document):
        written, target = document.text[start:end], moves.get(target, target)
        if linked_path(new_path, written) != target:
            link = f"/{quote(target)}" if written.startswith("/") else link_to(target, new_path)
            edits.append((start, end, link + re.sub(r"^[^#?]*", "", written)))
    return edited(content, edits)


def link_to(target: str, source: str) -> str:
    relative = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{source}"))
    return re.sub(r"[\s()<>\[\]#?%|`:]", lambda char: quote(char[0]), relative)


def _end_of_its_story(document: Document, status: Status, mark: Mark) -> int | None:
    """None if the status word stands by itself, or starts more than a few words on one line."""
    text, field = document.prose, status.field
    rest = re.split(
        r"\n(?![a-z(])|(?<!\b[A-Z])\.\s", blanked(text[mark.end : field.end][:200], DATE, "\0")
    )[0]
    rest = rest.rstrip().removesuffix(".")
    if field.plain or re.search(r"\.[*_]|[;\n]|.{100}|\([^)]*$", rest):
        return None
    *_, above, lead = f"\n{text[: mark.start]}".split("\n")
    dated = pattern(DATE).search
    own_lead = text[field.start : mark.start].rpartition("\n")[2]
    in_a_log = dated(own_lead) or ("|" in lead and dated(lead) and dated(above))
    told = re.search(_STORY, rest) or (
        (in_a_log or "[x]" in lead.lower()) and not lead.endswith(THEN)
    )
    return mark.end + len(rest) if told else None


def _spelt(state: State, old: str, word: str | None) -> str:
    language = status_words().get(folded(old), (None, "en"))[1]
    new = word or word_for(state, language)
    if old.isupper() and len(old) > 3:
        return new.upper()
    if old.islower():
        return new.lower()
    return state.value if folded(new) == folded(state) else new[0].upper() + new[1:]


def _by(document: Document, status: Status, word: str, successor: Record | None) -> str:
    language = status_words().get(folded(word), (None, "en"))[1]
    by = {"en": "by", "de": "durch", "fr": "par", "es": "por", "pt": "por"}.get(language)
    if not (by and successor and re.fullmatch(r"[\w.-]+", successor.id)):
        return ""
    name = f"ADR-{successor.id}" if successor.id.isdecimal() else successor.id
    if status.field.plain or document.syntax != "markdown":
        in_front = status.field.start < document.body or not status.field.plain
        return f" {by} {name}" if in_front and re.fullmatch(r"[A-Z-]+\d+", name) else ""
    return f" {by} [{name}]({link_to(successor.path, document.path)})"


def _toml(document: Document) -> bool:
    return bool(document.front and document.front.toml)


def _lines(name: str, value: object, toml: bool) -> str:
    if not isinstance(value, Mapping):
        return f"{name} = {value}\n" if toml else f"{name}: {value}\n"
    if toml:
        return f"{name} = {{ {', '.join(f'{key} = {each}' for key, each in value.items())} }}\n"
    return f"{name}:\n" + "".join(f"  {key}: {each}\n" for key, each in value.items())


def _added(document: Document, lines: str) -> Edit:
    """New lines of front matter. In TOML they go first, since the last belong to a table."""
    if front := document.front:
        at = front.start if front.toml else front.end
        return at, at, lines
    return 0, 0, f"---\n{lines}---\n" if document.syntax == "markdown" else f":{lines}\n"
