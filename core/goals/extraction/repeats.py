"""Whether a comment states a rule that is a goal already."""

import re
from collections.abc import Iterable
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from core.errors import Invalid
from core.goals.extraction.draft import Draft
from core.goals.extraction.hunk import matches
from core.goals.goal import Goal
from core.goals.store import read_goals
from core.rules.measure import Measurement, measure
from core.rules.rule import Detection, Instance, Origin, Rule
from core.rules.scope import Scope, is_within
from core.snapshot import Snapshot


def covers(known: Goal, new: Goal) -> bool:
    """It has the same detector, and looks wherever the new one would."""
    old, fresh = known.detection, new.detection
    if not old.rule and fresh.pattern and fresh.only_says_where:  # only in loops, say
        fresh = replace(fresh, rule={})
    return (
        identity(old) == identity(fresh)
        and old.language in (None, fresh.language)
        and _looks_there(old, fresh)
        and (old.file_types == fresh.file_types or not fresh.file_types)
    )


def in_other_terms(
    snapshot: Snapshot, known: Iterable[Goal], new: Goal, found: Measurement, path: str
) -> Goal | None:
    """One that people wrote or refined in their own way, and that finds the code at `path` too."""
    goals, fresh = read_goals(snapshot), new.detection
    for goal in known:
        old, reviewed = goal.detection, goal.id in goals.main.goals
        one_idiom = old.pattern_description == fresh.pattern_description != ""  # since changed
        in_folders = not any(it.startswith("**/") for it in old.search_paths)
        reaches = _looks_there(old, fresh) or (reviewed and in_folders and not fresh.search_paths)
        if not ((reviewed or one_idiom) and reaches):
            continue
        rule = Rule(goal.id, old, Origin("", ""))
        with suppress(Invalid):
            scope = Scope(rule)
            if path not in scope or not _finds_the_same(old, fresh, path):
                continue
            if one_idiom or _name(goal) == _name(new):
                return goal
            wanted = [it for it in found.instances if it.path in scope]
            spelt = f"{goal.id} {old.pattern}".lower()
            about_it = all(word in spelt for word in _name(new).split("-"))
            if _counts_all(snapshot, rule, wanted) if wanted else about_it:
                return goal
    return None


def _name(goal: Goal) -> str:
    return re.sub(r"^(pr\d+-)?g\d+-", "", goal.id.lower())


def identity(detection: Detection) -> bytes:
    """The same however its variables are named."""
    pattern = detection.pattern
    if detection.engine == "ast-grep":
        names = list(dict.fromkeys(re.findall(r"(?<=\$)[A-Z]\w*", pattern)))
        pattern = re.sub(r"(?<=\$)[A-Z]\w*", lambda it: str(names.index(it[0])), pattern)
    parts = detection.engine, pattern, detection.rule, detection.constraints
    return msgspec.json.encode(parts, order="sorted")


def _looks_there(old: Detection, fresh: Detection) -> bool:
    kinds = [it for it in old.search_paths if it.startswith("**/")]
    within = (any(is_within(path, kind) for kind in kinds) for path in fresh.search_paths)
    return old.search_paths in ((), fresh.search_paths) or (
        bool(fresh.search_paths) and all(within)
    )


def _finds_the_same(old: Detection, fresh: Detection, path: str) -> bool:
    """In the new one's example. A call that is only an argument there is something else."""
    ours, theirs = (
        [text for text, _ in matches(Draft("", it), path, fresh.example or "")]
        for it in (fresh, old)
    )
    pairs = (sorted([a, b], key=len) for a in ours for b in theirs)
    return any(long.startswith(short) or long.endswith(short) for short, long in pairs)


def _counts_all(snapshot: Snapshot, rule: Rule, wanted: list[Instance]) -> bool:
    [counted] = measure([rule], snapshot.main, snapshot.config, {it.path for it in wanted})
    lines = {
        (it.path, n)
        for it in (*counted.instances, *counted.ignored)
        for n in (it.line, it.end_line)
    }
    return all({(it.path, it.line), (it.path, it.end_line)} & lines for it in wanted)
