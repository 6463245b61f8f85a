"""Every kind of job, and running them one after another without a queue."""

from collections import deque

import tasks.batches
import tasks.discovery
import tasks.goals
import tasks.remediation  # noqa: F401  (they declare their jobs)
from core.plan import Job
from tasks.host import JOBS, Host

__all__ = ["JOBS", "run_inline"]


def run_inline(host: Host, waiting: deque[Job]) -> None:
    """Jobs that only make sense on GitHub, such as syncing a thread, are not among JOBS."""
    while waiting:
        job = waiting.popleft()
        if job.kind in JOBS:
            JOBS[job.kind](host, job.subject)
