"""Keeping what a comment states: as a new goal, or as an old one raised again."""

import re
from collections.abc import Iterator

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from core.facts import Access, Comment, ReviewComment
from core.goals.extraction.derive import derive
from core.goals.extraction.draft import Draft
from core.goals.extraction.shaping import shaped
from core.goals.goal import Baseline, Goal, Raised
from core.goals.store import measure_goals, read_goals, save_goal
from core.plan import Plan
from core.requests import commands_in
from core.rules.rule import Detection
from core.snapshot import Snapshot


class Recorded(Struct, frozen=True):
    goal: Goal
    plan: Plan
    new: bool = False


def observe(snapshot: Snapshot) -> Plan:
    began = snapshot.header.began
    recent = [comment for comment in unread(snapshot) if comment.at >= began]
    number = snapshot.thread.number if snapshot.thread else None
    stated = [(it, draft) for it in recent if (draft := derive(it)) and heeded(snapshot, it)]
    return Plan(*(done.plan for done in record_all(snapshot, stated, number)))


def unread(snapshot: Snapshot) -> list[ReviewComment]:
    """The pull request's comments on code that no goal has come from, oldest first."""
    comments = snapshot.pull.review_comments if snapshot.pull else ()
    if not comments:
        return []
    goals = read_goals(snapshot).by_id.values()
    read = {str(it.comment_id) for goal in goals for it in (goal.source, *goal.source.raised_again)}
    return [it for it in comments if not (it.ours or str(it.id) in read or commands_in(it))]


def heeded(snapshot: Snapshot, comment: Comment) -> bool:
    """It may cost a request, so it is asked last."""
    bots = {login.lower().removesuffix("[bot]") for login in snapshot.config.goals.review_bots}
    if comment.author.endswith("[bot]"):
        return comment.author.lower().removesuffix("[bot]") in bots
    return comment.author.lower() in bots or snapshot.facts.access(comment.author) >= Access.WRITE


def record_all(
    snapshot: Snapshot, stated: list[tuple[ReviewComment, Draft]], pull: int | None
) -> Iterator[Recorded]:
    for comment, draft in stated:
        yield (done := record(snapshot, comment, draft, pull))
        snapshot = snapshot.after(done.plan)


def record(snapshot: Snapshot, comment: Comment, draft: Draft, pull: int | None) -> Recorded:
    known = read_goals(snapshot)
    taken = re.findall(
        rf"(?im)(?:^|/)PR{pull or 0}-G(\d+)", "\n".join([*known.by_id, *known.broken])
    )
    goal = shaped(draft, comment, pull, max(map(int, taken), default=0) + 1, snapshot.now)
    if same := next((it for it in known.by_id.values() if covers(it, goal)), None):
        again = _raised_again(same, comment, pull, goal)
        return Recorded(again, Plan(save_goal(snapshot, again) if again != same else None))
    count = measure_goals(snapshot, [goal])[0].count
    goal = replace(goal, baseline=Baseline(count, None if count is None else snapshot.now))
    action = f"Read from a review comment{f' by the model {draft.by}' * bool(draft.by)}"
    goal = goal.noted(snapshot.now, f"comment-{comment.id}", "MEASURE", action, count=count)
    return Recorded(goal, Plan(save_goal(snapshot, goal)), new=True)


def covers(known: Goal, new: Goal) -> bool:
    """It has the same detector, and looks wherever the new one would."""
    old, fresh = known.detection, new.detection
    return (
        identity(old) == identity(fresh)
        and old.language in (None, fresh.language)
        and old.search_paths in ((), fresh.search_paths)
        and (old.file_types == fresh.file_types or not fresh.file_types)
    )


def identity(detection: Detection) -> bytes:
    """The same however its variables are named."""
    pattern, names = detection.pattern, dict[str, int]()
    if detection.engine == "ast-grep":
        pattern = re.sub(
            r"(?<=\$)[A-Z]\w*", lambda it: str(names.setdefault(it[0], len(names))), pattern
        )
    parts = detection.engine, pattern, detection.rule, detection.constraints
    return msgspec.json.encode(parts, order="sorted")


def _raised_again(goal: Goal, comment: Comment, pull: int | None, fresh: Goal) -> Goal:
    source = goal.source
    earlier = {str(it.comment_id) for it in (source, *source.raised_again)}
    if goal.status == "dismissed" or str(comment.id) in earlier:
        return goal
    again = (*source.raised_again, Raised(comment.id, pull, comment.author, comment.url))
    goal = replace(goal, source=replace(source, raised_again=again))
    # The second reviewer may give the replacement that the first did not.
    wanting = not goal.remediation.replacement and goal.remediation.rewrite is None
    if (
        wanting
        and fresh.remediation.replacement
        and goal.detection.pattern == fresh.detection.pattern
    ):
        return replace(goal, remediation=fresh.remediation, complexity=fresh.complexity)
    return goal
