"""Review comments as GitHub's REST API lists them, and the rules that they keep repeating."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from core.config import Config
from core.errors import Invalid
from core.facts import ReviewComment
from core.goals.extraction.recording import Stated, listed
from core.goals.extraction.repeats import covers, identity, in_other_terms
from core.goals.extraction.shaping import shaped
from core.goals.goal import Goal
from core.goals.store import measure_goals, read_goals
from core.plan import Say
from core.requests import mentions_a_command
from core.snapshot import Snapshot
from core.text import code, say, table

ROWS_SHOWN = 30


class User(Struct, frozen=True):
    login: str = "ghost"
    type: str = "User"


class Listed(Struct, frozen=True, omit_defaults=True):
    id: int
    body: str | None
    path: str | None = None
    diff_hunk: str | None = None
    user: User | None = None
    created_at: datetime | None = None
    updated_at: datetime | None = None
    line: int | None = None
    start_line: int | None = None
    original_line: int | None = None
    original_start_line: int | None = None
    side: str | None = None
    html_url: str | None = None
    pull_request_url: str | None = None
    in_reply_to_id: int | None = None

    @property
    def pull(self) -> int | None:
        found = re.search(r"/pulls?/(\d{1,9})\b", f"{self.pull_request_url} {self.html_url}")
        return int(found[1]) if found else None

    def is_read(self, config: Config) -> bool:
        user = self.user or User()
        robot = user.type == "Bot" or user.login.endswith("[bot]")
        heeded = not robot or listed(config, f"{user.login.removesuffix('[bot]')}[bot]")
        return heeded and bool(self.path) and not mentions_a_command(self.body or "")

    def comment(self, now: datetime) -> ReviewComment:
        at, original = self.created_at or now, self.original_line is not None
        return ReviewComment(
            id=self.id,
            author=(self.user or User()).login,
            body=(self.body or "").replace("\r\n", "\n"),
            at=at.replace(tzinfo=at.tzinfo or UTC),
            url=self.html_url or "",
            path=self.path or "",
            hunk=self.diff_hunk or "",
            line=self.original_line if original else self.line,
            start_line=self.original_start_line if original else self.start_line,
            side=(self.side or "RIGHT").upper(),
        )


def listed_in(name: str, content: bytes) -> list[Listed]:
    """An array of comments, or one after another as `gh api --paginate` prints them."""
    try:
        text = content.decode(json.detect_encoding(content))
        comments = msgspec.convert(list(_objects(text)), list[Listed], strict=False)
    except (ValueError, RecursionError) as error:
        raise Invalid(say("extraction.bad_comments", path=name, cause=error)) from None
    return list({comment.id: comment for comment in comments}.values())


def without_answers(listed: Sequence[Listed]) -> list[Listed]:
    """A list does not name a pull request's author, so only a thread's opener is heard in it."""
    openers = {(it.id, it.user) for it in listed if it.user}
    return [it for it in listed if not it.in_reply_to_id or (it.in_reply_to_id, it.user) in openers]


def as_goals(snapshot: Snapshot, stated: Iterable[Stated], as_stored: bool = False) -> list[Goal]:
    """One for each comment, uncounted. `as_stored`, a repeated rule takes no new number."""
    serials, goals = defaultdict[int | None, dict[object, int]](dict), []
    for one in stated:
        taken, rule = (
            serials[one.pull],
            (identity(one.draft.detection), one.draft.detection.language),
        )
        serial = taken.setdefault(rule if as_stored else len(taken), len(taken) + 1)
        goals.append(shaped(one.draft, one.comment, one.pull, serial, snapshot.now))
    return goals


def ranking(snapshot: Snapshot, stated: Sequence[Stated], read: int, since: datetime) -> Say:
    """Each rule once: first those raised on the most pull requests, then by the most people."""
    groups: dict[object, list[Goal]] = {}
    for goal in as_goals(snapshot, stated, as_stored=True):
        what = goal.detection
        groups.setdefault((identity(what), what.language, what.file_types), []).append(goal)
    ranked = sorted(groups.values(), key=_reach, reverse=True)
    # The widest scope speaks for the rule, and then a comment that gives the rewrite.
    firsts = [min(said, key=lambda it: (_limits(it), it.complexity.tier)) for said in ranked]
    known = read_goals(snapshot).by_id.values()
    paths = {
        it.comment.id: it.comment.path for it in stated if isinstance(it.comment, ReviewComment)
    }
    rows = []
    for said, goal, found in zip(ranked, firsts, measure_goals(snapshot, firsts), strict=True):
        same = next((it for it in known if covers(it, goal)), None)
        path = paths.get(int(goal.source.comment_id or 0), "")
        same = same or in_other_terms(snapshot, known, goal, found, path)
        row: dict[str, Any] = {"id": (same or goal).id, "count": found.count}
        row |= dict(zip(("pull_requests", "people", "comments"), _reach(said), strict=True))
        row |= {"status": same and same.status, "urls": [it.source.url for it in said]}
        row |= {"error": found.error.plain} if found.error else {}
        rows.append(row | {"goal": replace(goal, id=row["id"])})
    cells = [
        (
            code(row["id"]),
            row["pull_requests"],
            row["people"],
            "no such files" if row["count"] is None else row["count"],
            row["status"] or "",
            " ".join(row["goal"].source.original_comment.split())[:70],
        )
        for row in rows[:ROWS_SHOWN]
    ]
    shown = table(cells, "Rule", "Pull requests", "People", "Today", "Status", "Said")
    fresh = next((row["goal"] for row in rows if not row["status"]), None)
    values = {"read": read, "since": since.date(), "rules": len(rows), "shown": len(cells)}
    return Say(say("extraction.mined", table=shown, fresh=fresh, **values), rows)


def _limits(goal: Goal) -> tuple[bool, bool, bool]:
    where = goal.detection
    return bool(where.search_paths), goal.target.allowed_exceptions.in_tests, bool(where.exclusions)


def _reach(said: list[Goal]) -> tuple[int, int, int]:
    pulls, people = {it.source.pr_number for it in said}, {it.source.reviewer for it in said}
    return len(pulls), len(people), len(said)


def _objects(text: str) -> Iterator[object]:
    decoder, start = json.JSONDecoder(), re.compile(r"\S")
    found = start.search(text)
    if not found:
        raise ValueError("it is empty")
    while found:
        value, end = decoder.raw_decode(text, found.start())
        for page in value if isinstance(value, list) else [value]:
            yield from page if isinstance(page, list) else [page]
        found = start.search(text, end)
