"""A Celery worker that takes jobs from the queue and runs them against GitHub."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from core.errors import Refusal
from core.plan import Job
from tasks.adapters.github.client import App, Rejected
from tasks.adapters.github.clone import evict
from tasks.adapters.github.host import Installed
from tasks.adapters.queue import LONG, Queue
from tasks.sync import run

SWEEP_SECONDS = 0.5
EVICT_SECONDS = 60
log = logging.getLogger("acis")


class Limits(NamedTuple):
    threads: dict[str, int]  # for each queue
    tend_seconds: float
    clone_bytes: float
    allowed: Callable[[str], bool]


class Worker:
    def __init__(self, app: App, installed: Installed, queue: Queue, limits: Limits) -> None:
        self._app, self._installed, self._queue, self._limits = app, installed, queue, limits
        self._slots = {name: threading.Semaphore(count) for name, count in limits.threads.items()}
        self._stopping = threading.Event()
        self._evicted = 0.0

    def start(self) -> None:
        celery, keys = self._queue.celery, self._queue.keys

        def work(lane: str) -> None:
            self._work(lane)

        def canary(key: str) -> None:
            keys.add(key, "heard", 60)

        celery.task(work, name="acis.work")
        celery.task(canary, name="acis.canary")
        controller = celery.WorkController(
            pool_cls="threads",
            concurrency=sum(self._limits.threads.values()) + 1,
            queues=[name for name, count in self._limits.threads.items() if count],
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
        for name, count in self._limits.threads.items():
            for _ in range(count):
                self._slots[name].acquire(timeout=max(0, deadline - time.monotonic()))

    def _work(self, lane: str) -> None:
        """Long jobs never hold every thread, so a sync never waits for one."""
        kind = lane.partition(" ")[0]
        slots = self._slots[kind]
        if self._stopping.is_set() or not slots.acquire(timeout=0 if kind == LONG else 5):
            self._queue.decline(lane)
            return
        try:
            self._queue.work(lane, self._run)
        except Exception as error:
            log.warning("The queue cannot be reached: %r", error)
        finally:
            slots.release()

    def _run(self, job: Job) -> None:
        keys = self._queue.keys
        try:
            if job.kind == "installations":
                self._tend_everywhere()
            elif job.kind == "forget":
                keys.add(f"gone:{job.repository}", "yes", 10 * EVICT_SECONDS)
                self._app.forget(job.repository)
                self._evict()
            else:
                run(self._installed, job, self._queue)
        except Refusal as refusal:
            log.warning("Stopped: %s", refusal)

    def _tend_everywhere(self) -> None:
        for installation in self._app.pages("/app/installations"):
            with suppress(Rejected):  # it is suspended, or has just been removed
                names = (found["full_name"] for found in self._app.repositories(installation["id"]))
                self._queue.submit(Job("tend", "", n) for n in filter(self._limits.allowed, names))

    def _evict(self) -> None:
        self._evicted = time.monotonic()
        keys, clones = self._queue.keys, self._installed.clones
        evict(clones, self._limits.clone_bytes, lambda name: bool(keys.get(f"gone:{name}")))

    def _keep_time(self) -> None:
        while not self._stopping.wait(SWEEP_SECONDS):
            self._tick()

    def _tick(self, starting: bool = False) -> None:
        """An emptied Redis has also lost `tended`, so the catch-up follows at once."""
        try:
            if self._queue.keys.add("tended", "yes", self._limits.tend_seconds) or starting:
                self._queue.submit([Job("installations")])
            self._queue.sweep()
            if time.monotonic() > self._evicted + min(EVICT_SECONDS, self._limits.tend_seconds):
                self._evict()
        except Exception as error:
            log.warning("The queue cannot be reached: %r", error)
