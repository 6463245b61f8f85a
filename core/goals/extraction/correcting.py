"""A `/goal` that repeats a known pattern corrects that goal."""

from typing import Any

from msgspec.structs import replace

from core.facts import Comment
from core.goals.extraction.draft import Draft
from core.goals.extraction.recording import Recorded, Stated, record
from core.goals.extraction.repeats import identity
from core.goals.goal import Goal
from core.goals.store import read_goals
from core.snapshot import Snapshot


def new_or_meant(snapshot: Snapshot, actor: str, draft: Draft, comment: Comment) -> Recorded:
    """The same pattern for other folders is another goal."""
    known, new = read_goals(snapshot), draft.detection
    passed_over, paths = [], new.search_paths
    for goal in known.by_id.values():
        old, theirs = goal.detection, _may_rescope(snapshot, actor, goal)
        if paths not in ((), old.search_paths):
            # Neither dropping a rule nor rewriting it in one folder speaks for the other.
            apart = goal.status == "dismissed" or (draft.dictated and not theirs)
            passed_over += [goal.id] * apart
        meant = theirs and {*paths} & {*old.search_paths} if paths else _is_at_home(snapshot, goal)
        alike = (identity(old), old.language) == (identity(new), new.language)
        if meant and alike and goal.status != "dismissed" and not known.merged(goal):
            where = {"search_paths": old.search_paths, "exclusions": old.exclusions}
            draft = replace(draft, detection=replace(new, **where))
    pull = snapshot.thread.number if snapshot.thread else None
    return record(snapshot, Stated(draft, comment, pull), passed_over, exact=True)


def corrected(snapshot: Snapshot, actor: str, goal: Goal, given: dict[str, Any]) -> Goal:
    """What a person states wins over what was guessed."""
    source = replace(goal.source, **{key: given[key] for key in ("lens", "severity") if given[key]})
    fix, found = goal.remediation, goal.detection
    if given["rewrite"] is not None and given["rewrite"] != fix.rewrite:
        fix = replace(fix, rewrite=given["rewrite"], replacement="", imports_required=())
    fix = replace(fix, imports_required=given["imports"] or fix.imports_required)
    if given["paths"] and _may_rescope(snapshot, actor, goal):
        found = replace(found, search_paths=given["paths"], exclusions=())
    return replace(goal, source=source, detection=found, remediation=fix)


def _may_rescope(snapshot: Snapshot, actor: str, goal: Goal) -> bool:
    """Someone else who wants the rule in one folder does not want it lifted from the rest."""
    return _is_at_home(snapshot, goal) or actor == goal.source.reviewer


def _is_at_home(snapshot: Snapshot, goal: Goal) -> bool:
    thread, pull = snapshot.thread, snapshot.pull
    return not thread or thread.number == goal.source.pr_number or bool(pull and pull.ours)
