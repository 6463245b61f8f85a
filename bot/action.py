"""`acis handle`: the jobs for one event of GitHub Actions, one after another, with no server."""

import json
import logging
import os
import tempfile
import time
from collections import Counter, deque
from collections.abc import Iterable
from pathlib import Path

import click

from bot.equipment import equipment
from core.errors import Refusal, Unavailable
from core.plan import Job
from handlers import jobs_for
from tasks.adapters.github.client import WorkflowToken
from tasks.adapters.github.host import Installed
from tasks.sync import run

NEEDED = ("TOKEN", "EVENT_NAME", "EVENT_PATH", "REPOSITORY", "API_URL", "SERVER_URL")
ATTEMPTS = 4
MAX_WAIT_SECONDS = 120
log = logging.getLogger("acis")


class InlineQueue:
    def __init__(self) -> None:
        self.waiting: deque[Job] = deque()
        self.unfinished: set[Job] = set()

    def submit(self, jobs: Iterable[Job], *, later: bool = False) -> None:
        self.waiting.extend(job for job in jobs if not later and job not in self.waiting)

    def withdraw(self, jobs: Iterable[Job]) -> None:
        """None was kept for later."""

    def behind(self, repository: str) -> bool:
        return bool(self.unfinished)


def handle_event() -> int:
    """The exit status. What a failed run leaves undone, the next one on that subject does."""
    given = {name: os.environ.get(f"GITHUB_{name}", "") for name in NEEDED}
    if missing := [f"GITHUB_{name}" for name in NEEDED if not given[name]]:
        raise click.UsageError(f"This runs in GitHub Actions, and needs {', '.join(missing)}.")
    del os.environ["GITHUB_TOKEN"]  # no process that a job starts has any use for it
    logging.basicConfig(format="%(levelname)s %(message)s")
    log.setLevel(logging.INFO)
    queue = InlineQueue()
    try:
        # The payload of a scheduled run need not name the repository.
        payload = {"repository": {"full_name": given["REPOSITORY"]}}
        payload |= json.loads(Path(given["EVENT_PATH"]).read_bytes())
        event = given["EVENT_NAME"].removesuffix("_target")
        queue.submit(jobs_for(event, json.dumps(payload).encode()))
    except (OSError, ValueError, TypeError) as error:
        raise click.UsageError(f"GITHUB_EVENT_PATH holds no event: {error}") from None
    with tempfile.TemporaryDirectory(prefix="acis-") as clones:
        account = WorkflowToken(given["API_URL"], given["TOKEN"])
        return _drain(Installed(account, given["SERVER_URL"], Path(clones), equipment()), queue)


def _drain(installed: Installed, queue: InlineQueue) -> int:
    status, faults = 0, Counter[Job]()
    while queue.waiting:
        job = queue.waiting.popleft()
        log.info("%s %s", job.kind, job.subject)
        try:
            run(installed, job, queue)
        except Refusal as refusal:
            log.error("%s", refusal)
            status = max(status, 1)
        except Exception as fault:
            passing = isinstance(fault, Unavailable)
            log.warning("%s", fault, exc_info=not passing)
            faults[job] += 1
            wait = max(getattr(fault, "wait", 0), 2.0 ** (faults[job] - 2))
            if passing and faults[job] < ATTEMPTS and wait <= MAX_WAIT_SECONDS:
                time.sleep(wait)
                queue.waiting.appendleft(job)
            else:
                queue.unfinished.add(job)
                status = 2
    return status
