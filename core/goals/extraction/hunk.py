"""The code that a comment is on: a fragment of a diff, which seldom parses as it is."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property, lru_cache

from core.errors import Invalid
from core.facts import ReviewComment
from core.goals.extraction.draft import Draft
from core.rules.detect import detector
from core.rules.scope import language_of
from core.rules.source import Source
from core.rules.syntax import find

MAX_LINES = 40
MAX_LINE_LENGTH = 400
NEAR_LINES = 10
MAX_FOLDED_LINES = 5
MAX_COMPARED = 200  # tokens
_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`\n]*`"""
_TOKEN = rf"{_STRING}|[\w$]+|[=!<>]=+|&&|\|\||\?[?.]|::|[-=]>|:=|\S"
_NOT_CODE = rf"{_STRING}|(?:^|(?<=\s))(?://|/\*|#(?![\[\w])).*|^\s*\*(?:[ /].*|$)"
_FUNCTION = "def|fn|func|fun|function"
_DEFINITIONS = (
    rf"\b(?:{_FUNCTION}|class|struct|interface|enum|type|const|let|var|val)\s+"
    r"(?:self\.|mut\s+|\([^()]*\)\s*)?([\w$]+)",
    r"(?<![\w$.])([\w$]+)(?=(?:, \w+)?\s+:?=(?![=>~]))",
    r"^\s*([\w$]+):?=(?![=>~{])",
    r"^\s*(?:(?:public|private|protected|static|async|override)\s[^=(.]*)?\b([\w$]+)"
    r"\s*\([^()]*\)\s*(?:: [^=()]*|throws [\w, ]*)?\{\s*$",
)
_CALLS = ("call", "call_expression", "method_invocation", "invocation_expression")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Hunk:
    """`focus`, `near` and `wide` are ever looser guesses at which of `lines` are meant."""

    def __init__(self, comment: ReviewComment) -> None:
        self.path = comment.path
        self.language = language_of(comment.path)
        rows = comment.hunk.replace("\r\n", "\n").rstrip("\n").split("\n")[-2 * MAX_LINES :]
        rows = [row[:MAX_LINE_LENGTH] for row in rows if not row.startswith(("@@", "\\"))]
        other_side = "+" if comment.side == "LEFT" else "-"
        self.replaced = [row[1:] for row in rows[-NEAR_LINES:] if row.startswith(other_side)]
        rows = [row for row in rows if not row.startswith(other_side)][-MAX_LINES:]
        self.lines = [row[1:] if row[:1] in "+- " else row for row in rows]
        span = (
            max(0, comment.line - comment.start_line) if comment.line and comment.start_line else 0
        )
        every = range(len(rows))[::-1]
        changed = [at for at in every if rows[at].startswith(("+", "-"))]
        self.every = list(every)
        self.focus = list(every[: span + 1])
        near = [at for at in changed if at in every[:NEAR_LINES]]
        self.near = list(dict.fromkeys([*self.focus, *near]))
        self.wide = list(dict.fromkeys([*self.near, *every[:4], *changed]))
        # With no line given, a hunk that ends in context may go on past the commented line.
        self.meant = self.near if comment.line or changed[:1] == self.focus else self.wide

    @cached_property
    def code(self) -> list[str]:
        """`lines` without their strings and comments."""
        return [bare(line) for line in self.lines]

    @property
    def opens_a_block(self) -> bool:
        """What the comment is about may then lie past the end of the hunk."""
        return bool(self.lines) and self.code[-1].rstrip().endswith(("{", ":", "("))

    def text(self, places: Sequence[int]) -> str:
        return "\n".join(self.lines[at] for at in sorted(places))

    def replaced_by(self, code: str) -> list[int]:
        """The commented lines, or else as many of the last as are most like this code."""
        new, most = _spelling(code), code.count("\n") + MAX_FOLDED_LINES

        def likeness(places: list[int]) -> float:
            return SequenceMatcher(None, _spelling(self.text(places)), new, False).ratio()

        ranges = [self.every[:count] for count in range(1, min(most, NEAR_LINES) + 1)]
        return self.focus if self.focus[1:] else max(ranges, key=likeness)

    def finds(self, draft: Draft, places: Sequence[int]) -> str:
        """The code on those lines that the detector fires on, or nothing."""
        whole = matches(draft, self.path, "\n".join(self.lines))
        found = [text for text, lines in whole if any(at in lines for at in places)]
        if not found and draft.detection.engine == "ast-grep":
            # A fragment's broken start can spoil the parse of all that follows it.
            pieces = [self.lines[at] for at in places] + [self.text(places)]
            pieces += [f"class C {{ {it}" for it in pieces[:1] if re.search(r"\{\s*$|\).*\{", it)]
            members = [it for it in pieces[:1] if re.fullmatch(r"\s*\w+\??: .*[,;]", it)]
            pieces += [f"{'type T' if it[-1] == ';' else 'x'} = {{{it}" for it in members]
            found = [text for piece in pieces for text, _ in matches(draft, self.path, piece)]
        return found[-1] if found else ""

    @cached_property
    def calls(self) -> list[str]:
        """Those on the commented lines, since a comment may restate one and leave out the rest."""
        source = _source(self.path, self.text(self.near), "ast-grep")
        return [it.text() for it in find(source, _CALLS)][-MAX_LINES:]

    def has(self, pattern: str) -> bool:
        return any(re.search(pattern, line) for line in self.code)

    @cached_property
    def defined(self) -> set[str]:
        """This code's own names: functions, classes, variables and parameters."""
        lines = [line for line in self.code if "require(" not in line]
        heads = re.findall(rf"\b(?:{_FUNCTION})\b[^(\n]*(\(.*)", "\n".join(lines))
        parameters = re.findall(r"[(,]\s*([\w$]+)", "\n".join(heads))
        ways = (re.findall(way, line) for way in _DEFINITIONS for line in lines)
        return set(parameters).union(*ways)


def bare(line: str) -> str:
    return re.sub(_NOT_CODE, lambda found: '""' if found[0][0] in "\"'`" else "", line)


def tokens(code: str) -> list[re.Match[str]]:
    return list(re.finditer(_TOKEN, code))


def _spelling(code: str) -> list[str]:
    return re.findall(_TOKEN, code)[-MAX_COMPARED:]


def mended(fragment: str) -> str:
    """With the brackets that it lacks, and the same line numbers."""
    if re.fullmatch(r"\s*\w+=.*,\s*", fragment):  # a keyword argument, and no assignment
        fragment = f"f({fragment}"
    opening, closing = "", []
    for char in "".join(map(bare, fragment.split("\n"))):
        if char in _CLOSERS:
            closing.append(_CLOSERS[char])
        elif closing and char == closing[-1]:
            closing.pop()
        elif char in ")]}" and not closing:
            # A detector can fire on what is added, so add only what the fragment implies.
            block = "try {" if re.search(r"\} (?:catch|finally)\b", fragment) else "{"
            block = "if (x) {" if re.search(r"\}\s*else\b", fragment) else block
            call = "def f(" if re.search(r"\)(?: -> .*)?:$", fragment, re.M) else "f("
            opening = {")": call, "]": "[", "}": block}[char] + opening
    body = " pass" if not closing and fragment.rstrip().endswith(":") else ""
    return f"{opening}{fragment}{body}\n{''.join(reversed(closing))}\n"


def matches(draft: Draft, path: str, fragment: str) -> Iterator[tuple[str, range]]:
    """Each instance's text and lines, from 0. A detector that is not valid finds nothing."""
    try:
        finder = detector(draft.detection)
    except Invalid:
        return
    source = _source(path, fragment, draft.detection.engine)
    for found in finder.find(source):
        if draft.reads_comments or not source.in_comment(found.start):
            yield source.text[found.start : found.end], range(found.line - 1, found.end_line)


@lru_cache(maxsize=64)
def _source(path: str, fragment: str, engine: str) -> Source:
    """Parsed once, however many detectors are tried on it."""
    # Without it, C# takes an expression for a declaration.
    end = ";" * bool(path.endswith(".cs") and re.search(r"\w\s*\Z", fragment))
    return Source(path, mended(fragment) + end if engine == "ast-grep" else fragment + "\n")


def fires(draft: Draft, path: str, fragment: str) -> bool:
    return any(matches(draft, path, fragment))
