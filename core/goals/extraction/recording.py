"""Keeping what a comment states: as a new goal, or as an old one raised again."""

import re
from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from core.config import Config
from core.facts import Access, Comment, ReviewComment
from core.goals.extraction.derive import derive
from core.goals.extraction.draft import Draft
from core.goals.extraction.homes import from_the_repository
from core.goals.extraction.repeats import covers, in_other_terms
from core.goals.extraction.shaping import prefix, shaped
from core.goals.extraction.vetting import suits
from core.goals.goal import Baseline, Goal, Raised
from core.goals.store import measure_goals, read_goals, save_goal
from core.goals.work import passed_on
from core.plan import Plan
from core.requests import commands_in
from core.rules.scope import excluded, is_test
from core.snapshot import Snapshot
from core.text import say


class Stated(Struct, frozen=True):
    """A rule, and where it was said."""

    draft: Draft
    comment: Comment
    pull: int | None


class Recorded(Struct, frozen=True):
    goal: Goal
    plan: Plan


def unread(snapshot: Snapshot, history: bool = False) -> list[ReviewComment]:
    """The pull request's comments on code that no goal has come from, oldest first."""
    if not (snapshot.thread and snapshot.pull and snapshot.pull.review_comments):
        return []
    read = {id for goal in read_goals(snapshot).by_id.values() for id in comment_ids(goal)}
    began = snapshot.header.began
    comments = (it for it in snapshot.pull.review_comments if history or it.at >= began)
    fresh = (it for it in comments if not (it.ours or str(it.id) in read or commands_in(it)))
    # In a reply, the pull request's author explains the code or reports a fix.
    return [it for it in fresh if not (it.reply_to and it.author == snapshot.thread.author)]


def read_thread(snapshot: Snapshot, history: bool = False) -> Plan:
    stated = [
        Stated(draft, comment, snapshot.thread.number if snapshot.thread else None)
        for comment in unread(snapshot, history)
        if (draft := derive(comment)) and heeded(snapshot, comment)
    ]
    return Plan(*(done.plan for done in record_all(snapshot, stated)))


def heeded(snapshot: Snapshot, comment: Comment) -> bool:
    """It may cost a request, so it is asked last."""
    if comment.author.endswith("[bot]") or listed(snapshot.config, comment.author):
        return listed(snapshot.config, comment.author)
    return snapshot.facts.access(comment.author) >= Access.WRITE


def listed(config: Config, login: str) -> bool:
    """A name without `[bot]` means the App, and never the person who has that login too."""
    return login.lower() in {
        f"{bot.lower().removesuffix('[bot]')}[bot]" for bot in config.goals.review_bots
    }


def comment_ids(goal: Goal) -> set[str]:
    return {str(goal.source.comment_id), *(str(it.comment_id) for it in goal.source.raised_again)}


def record_all(snapshot: Snapshot, stated: Iterable[Stated]) -> Iterator[Recorded]:
    for one in stated:
        yield (done := record(snapshot, one))
        snapshot = snapshot.after(done.plan)


def record(
    snapshot: Snapshot, stated: Stated, passed_over: Collection[str] = (), exact: bool = False
) -> Recorded:
    """`exact`: a person asked for this very detector, however like another it is."""
    known, comment = read_goals(snapshot), stated.comment
    names = "\n".join([*known.by_id, *known.broken])
    taken = re.findall(rf"(?im)(?:^|/){prefix(stated.pull)}(\d+)", names)
    serial = max(map(int, taken), default=0) + 1
    draft = _with_imports(snapshot, stated.draft)
    goal = shaped(draft, comment, stated.pull, serial, snapshot.now)
    found = measure_goals(snapshot, [goal])[0]
    paths = (instance.path for instance in found.instances)
    if draft.rewrite and not draft.dictated and not suits(draft, paths, snapshot.main):
        draft = replace(draft, rewrite=None, imports=())
        goal = shaped(draft, comment, stated.pull, serial, snapshot.now)
    others = [it for it in known.by_id.values() if it.id not in passed_over]
    path = comment.path if isinstance(comment, ReviewComment) else ""
    others = [it for it in others if not (path and _spares(it, path))]  # that is another rule
    others.sort(key=lambda it: it.status == "dismissed")
    same = next((it for it in others if covers(it, goal)), None)
    if path and not (same or exact):
        same = in_other_terms(snapshot, others, goal, found, path)
    if same:
        again = _raised_again(same, goal)
        better = again.remediation != same.remediation and not known.merged(same)
        renewed = passed_on(snapshot, again)[0] if better and same.metadata.taken_up_by else None
        return Recorded(again, Plan(save_goal(snapshot, again) if again != same else None, renewed))
    count = found.count
    goal = replace(goal, baseline=Baseline(count, None if count is None else snapshot.now))
    action = say("extraction.history", by=comment.author, model=stated.draft.by).plain
    cause = f"comment-{comment.id}" if comment.id else "cli"
    goal = goal.noted(snapshot.now, cause, "MEASURE", action, count=count)
    return Recorded(goal, Plan(save_goal(snapshot, goal)))


def _with_imports(snapshot: Snapshot, draft: Draft) -> Draft:
    if draft.imports or not draft.rewrite:
        return draft
    old, language = draft.detection.example or draft.detection.pattern, draft.detection.language
    return replace(draft, imports=from_the_repository(draft.rewrite, old, language, snapshot.main))


def _raised_again(goal: Goal, fresh: Goal) -> Goal:
    said = fresh.source
    if goal.status == "dismissed":
        return goal
    if said.comment_id and str(said.comment_id) not in comment_ids(goal):
        again = Raised(said.comment_id, said.pr_number, said.reviewer, said.url)
        source = replace(goal.source, raised_again=(*goal.source.raised_again, again))
        goal = replace(goal, source=source)
    # The second comment may give the rewrite that the first did not.
    supplies = goal.remediation.rewrite is None and fresh.remediation.rewrite is not None
    if supplies and _reach(goal) == _reach(fresh):
        return replace(goal, remediation=fresh.remediation, complexity=fresh.complexity)
    return goal


def _reach(goal: Goal) -> object:
    """What suits the tests or one folder need not suit the rest."""
    found = goal.detection
    return found.pattern, found.rule, found.search_paths, goal.target.allowed_exceptions.in_tests


def _spares(goal: Goal, path: str) -> bool:
    as_a_test = goal.target.allowed_exceptions.in_tests and is_test(path)
    return as_a_test or excluded(path, goal.detection.exclusions)
