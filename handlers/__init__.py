"""Turns a webhook payload into the jobs that it calls for. No I/O."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from msgspec.structs import replace
from pydantic import BaseModel

from core.plan import Job
from core.requests import STATE_LABEL, mentions_a_command
from handlers import payloads

Handler = Callable[[Any], Iterator[Job]]
_HANDLERS: dict[tuple[str, str | None], Handler] = {}


class Envelope(BaseModel):
    action: str | None = None


def jobs_for(event: str, body: bytes) -> list[Job]:
    """Nothing for an event that is not ours. A malformed one raises pydantic's ValidationError."""
    handler = _HANDLERS.get((event, Envelope.model_validate_json(body).action))
    if handler is None:
        return []
    payload = handler.__annotations__["event"].model_validate_json(body)
    name = payload.repository.full_name if isinstance(payload, payloads.Event) else ""
    return [replace(job, repository=job.repository or name) for job in handler(payload)]


def on(event: str, *actions: str) -> Callable[[Handler], Handler]:
    def declare(handler: Handler) -> Handler:
        _HANDLERS.update({(event, action): handler for action in actions or [None]})
        return handler

    return declare


@on("push")
def pushed(event: payloads.Push) -> Iterator[Job]:
    branch = event.ref.removeprefix("refs/heads/")
    replaced = (event.deleted or event.forced) and "ledger" in branch
    if branch == event.repository.default_branch or replaced:
        yield Job("index")
        if event.forced:  # a pull request may now hold what was taken out
            yield Job("pulls")
    elif not (event.deleted or branch.startswith(("refs/", "acis/", "gh-readonly-queue/"))):
        yield Job("branch", branch)


@on("pull_request", "opened", "reopened", "synchronize", "closed", "assigned")
@on("pull_request", "ready_for_review", "converted_to_draft")
@on("pull_request_review", "submitted", "edited", "dismissed")
def pull_changed(event: payloads.PullEvent) -> Iterator[Job]:
    yield Job("thread", str(event.pull_request.number))


@on("pull_request", "edited")
def pull_edited(event: payloads.PullEvent) -> Iterator[Job]:
    if "base" in event.changes:
        yield from pull_changed(event)


@on("pull_request", "labeled", "unlabeled")
def labelled(event: payloads.PullEvent) -> Iterator[Job]:
    about_a_state = event.label and event.label.name.lower().startswith(STATE_LABEL)
    if about_a_state and event.sender.type != "Bot":
        yield from pull_changed(event)


@on("pull_request_review_comment", "created", "edited", "deleted")
def commented_on_code(event: payloads.PullEvent) -> Iterator[Job]:
    yield from pull_changed(event)


@on("issue_comment", "created", "edited", "deleted")
def commented(event: payloads.CommentEvent) -> Iterator[Job]:
    """Editing or deleting a command matters too: it can withdraw an approval or a waiver."""
    ours = event.sender.type == "Bot" and event.comment.body.startswith("<!-- acis:")
    before = event.changes.body.text if event.changes.body else ""
    if not ours and mentions_a_command(f"{event.comment.body}\n{before}"):
        yield Job("thread", str(event.issue.number))


@on("check_run", "rerequested")
def run_rerequested(event: payloads.CheckRunEvent) -> Iterator[Job]:
    yield Job("rerun", event.check_run.head_sha)


@on("check_suite", "rerequested")
def suite_rerequested(event: payloads.CheckSuiteEvent) -> Iterator[Job]:
    yield Job("rerun", event.check_suite.head_sha)


@on("check_suite", "completed")
def suite_completed(event: payloads.CheckSuiteEvent) -> Iterator[Job]:
    return _ci_reported(event, event.check_suite.head_branch or "")


@on("status")
def status_posted(event: payloads.StatusEvent) -> Iterator[Job]:
    return _ci_reported(event, *(branch.name for branch in event.branches))


def _ci_reported(event: payloads.Event, *branches: str) -> Iterator[Job]:
    """A goal's metric may be a check, and a fix waits as a draft for the repository's CI."""
    if event.repository.default_branch in filter(None, branches):
        yield Job("verify")
    for prefix, _, goal in (branch.partition("/") for branch in branches):
        if prefix == "acis" and goal not in ("", "ledger", "publish"):
            yield Job("advance", goal)


@on("merge_group", "checks_requested")
def merge_group(event: payloads.MergeGroupEvent) -> Iterator[Job]:
    group = event.merge_group
    if pull := re.search(r"/pr-(\d+)-[0-9a-f]+$", group.head_ref):
        yield Job("group", f"{pull[1]}:{group.base_sha}:{group.head_sha}")


@on("repository_dispatch", "acis-tend")
@on("schedule")
@on("workflow_dispatch")
def time_to_tend(event: payloads.Event) -> Iterator[Job]:
    yield Job("tend")


@on("installation", "created", "unsuspend")
@on("installation_repositories", "added", "removed")
def installed(event: payloads.InstallationEvent) -> Iterator[Job]:
    yield from (Job("tend", "", new.full_name) for new in event.repositories)
    yield from (Job("tend", "", new.full_name) for new in event.repositories_added)
    yield from (Job("forget", "", gone.full_name) for gone in event.repositories_removed)


@on("installation", "deleted")
def uninstalled(event: payloads.InstallationEvent) -> Iterator[Job]:
    yield from (Job("forget", "", gone.full_name) for gone in event.repositories)
