"""Making checks, labels and comments what a plan says, by changing only the difference."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

from core.errors import Refusal
from core.facts import ReviewComment, Thread
from core.outbox import key_of, marked
from core.plan import AskReview, Check, Finding, Job, Labels, Notify, OpenIssue, Section
from core.text import say
from core.tree import content_id
from tasks.adapters.github.repository import Remote

MAX_BODY_BYTES = 65_000
ANNOTATIONS_PER_REQUEST = 50
MAX_ANNOTATIONS = 200
SUMMARY = "summary"
log = logging.getLogger("acis")


def ensure_check(
    remote: Remote, check: Check, commit: str, job: Job, branch: str, again: bool = False
) -> None:
    """A run's `external_id` holds digests of what it says, then who to ask for it again."""
    ranked = sorted((f for f in check.findings if f.path), key=lambda f: "fwn".index(f.level[0]))
    annotations = [_annotation(finding) for finding in ranked[:MAX_ANNOTATIONS]]
    summary = str(check.summary) or check.title.plain
    if len(ranked) > len(annotations):
        summary += f"\n\n{say('engine.more_findings', shown=len(annotations), total=len(ranked))}"
    output = {"title": check.title.plain[:255], "summary": fitted(summary)}
    marks, words = _digest(annotations), _digest([check.verdict, output])
    origin = f"{job.kind} {job.subject} {branch}"
    body: dict[str, Any] = {"external_id": f"{marks} {words} {origin}", "output": output}
    pending = check.verdict == "pending"
    body |= (
        {"status": "in_progress"}
        if pending
        else {"status": "completed", "conclusion": check.verdict}
    )

    runs = [r for r in remote.check_runs(commit) if remote.is_ours(r) and r["name"] == check.name]
    last = runs[-1] if runs else None
    if last and last["external_id"] == body["external_id"] and not again:
        return
    # Annotations can only be added, and a finished run cannot be made to wait again.
    if last and last["status"] != "completed":
        posted = last["external_id"] or ""
        if posted.startswith(marks) and posted.rpartition(" ")[2] == branch:
            remote.call("PATCH", f"/check-runs/{last['id']}", body)
            return
        # Left running, it would keep its suite from ever finishing.
        superseded = {"conclusion": "cancelled", "external_id": f"- - {posted.split(' ', 2)[-1]}"}
        remote.call("PATCH", f"/check-runs/{last['id']}", superseded)
    step = ANNOTATIONS_PER_REQUEST
    first, *later = [annotations[i : i + step] for i in range(0, len(annotations) or 1, step)]
    unfinished = {"external_id": f"- - {origin}"} if later else {}
    new = {"name": check.name, "head_sha": commit, "output": output | {"annotations": first}}
    run = remote.call("POST", "/check-runs", body | new | unfinished)
    for batch in later:
        finished = {"external_id": body["external_id"]} if batch is later[-1] else {}
        more = {"output": output | {"annotations": batch}}
        remote.call("PATCH", f"/check-runs/{run['id']}", more | finished)


def job_of(run: dict[str, Any]) -> Job:
    return Job(*run["external_id"].split(" ")[2:4])


def ensure_labels(remote: Remote, thread: Thread, labels: Labels) -> None:
    present = {
        name.lower(): name for name in thread.labels if name.lower().startswith(labels.prefix)
    }
    with tolerated():
        if missing := sorted(labels.names - present.keys()):
            remote.call("POST", f"/issues/{thread.number}/labels", {"labels": missing})
    for name in sorted(present.keys() - labels.names):
        with tolerated():
            remote.call("DELETE", f"/issues/{thread.number}/labels/{quote(present[name], safe='')}")


def ask_review(remote: Remote, thread: Thread, asked: AskReview) -> None:
    names = sorted(name.lstrip("@") for name in asked.reviewers - {thread.author})
    people = [name for name in names if "/" not in name and not name.endswith("[bot]")]
    teams = [name.partition("/")[2] for name in names if "/" in name]
    if thread.pull and (people or teams):
        with tolerated():
            wanted = {"reviewers": people, "team_reviewers": teams}
            remote.call("POST", f"/pulls/{thread.number}/requested_reviewers", wanted)


def ensure_summary(remote: Remote, thread: Thread, section: Section) -> None:
    comment = next((c for c in thread.comments if key_of(c) == SUMMARY), None)
    text = str(section.text)
    body = fitted(marked(SUMMARY, text))
    with tolerated():
        if comment and not text:
            remote.call("DELETE", f"/issues/comments/{comment.id}")
        elif comment and comment.body != body:
            remote.call("PATCH", f"/issues/comments/{comment.id}", {"body": body})
        elif text and not comment:
            remote.call("POST", f"/issues/{thread.number}/comments", {"body": body})


def post(remote: Remote, thread: Thread, notify: Notify) -> None:
    """A comment whose place in the code is gone goes to the conversation."""
    body = {"body": fitted(marked(notify.key, notify.text))}
    on_code = f"/pulls/{thread.number}/comments"
    with tolerated():
        if notify.reply_to:
            remote.call("POST", f"{on_code}/{notify.reply_to}/replies", body)
            return
        if notify.at and thread.pull:
            path, first, last = notify.at
            place = {"commit_id": thread.pull.head, "path": path, "line": last, "side": "RIGHT"}
            span = {"start_line": first, "start_side": "RIGHT"} if first < last else {}
            remote.call("POST", on_code, body | place | span)
            return
    with tolerated():
        remote.call("POST", f"/issues/{thread.number}/comments", body)


def remove_repeats(remote: Remote, thread: Thread) -> None:
    """Two workers can both post if the leases are lost, as when Redis is emptied."""
    seen = set()
    for comment in thread.every_comment:
        if (key := key_of(comment)) and key in seen and not comment.edited:
            with tolerated():
                kind = "pulls" if isinstance(comment, ReviewComment) else "issues"
                remote.call("DELETE", f"/{kind}/comments/{comment.id}")
        seen.add(key)


def ensure_issue(remote: Remote, issue: OpenIssue) -> None:
    marker = marked(issue.key, "")
    with tolerated():
        ours = remote.client.pages(f"/repos/{remote.name}/issues", creator=remote.bot, state="all")
        if not any((opened["body"] or "").startswith(marker) for opened in ours):
            body = fitted(marked(issue.key, issue.body))
            remote.call("POST", "/issues", {"title": issue.title[:256], "body": body})


def fitted(markdown: str) -> str:
    """Within GitHub's limit, which is in bytes. It is cut between lines, so that no half of an
    escape or a code span is left."""
    encoded = markdown.encode(errors="replace")
    if len(encoded) <= MAX_BODY_BYTES:
        return encoded.decode()
    kept = encoded[: MAX_BODY_BYTES - 100].decode(errors="ignore").rpartition("\n")[0]
    open_fence = len(re.findall(r"(?m)^```", kept)) % 2
    return f"{kept}\n{'```' * open_fence}\n\n{say('engine.cut_short')}"


@contextmanager
def tolerated() -> Iterator[None]:
    """A locked thread or a deleted label is no reason to leave the rest undone."""
    try:
        yield
    except Refusal as refusal:
        log.warning("%s", refusal)


def _annotation(finding: Finding) -> dict[str, Any]:
    return {
        "path": finding.path.encode(errors="replace").decode(),
        "start_line": finding.line,
        "end_line": finding.line,
        "annotation_level": finding.level,
        "title": finding.rule[:255],
        "message": finding.message[:15_000],
    }


def _digest(value: object) -> str:
    return content_id(ascii(value).encode())[:12]
