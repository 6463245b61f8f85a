"""A Celery worker that takes jobs from the queue and runs them against GitHub."""

import logging
import shutil
import threading
import time
from collections.abc import Callable

import tasks.jobs  # noqa: F401  (declares the long jobs)
from core.errors import Refusal
from core.plan import Job
from tasks.adapters.github.client import App
from tasks.adapters.github.host import GitHubHost, Installed
from tasks.adapters.github.host import Queue as Runner
from tasks.adapters.github.repository import NothingThere
from tasks.adapters.queue import LONG, SHORT, Queue
from tasks.host import JOBS
from tasks.sync import SYNCS

SWEEP_SECONDS = 0.5
log = logging.getLogger("acis")


def run(installed: Installed, job: Job, runner: Runner) -> None:
    """One job on one repository. What will not heal is logged, and not tried again."""
    host = GitHubHost(installed, job, runner)
    try:
        (SYNCS.get(job.kind) or JOBS[job.kind])(host, job.subject)
    except NothingThere:
        log.info("Nothing to do for %s", job)
    except Refusal as refusal:
        log.warning("%s stopped: %s", job, refusal)
    finally:
        host.git.close()


class Worker:
    def __init__(
        self,
        app: App,
        installed: Installed,
        queue: Queue,
        allowed: Callable[[str], bool],
        threads: dict[str, int],
        tend_seconds: float,
    ) -> None:
        self._app, self._installed, self._queue, self._allowed = app, installed, queue, allowed
        self._threads, self._tend_seconds = threads, tend_seconds
        self._slots = {name: threading.Semaphore(count) for name, count in threads.items()}
        self._stopping = threading.Event()

    def start(self) -> None:
        celery = self._queue.celery

        @celery.task(name="acis.work")  # type: ignore[untyped-decorator]
        def work(lane: str) -> None:
            self._work(lane)

        controller = celery.WorkController(
            pool_cls="threads",
            concurrency=sum(self._threads.values()) + 1,
            queues=[name for name in (SHORT, LONG) if self._threads[name]],
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        self._tick(starting=True)
        for target in (controller.start, self._keep_time):
            threading.Thread(target=target, daemon=True).start()

    def stop(self, seconds: float) -> None:
        """Takes no more jobs, and gives the running ones that long. Others resume the rest."""
        self._stopping.set()
        deadline = time.monotonic() + seconds
        for name, count in self._threads.items():
            for _ in range(count):
                self._slots[name].acquire(timeout=max(0, deadline - time.monotonic()))

    def _work(self, lane: str) -> None:
        """Long jobs never hold every thread, and a sync never waits for one."""
        kind = lane.partition(" ")[0]
        slots = self._slots[kind]
        if self._stopping.is_set() or not slots.acquire(timeout=0 if kind == LONG else 5):
            self._queue.decline(lane)
            return
        try:
            self._queue.work(lane, self._run)
        finally:
            slots.release()

    def _run(self, job: Job) -> None:
        if job.kind == "installations":
            self._tend_everywhere()
        elif job.kind == "forget":
            shutil.rmtree(self._installed.clones / f"{job.repository}.git", ignore_errors=True)
        else:
            run(self._installed, job, self._queue)

    def _tend_everywhere(self) -> None:
        for installation in self._app.pages("/app/installations"):
            if not installation.get("suspended_at"):
                names = (found["full_name"] for found in self._app.repositories(installation["id"]))
                self._queue.submit(Job("tend", "", name) for name in names if self._allowed(name))

    def _keep_time(self) -> None:
        while not self._stopping.wait(SWEEP_SECONDS):
            self._tick()

    def _tick(self, starting: bool = False) -> None:
        """An emptied Redis has also lost `tended`, so the catch-up follows at once."""
        try:
            if self._queue.keys.add("tended", "", self._tend_seconds) or starting:
                self._queue.submit([Job("installations")])
            self._queue.sweep()
        except Exception as error:
            log.warning("The queue cannot be reached: %r", error)
