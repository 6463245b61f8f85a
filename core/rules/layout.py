"""A regex that was written for one line, made to find the same code as a formatter lays it out."""

import re

from core.rules.literals import TOKEN

# Each is one group, so that a `?` after the sign still applies to all of it.
_LOOSER = {
    r"\(": r"(?:\(\s*?)",
    "[(,]": r"(?:[(,]\s*?)",
    r"\)": r"(?:(?:,?\s+)?\))",
    "[,)]": r"(?:,|\s*\))",
    ",": r"(?:,(?:\n[ \t]*)??)",
    r"\[": r"(?:\[ *?)",
    r"\]": r"(?: *\])",
    r"\{": r"(?:\{ *?)",
    r"\}": r"(?: *\})",
}


def spans_lines(pattern: str) -> bool:
    """As in grep, a match stays on one line, unless the pattern itself speaks of line ends."""
    return bool(re.search(r"\n|(?<!\\)\\n|\(\?[a-zA-Z]*s", pattern))


def has_brackets(pattern: str) -> bool:
    return not _LOOSER.keys().isdisjoint(_tokens(pattern))


def in_any_layout(pattern: str) -> str:
    """Brackets may be padded, and a line may break inside round ones or after a comma."""
    tokens = _tokens(pattern)
    own = tokens if spans_lines(pattern) else map(_on_its_line, tokens)
    return "".join(
        r"(?:\s+)" if (before, token) == (",", " ") else _LOOSER.get(token, token)
        for before, token in zip(["", *tokens], own, strict=False)
    )


def _tokens(pattern: str) -> list[str]:
    def escaped(found: re.Match[str]) -> str:
        return found[0] if found[1] is None else re.escape(found[1]).replace(r"\ ", " ")

    return TOKEN.findall(re.sub(r"(?s)\\Q(.*?)(?:\\E|\Z)|\\.", escaped, pattern))


def _on_its_line(token: str) -> str:
    if token.startswith("[^"):
        return re.sub(r"^\[\^[]-]?", r"\g<0>\\n", token)
    if token.startswith("["):
        return token.replace(r"\s", r" \t")
    return {r"\s": r"[^\S\n]", r"\W": r"[^\w\n]", r"\D": r"[^\d\n]"}.get(token, token)
