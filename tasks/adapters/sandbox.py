"""Running a command that a repository supplied: in bubblewrap, or directly for the CLI's user."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, NamedTuple

from core.text import Text, say

MAX_OUTPUT_BYTES = 5_000_000
MAX_MEMORY_BYTES = 2_000_000_000
MAX_FILE_BYTES = 1_000_000_000
MAX_DISK_BYTES = 4_000_000_000
MAX_PROCESSES = 256
WORK = "/work"
# Not all of /usr and /etc: a bot's own keys often lie in /usr/src/app or /etc/acis.
_PROGRAMS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share")
SYSTEM = (
    *(f"{root}/{folder}" for root in ("", "/usr", "/usr/local") for folder in _PROGRAMS),
    *("/etc/alternatives", "/etc/ld.so.cache"),
)
NETWORK = ("/etc/resolv.conf", "/etc/hosts", "/etc/nsswitch.conf", "/etc/ssl/certs")
ENVIRONMENT = {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": "/tmp", "LANG": "C.UTF-8", "CI": "1"}


class Ran(NamedTuple):
    status: int | None  # None if there is a problem
    stdout: str = ""
    stderr: str = ""
    problem: Text | None = None  # why it was not started, or was stopped


def run(
    command: str,
    folder: Path,
    *,
    local: bool,
    timeout: float = 600,
    network: bool = False,
    env: Mapping[str, str] | None = None,
    stdin: bytes = b"",
) -> Ran:
    """Runs a bash command in `folder`. The caller makes sure that it may be run at all.

    Unless `local`, it sees only `folder`, the system's programs and `env`.
    """
    if local:
        return _watched(
            ["bash", "-c", command], folder, {**os.environ, **(env or {})}, stdin, timeout
        )
    if problem := unavailable():
        return Ran(None, problem=problem)
    with tempfile.TemporaryFile() as options:
        # On the command line, the values of `env` would be visible to every user of the host.
        words = _options(folder, network, ENVIRONMENT | dict(env or {}))
        options.write(b"".join(os.fsencode(word) + b"\0" for word in words))
        options.seek(0)
        limits = f"ulimit -d {MAX_MEMORY_BYTES // 1024} -f {MAX_FILE_BYTES // 1024} -c 0"
        argv = [shutil.which("bwrap") or "bwrap", "--args", str(options.fileno())]
        argv += ["bash", "-c", f'{limits} && exec bash -c "$0"', command]
        ran = _watched(argv, folder, {}, stdin, timeout, options)
    # Git would name a folder of the host.
    cause = "the sandbox has no git repository"
    return ran._replace(stderr=re.sub("not a git repository.*", cause, ran.stderr))


@cache
def unavailable() -> Text | None:
    """Why this host has no sandbox."""
    if not (bwrap := shutil.which("bwrap")):
        return say("rules.no_bubblewrap")
    with tempfile.TemporaryDirectory() as folder:
        argv = [bwrap, *_options(Path(folder), False, ENVIRONMENT), "bash", "-c", "true"]
        tried = _watched(argv, Path(folder), {}, b"", 60)
    return None if tried.status == 0 else say("rules.sandbox_fails", cause=tried.stderr[-300:])


def _options(folder: Path, network: bool, env: Mapping[str, str]) -> list[str]:
    words = ["--unshare-all", "--unshare-user", "--die-with-parent", "--new-session"]
    words += ["--cap-drop", "ALL", "--uid", "65534", "--gid", "65534", "--hostname", "acis"]
    words += ["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"]
    for scratch in ("/tmp", "/dev/shm"):
        words += ["--size", str(MAX_FILE_BYTES // 2), "--tmpfs", scratch]
    for path in (*SYSTEM, *NETWORK * network):
        words += ["--ro-bind-try", path, path]
    # Git is run in the folder afterwards, outside the sandbox, and would obey a forged `.git`.
    words += ["--bind", str(folder), WORK, "--ro-bind-try", str(folder / ".git"), f"{WORK}/.git"]
    words += ["--remount-ro", "/", "--chdir", WORK, *["--share-net"] * network]
    return words + [word for pair in env.items() for word in ("--setenv", *pair)]


def _watched(
    argv: list[str],
    folder: Path,
    env: Mapping[str, str],
    stdin: bytes,
    timeout: float,
    options: IO[bytes] | None = None,
) -> Ran:
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as out,
        tempfile.TemporaryFile() as err,
    ):
        given.write(stdin)
        given.seek(0)
        free = shutil.disk_usage(folder).free if options else None
        try:
            process = subprocess.Popen(
                argv,
                cwd=folder,
                env=env,
                stdin=given,
                stdout=out,
                stderr=err,
                start_new_session=True,
                pass_fds=[options.fileno()] if options else [],
            )
        except (OSError, ValueError) as error:
            return Ran(None, problem=say("rules.not_started", cause=error))
        try:
            problem = _wait(process, (out, err), timeout, folder, free)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        texts = [
            os.pread(f.fileno(), MAX_OUTPUT_BYTES, 0).decode(errors="replace") for f in (out, err)
        ]
        return Ran(None if problem else process.returncode, texts[0], texts[1], problem)


def _wait(
    process: "subprocess.Popen[bytes]",
    outputs: Sequence[IO[bytes]],
    timeout: float,
    folder: Path,
    free: int | None,
) -> Text | None:
    """`free` is what the folder's disk had at the start, or None if only time and output count."""
    deadline = time.monotonic() + timeout
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.1)
        if sum(os.fstat(output.fileno()).st_size for output in outputs) > MAX_OUTPUT_BYTES:
            return say("rules.too_much_output", limit=MAX_OUTPUT_BYTES)
        if process.returncode is not None:
            return None
        if time.monotonic() > deadline:
            return say("rules.timed_out", seconds=timeout)
        if free is None:
            continue
        if free - shutil.disk_usage(folder).free > MAX_DISK_BYTES:
            return say("rules.fills_the_disk", limit=MAX_DISK_BYTES)
        sizes = _memory_of_each(process.pid)
        if sum(sizes) > MAX_MEMORY_BYTES or len(sizes) > MAX_PROCESSES:
            return say("rules.too_large_to_run", memory=MAX_MEMORY_BYTES, processes=MAX_PROCESSES)


def _memory_of_each(root: int) -> list[int]:
    """For a process and its descendants. A `ulimit` holds only for each of them alone."""
    children: dict[int, list[tuple[int, int]]] = {}
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError, IndexError):
            fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
            children.setdefault(int(fields[1]), []).append((int(pid), int(fields[21])))
    family = [(root, 0)]
    for member, _ in family:
        family += children.pop(member, [])
    return [pages * os.sysconf("SC_PAGE_SIZE") for _, pages in family]
