"""`/goal` and `extract`."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, get_args

import click
import msgspec
from msgspec import Struct
from msgspec.structs import replace

from core.commands import LocalOption, Request, command
from core.errors import Invalid, Refusal
from core.facts import Comment, ReviewComment
from core.goals.extraction import asking, correcting, homes
from core.goals.extraction.derive import derive, proven
from core.goals.extraction.dictation import RECEIVER, as_meant, is_about_comments, mentions
from core.goals.extraction.draft import Draft
from core.goals.extraction.recording import comment_ids, read_thread
from core.goals.extraction.remark import Remark
from core.goals.goal import Baseline, Goal, Lens, Severity
from core.goals.store import measure_goals, read_goals, save_goal
from core.goals.work import passed_on
from core.ledger import HEADER
from core.plan import Job, Plan, Say
from core.rules.detect import detector
from core.rules.files import moment
from core.rules.rule import Detection
from core.rules.scope import grammars, language_of, places
from core.snapshot import Snapshot
from core.text import Text, say

_UNITS = {"d": 1, "w": 7, "m": 30, "y": 365}


class Wanted(Struct, frozen=True):
    """The subject of an `extract-here` job."""

    pull: int | None
    comments: str | None
    since: datetime | None
    repo: str | None
    dry_run: bool


def _choice(name: str, words: Sequence[str]) -> click.Option:
    kind = click.Choice(words, case_sensitive=False)
    return click.Option([f"--{name}"], type=kind, metavar=name.upper(), help=f"{', '.join(words)}.")


@command(
    "goal",
    click.Argument(["words"], nargs=-1, metavar="[THE RULE, IN WORDS]"),
    click.Option(["--pattern"], metavar="PATTERN", help="What to count, as code or a regex."),
    click.Option(["--rewrite"], metavar="CODE", help="What each instance becomes."),
    click.Option(["--import", "imports"], multiple=True, metavar="LINE", help="For the rewrite."),
    click.Option(["--in", "paths"], multiple=True, metavar="PATH", help="Count only here."),
    click.Option(["--language"], metavar="LANGUAGE", help="By default, the commented file's."),
    click.Option(["--name"], metavar="NAME", help="The end of the goal's ID."),
    _choice("engine", ("ast-grep", "regex")),
    _choice("lens", get_args(Lens)),
    _choice("severity", get_args(Severity)),
    half="goals",
    bare=True,
    attested=True,
)
def goal(snapshot: Snapshot, request: Request, words: Sequence[str], **given: Any) -> Plan:
    """Make a goal of this review thread, or of a pattern. Words alone need a review thread.

    For example: /goal --pattern `Math.random()` --rewrite `secureRandom()` --language ts
    """
    said = _what_was_said(snapshot, request, " ".join(words))
    known = read_goals(snapshot).by_id.values()
    made = next((it for it in known for one in said if str(one.id) in comment_ids(it)), None)
    plan, local = Plan(), snapshot.facts.local
    if not made or words or any(given.values()):
        stated = _outright(said[0], given) if given["pattern"] else None
        method = stated and stated.detection.pattern.startswith(f"{RECEIVER}.")
        if method and (given["rewrite"] or "").startswith("."):
            given["rewrite"] = RECEIVER + given["rewrite"]
        draft, comment = (stated, said[0]) if stated else _read(said, local)
        done = correcting.new_or_meant(snapshot, request.actor, _adjusted(draft, given), comment)
        made, plan = done.goal, done.plan
    if made.status == "dismissed":
        raise Refusal(say("extraction.was_dismissed", goal=made))
    was, made = made, correcting.corrected(snapshot, request.actor, made, given)
    found = measure_goals(snapshot.after(plan), [made])[0]
    # The commented file may be the first of its language, and not merged yet.
    if found.error and (given["paths"] or not isinstance(said[0], ReviewComment)):
        raise Invalid(found.error)
    merged, path = read_goals(snapshot).merged(made), read_goals(snapshot).path(made)
    # In a checkout that has no ledger branch, the goal's own file is what gets written.
    if merged and made != was and snapshot.ledger.tree.read(HEADER):
        raise Refusal(say("extraction.is_merged", goal=made, path=path))
    if made.detection != was.detection:
        progress = replace(made.progress, current_count=found.count)
        made = replace(made, baseline=Baseline(found.count, request.at), progress=progress)
    renewed, behind = passed_on(snapshot, made) if made != was else (None, [])
    made = made.taken_up(request.actor)
    paths = places(made.detection)
    where = {"local": local, "merged": merged, "path": path, "paths": paths}
    idle = given["pattern"] and found.count == 0
    seen = mentions(snapshot, given["pattern"], made.detection) if idle else 0
    text = say("extraction.made", goal=made, count=found.count, behind=behind, seen=seen, **where)
    return Plan(plan, save_goal(snapshot.after(plan), made), renewed, Say(text, made))


@command(
    "extract",
    click.Argument(["pull"], required=False, metavar="[PR]"),
    LocalOption(
        ["--comments"],
        type=click.Path(exists=True, dir_okay=False, allow_dash=True),
        help="Read GitHub's JSON array of review comments from this file.",
    ),
    LocalOption(
        ["--since"], metavar="DATE", help="Rank the rules stated since 2030-01-31, or 90d."
    ),
    LocalOption(["--repo"], metavar="OWNER/NAME", help="By default, the `origin` remote."),
    LocalOption(["--dry-run"], is_flag=True, help="Show the goals, and store nothing."),
    half="goals",
)
def extract(
    snapshot: Snapshot, request: Request, pull: str | None, since: str | None, **local: Any
) -> Plan:
    """Make goals of a pull request's review comments, or rank the rules in a team's history."""
    number = None if pull is None else _number(pull)
    if snapshot.facts.local:
        if not (number or since or local["comments"]) or (number and since):
            raise Invalid(say("extraction.which_comments"))
        if snapshot.ledger.tree.read(HEADER) and not (since or local["dry_run"]):
            raise Refusal(say("extraction.kept_by_the_app"))
        wanted = Wanted(number, since=_moment(since, snapshot.now) if since else None, **local)
        return Plan(Job("extract-here", msgspec.json.encode(wanted).decode()))
    thread = snapshot.facts.thread(number) if number else snapshot.thread
    if not (thread and thread.pull):
        raise Refusal(say("extraction.no_pull", number=number))
    there = replace(snapshot, thread=thread)
    read = read_thread(there, history=True)
    later = asking.ask_about_history(there.after(read))
    known = read_goals(there.after(read)).by_id.values()
    goals = [goal for goal in known if goal.raised_on(thread.number)]
    text = listing(goals, len(thread.pull.review_comments), asking=bool(later.all(Job)))
    return Plan(read, later, Say(text), Job("thread", str(thread.number)) if read else None)


def listing(goals: Sequence[Goal], read: int, asking: bool = False, dry_run: bool = False) -> Text:
    return say("extraction.extracted", goals=goals, read=read, asking=asking, dry_run=dry_run)


def _what_was_said(snapshot: Snapshot, request: Request, words: str) -> list[Comment]:
    """The command's own words if it has any, and then its review thread from the top."""
    own = request.comment or Comment(id=0, author=request.actor, body=words, at=request.at)
    own = replace(own, body=re.sub(r"(?im)^ {0,3}/(?:acis +)?goal\b| --\w.*", "", own.body).strip())
    thread: list[Comment] = [
        comment
        for comment in (snapshot.pull.review_comments if snapshot.pull else ())
        if (comment.reply_to or comment.id) == request.reply_to
        and not comment.ours
        and comment.at < own.at
    ]
    return [own, *thread] if own.body or not thread else thread


def _read(said: list[Comment], local: bool) -> tuple[Draft, Comment]:
    for comment in said:
        if isinstance(comment, ReviewComment) and (draft := derive(comment, insisting=True)):
            return draft, comment
    raise Refusal(
        say("extraction.needs_pattern", on_code=isinstance(said[0], ReviewComment), local=local)
    )


def _outright(comment: Comment, given: dict[str, Any]) -> Draft:
    pattern = given["pattern"]
    on_code = language_of(comment.path) if isinstance(comment, ReviewComment) else None
    language = grammars(given["language"])[0] if given["language"] else on_code
    engine = given["engine"]
    detection = Detection(pattern, engine, language) if engine else as_meant(pattern, language)
    detector(detection)
    name = re.sub(r"\$+[A-Z]\w*|\\[a-z]|\\[A-Z](?![a-z])", " ", pattern)
    draft = Draft(name, detection, reads_comments=is_about_comments(pattern))
    if isinstance(comment, ReviewComment) and language == on_code:
        if not (shown := proven(Remark(comment), draft)):
            raise Invalid(say("extraction.misses", pattern=pattern, engine=detection.engine))
        draft = shown
    return draft


def _adjusted(draft: Draft, given: dict[str, Any]) -> Draft:
    found = replace(draft.detection, search_paths=given["paths"])
    if (rewrite := given["rewrite"]) is not None:
        unknown = set(re.findall(r"\$+[A-Z]\w*", rewrite)) - set(
            re.findall(r"\$+[A-Z]\w*", found.pattern)
        )
        if unknown and found.engine == "ast-grep":
            raise Invalid(say("extraction.unknown_variable", name=min(unknown), found=found))
        imports = homes.from_the_language(rewrite, found.pattern, found.language)
        draft = replace(draft, rewrite=rewrite, imports=imports, replacement="", dictated=True)
    imports = given["imports"] or draft.imports
    name, lens = given["name"] or draft.name, given["lens"] or draft.lens
    return replace(draft, name=name, lens=lens, detection=found, imports=imports)


def _number(word: str) -> int:
    if found := re.fullmatch(r"(?i)(?:#|PR)?([1-9]\d{0,8})", word):
        return int(found[1])
    raise Invalid(say("extraction.no_pull", number=word))


def _moment(written: str, now: datetime) -> datetime:
    text = written.strip()
    try:
        if ago := re.fullmatch(r"(?i)(\d{1,4}) ?(d|w|m|y)(?:ay|eek|onth|ear)?s?(?: ago)?", text):
            text = str(now.date() - timedelta(int(ago[1]) * _UNITS[ago[2].lower()]))
        return moment(text)
    except (ValueError, OverflowError):
        raise Invalid(say("extraction.bad_date", written=written)) from None
