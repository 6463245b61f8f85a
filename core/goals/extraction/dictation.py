"""A pattern that someone typed without naming its engine. Only its spelling says how it is read."""

import re

from msgspec.structs import replace

from core.rules.fragments import is_balanced
from core.rules.measure import measure
from core.rules.rule import Detection, Origin, Rule
from core.snapshot import Snapshot

RECEIVER = "$OBJECT"
_REGEX_SIGNS = r"\\|\.[*+]|^\^|\$$|\[\^|\w\|\w|\(\?"
_PHP_NAME = r"\\(?=[A-Z][a-z])|\$(?=_[A-Z]{3}|GLOBALS)"
# A call, an operation or an import. As text, each could be the tail of a longer one.
_WHOLE = r"\w[\w.:]*!?\(.*\)|[\w.]+ [-+*/%<>=!&|?]+ \S+|import [\w.]+"
_NO_CODE = r"[\w.:]/|^\d+\.\d+\.|^!important|^<\w+>"  # a path, an address, CSS or HTML
_ABOUT_COMMENTS = (
    r"^(?:\\s\*|\^)*(?://|/\*|#(?![\[!]|include|define|if|pragma))|\bts-(?:ignore|expect|nocheck)"
    r"|eslint-|rubocop:|pylint:|@deprecated|type: ignore|istanbul ignore"
    r"|(?:(?<![\w.])|\\b)(?:TODO|FIXME|XXX|HACK|noqa|nolint|NOLINT|nosec)(?!\(\))"
)


def as_meant(pattern: str, language: str | None) -> Detection:
    signs = re.sub(_PHP_NAME, "", pattern) if language in ("php", None) else pattern
    if re.search(_REGEX_SIGNS, signs) and "$$$" not in pattern:
        return Detection(pattern, "regex", language)
    if re.search(r"\$[$A-Z_]", signs) or re.fullmatch(_WHOLE, pattern) or not is_balanced(pattern):
        return Detection(RECEIVER * pattern.startswith(".") + pattern, "ast-grep", language)
    anywhere = is_about_comments(pattern) or re.search(_NO_CODE, pattern)
    return replace(_as_text(pattern, language), only_code=not anywhere)


def is_about_comments(pattern: str) -> bool:
    return bool(re.search(_ABOUT_COMMENTS, pattern))


def mentions(snapshot: Snapshot, pattern: str, meant: Detection) -> int:
    """How often its first words stand in its scope as mere text, so that a zero is no surprise."""
    start = re.split(r"\$[$A-Z]", pattern)[0]
    if len(start.strip()) < 3 or (meant.pattern == pattern and meant.engine == "regex"):
        return 0
    text = replace(_as_text(start, meant.language), search_paths=meant.search_paths)
    return measure([Rule("", text, Origin("", ""))], snapshot.main, snapshot.config)[0].count or 0


def _as_text(pattern: str, language: str | None) -> Detection:
    """Whole words, however they are spaced where the pattern has a space or an `=`."""
    escaped = re.sub(r"[][.^$*+?(){}|\\]", r"\\\g<0>", " ".join(pattern.split()))
    spaced = re.sub(r"(?<=\w) (?=\w)", r"\\s+", escaped)
    spaced = re.sub(r" |(?<=\w)(?==\w)|(?<=\w=)(?=\w)", r"\\s*", spaced)
    bounded = re.sub(r"^(?=\w)|(?<=\w)$", r"\\b", spaced, flags=re.ASCII)
    return Detection(bounded, "regex", language, pattern_description=pattern)
