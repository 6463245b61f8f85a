"""Starting and stopping a checkout's workers: threads, or a tmux pane each."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import partial

from core.errors import Invalid, Refusal
from core.goals.batches.batch import Batch, load_batch
from core.goals.batches.schedule import scheduled
from core.text import say, verbatim
from tasks.adapters.checkout import Checkout
from tasks.batches.worker import IDLE_SECONDS, Worker, claim, desk
from tasks.host import Host, job
from tasks.remediation.advance import WORKTREES, release

_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def leading(host: Checkout, batch: Batch) -> Iterator[None]:
    with claim(desk(host, batch)) as mine:
        if not mine:
            raise Refusal(say("batches.led", batch=batch))
        (desk(host, batch) / "stop").unlink(missing_ok=True)
        yield
        shutil.rmtree(desk(host, batch))


def fix(host: Checkout, batch: Batch) -> None:
    """Returns when every run has ended. Threads also finish what panes that died have left."""
    if batch.phase != "fixing":
        return
    stored = not host.shared_ledger(host.snapshot().config)
    backend, workers = _backend(batch), min(batch.max_parallel, len(batch.members))
    if backend != "in-process" and not stored:
        backend = "in-process"
        host.progress(say("batches.t_no_panes"))
    if backend != "in-process" and not shutil.which("tmux"):
        raise Invalid(say("batches.no_tmux", backend=backend, batch=batch))
    host.progress(say("batches.t_setup", batch=batch, workers=workers, backend=backend))
    for member in batch.having("waiting"):
        release(host, member.goal)
    host.settle(partial(scheduled, batch.id))
    host.jobs.clear()  # the workers take those steps
    stop = desk(host, batch) / "stop"
    with _gracefully(host, batch):
        if backend != "in-process":
            _in_panes(host, batch, workers, control=backend == "iterm2")
        if not stop.exists():
            crew = [Worker(host, batch, f"worker {n + 1}") for n in range(workers)]
            with ThreadPoolExecutor(workers) as pool:
                futures = [pool.submit(worker.work) for worker in crew]
                # A signal that reaches a worker's thread is handled only when this one wakes.
                while wait(futures, IDLE_SECONDS).not_done:
                    if any(future.done() and future.exception() for future in futures):
                        stop.touch()
            for future in futures:
                future.result()
    if stop.exists():
        raise Refusal(say("batches.stopped", batch=batch, kept=stored))
    if (now := load_batch(host.snapshot(), batch.id)) and now.finished:
        raise Refusal(verbatim(now.problem))  # it was cancelled


def with_worktrees(host: Host, batch: Batch) -> Batch:
    """What was not merged is checked out, for a person to finish."""
    folder = host.git.path / WORKTREES
    for member in batch.members:
        if member.unmerged and not folder.is_symlink():
            path = f"{WORKTREES}/{member.goal}"
            host.git.run("worktree", "add", "--quiet", path, member.branch, allow=(0, 128))
            if (folder / member.goal / ".git").exists():
                batch = batch.changed(member.goal, worktree=path)
                with suppress(FileExistsError), (folder / ".gitignore").open("x") as file:
                    file.write("*\n")
    return batch


@job("batch-worker")
def work_in_pane(host: Host, name: str) -> None:
    if isinstance(host, Checkout) and (batch := load_batch(host.snapshot(), name)):
        with _gracefully(host, batch):
            Worker(host, batch, f"pane {os.environ.get('TMUX_PANE', '')}").work()


def _backend(batch: Batch) -> str:
    if batch.backend != "auto":
        return batch.backend
    if not (batch.swarm and _watched() and shutil.which("tmux")):
        return "in-process"
    in_iterm = os.environ.get("TERM_PROGRAM") == "iTerm.app"
    return "tmux" if os.environ.get("TMUX") else "iterm2" if in_iterm else "in-process"


def _watched() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


@contextmanager
def _gracefully(host: Checkout, batch: Batch) -> Iterator[None]:
    """The first signal lets every worker finish its step, and the second ends this process."""

    def stop(*_: object) -> None:
        (desk(host, batch) / "stop").touch()
        for number in _SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        host.progress(say("batches.t_stopping"))

    before = [signal.signal(number, stop) for number in _SIGNALS]
    try:
        yield
    finally:
        for number, handler in zip(_SIGNALS, before, strict=True):
            signal.signal(number, handler)


def _in_panes(host: Checkout, batch: Batch, workers: int, control: bool) -> None:
    """A server of its own gives the panes this environment, with no key on a command line."""
    acis = [sys.executable, *sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv) + 1]]
    worker = [*acis, "remediate-parallel", "--resume", batch.id, "--worker"]
    env = {name: value for name, value in os.environ.items() if name != "TMUX"}
    quietly = partial(subprocess.run, env=env, capture_output=True, start_new_session=True)
    with tempfile.TemporaryDirectory(prefix="acis-") as folder:
        tmux = ["tmux", "-S", os.path.join(folder, "tmux")]
        script = ["-f", os.devnull, "new-session", "-d", "-x", "240", "-y", "80", *worker]
        script += [";", "split-window", *worker, ";", "select-layout", "tiled"] * (workers - 1)
        if failure := quietly([*tmux, *script], text=True).stderr:
            host.progress(say("batches.t_tmux_failed", cause=failure))
        attach = [*tmux, *["-CC"] * control, "attach"]
        host.progress(say("batches.t_watch", command=shlex.join(attach)))
        if _watched():
            subprocess.run(attach, env=env)
        # Ctrl-C can kill this look before it has left the terminal, and the panes work on.
        while quietly([*tmux, "has-session"]).returncode <= 0:
            time.sleep(IDLE_SECONDS)
