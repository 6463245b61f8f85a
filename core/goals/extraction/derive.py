"""Reading one comment without a model. Silence is the usual answer."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from core.facts import ReviewComment
from core.goals.extraction import edits, homes, idioms
from core.goals.extraction.draft import Draft, words
from core.goals.extraction.hunk import fires, matches
from core.goals.extraction.names import displaced, named
from core.goals.extraction.remark import Remark
from core.goals.extraction.wording import Ask, Force, asks, just_here, states_a_rule

MAX_ASKS = 8
MAX_EXAMPLE = 300


@lru_cache(maxsize=1024)
def derive(comment: ReviewComment, insisting: bool = False) -> Draft | None:
    """`insisting`: a person has said that it is a rule, however it is worded."""
    remark = Remark(comment, insisting)
    return next(filter(None, (proven(remark, draft) for draft in _drafts(remark))), None)


def proven(remark: Remark, draft: Draft) -> Draft | None:
    """The draft, if it fires on the commented code and not on the corrected code."""
    hunk, comments = remark.hunk, draft.reads_comments
    if hunk.language:
        language = "typescript" if hunk.language == "tsx" else hunk.language
        detection = replace(draft.detection, language=language)
    else:
        file = hunk.path.rpartition("/")[2]
        kind = f"*.{file.rpartition('.')[2]}" if "." in file else file
        detection = replace(draft.detection, file_types=(kind,))
    # A hunk can stop short of an idiom that the comment quotes, or show the code only as removed.
    quoted = remark.spans if hunk.opens_a_block and draft.catalogued else []
    beyond = [*quoted, *(hunk.replaced if states_a_rule(remark) else ())]
    found = hunk.finds(detection, hunk.wide, comments) or next(
        (text for code in beyond for text, _ in matches(detection, hunk.path, code, comments)), ""
    )
    if not found or fires(detection, hunk.path, remark.suggestion or "", comments):
        return None
    shown = replace(detection, example=detection.example or found.strip())
    fit = len(found) <= MAX_EXAMPLE and fires(shown, hunk.path, found, comments)
    rewrite, said = draft.rewrite or "", "\n".join([remark.prose, *remark.blocks])
    imports = (
        draft.imports
        or homes.from_the_comment(rewrite, said, hunk.language)
        or homes.from_the_language(rewrite, found, hunk.language)
    )
    return replace(draft, detection=shown if fit else detection, imports=imports)


def _drafts(remark: Remark) -> Iterator[Draft]:
    """The most exact reading first."""
    hunk = remark.hunk
    asked = list(dict.fromkeys(asks(remark)))[:MAX_ASKS]
    yield from idioms.by_their_fix(remark, asked)
    keywords = [ask for ask in asked if ask.old in words("keywords")]
    for ask in (ask for ask in asked if ask.old and ask not in keywords):
        yield from _named(remark, ask)
        yield from edits.quoted(hunk, ask)
    yield from idioms.by_their_successor(remark)
    yield from edits.suggested(remark, asked)
    # The catalogue comes before keywords, since it can tell one from the same word in a string.
    yield from idioms.by_their_name(remark, asked)
    yield from idioms.by_what_is_named(remark, asked)
    for ask in keywords:
        yield from named(hunk, ask)
    if not any(ask.old in remark.spans for ask in asked):
        instead = bool(re.search(r"(?i)\binstead(?! of)", remark.english))
        for ask in (ask for ask in asked if ask.new in remark.spans):
            if whole := displaced(hunk, ask, instead):
                yield from _named(remark, whole)
    yield from edits.respelt(remark)
    if remark.insisting:
        for span in remark.spans[:MAX_ASKS]:
            yield from named(hunk, Ask(span, "", Force.RULE))


def _named(remark: Remark, ask: Ask) -> list[Draft]:
    if idioms.usual_successor(ask, remark.hunk.language) and not just_here(remark):
        ask = replace(ask, force=Force.RULE)
    drafts = list(named(remark.hunk, ask))
    if not drafts or idioms.narrower(remark, ask, drafts[0]):
        return []
    if not idioms.takes_the_same_arguments(ask, remark.hunk.language):
        return [replace(draft, rewrite=None) for draft in drafts]
    return drafts
