"""A draft, made into a goal: its name, scope, lens, severity and tier."""

import re
from datetime import datetime
from posixpath import dirname
from typing import Any, NamedTuple

from msgspec.structs import replace

from core.facts import Comment, ReviewComment
from core.goals.extraction.catalogue import TEST_PATHS
from core.goals.extraction.draft import Draft
from core.goals.extraction.remark import Remark
from core.goals.extraction.vocabulary import cue, data
from core.goals.goal import Complexity, Goal, Metadata, Remediation, Source, Target
from core.rules.rule import Exceptions
from core.rules.scope import is_test

MAX_QUOTED = 1000


class _Where(NamedTuple):
    paths: tuple[str, ...] = ()
    spared: tuple[str, ...] = ()
    spares_tests: bool = False


def shaped(draft: Draft, comment: Comment, pull: int | None, serial: int, now: datetime) -> Goal:
    said = comment.body[:MAX_QUOTED]
    paths, spared, spares_tests = (
        _scope(comment) if isinstance(comment, ReviewComment) else _Where()
    )
    paths, spared = draft.detection.search_paths or paths, draft.detection.exclusions + spared
    lens = draft.lens or _first("lenses", f"{said} {draft.name}")
    lens = lens or ("testing" if paths == TEST_PATHS else "maintainability")
    usual: Any = "high" if lens in ("security", "privacy") else "medium"
    severity = _first("severities", said) or draft.severity or usual
    tier = 1 if draft.rewrite is not None else 3 if lens == "architecture" else 2
    name = "-".join(
        re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", draft.name).lower())
    )
    return Goal(
        id=f"{prefix(pull)}{serial}-{name[:40].strip('-') or 'pattern'}",
        source=Source(comment.author, comment.id or None, pull, lens, severity, said, comment.url),
        detection=replace(draft.detection, search_paths=paths, exclusions=spared),
        target=Target(
            allowed_exceptions=Exceptions(spares_tests, spares_tests, not draft.reads_comments)
        ),
        complexity=Complexity(
            tier, data("words")["tiers"][tier - 1], requires_user_approval=tier > 1
        ),
        remediation=Remediation(
            "replace" if tier == 1 else "refactor", draft.replacement, draft.rewrite, draft.imports
        ),
        metadata=Metadata(now, now, tags=(lens, *["model-written"] * bool(draft.by))),
    )


def prefix(pull: int | None) -> str:
    return f"PR{pull}-G" if pull else "G"


def _scope(comment: ReviewComment) -> _Where:
    """Where the comment says that its rule holds, or does not."""
    path, prose = comment.path, Remark(comment).prose
    if cue("everywhere").search(comment.body[:MAX_QUOTED]):
        return _Where()
    spares_tests = bool(cue("outside_tests").search(comment.body[:MAX_QUOTED])) and not is_test(
        path
    )
    places = (it.strip("./") for it in cue("outside_a_place").findall(prose))
    spared = tuple(it for place in places if place not in path for it in _called(place))
    if spares_tests or spared:
        return _Where((), () if spares_tests else spared, spares_tests)
    if cue("in_tests").search(prose) and is_test(path):
        return _Where(TEST_PATHS)
    if near := cue("hereabouts").search(prose):
        return _Where((path if near[1].lower() == "file" else dirname(path) or ".",))
    for place in [*cue("in_a_place").findall(prose), *cue("of_a_place").findall(prose)]:
        name = re.escape(place.strip("./"))
        if found := re.match(rf"(?i)((?:.*?/)?({name}s?))(/|(?<=s)\.\w+$)", path):
            kind = found[2].endswith("s") and "/" not in found[2]  # each app has its `views`
            end = "" if found[3] == "/" else found[3]
            return _Where((f"**/{found[2]}{end}" if kind else found[1],))
    return _Where()


def _called(place: str) -> tuple[str, ...]:
    """A path as it is written, or any folder or file with a name such as `migrations`."""
    if "/" in place:
        return (f"**/{place}",)
    return (place, f"{place}.*") if re.fullmatch(r"[a-z_]+[^s]s", place) else ()


def _first(table: str, text: str) -> Any:
    cues = data("words")[table].items()
    return next((word for word, signs in cues if re.search(rf"(?i)\b(?:{signs})", text)), None)
