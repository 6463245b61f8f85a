"""Running contestants in turn, and saying how they compare."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from bot.playground.github.store import isolated_environment

HOME = Path(os.environ.get("BENCH_HOME") or Path(sys.prefix) / "bench")
ROUNDS = int(os.environ.get("BENCH_ROUNDS", "5"))
ACIS = Path(sys.executable).with_name("acis")
ENV = isolated_environment() | {
    **{f"GIT_{who}_NAME": "bench" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "bench@example.invalid" for who in ("AUTHOR", "COMMITTER")},
    "SEMGREP_ENABLE_VERSION_CHECK": "0",
    "SEMGREP_SEND_METRICS": "off",
}


def run(*command, cwd=None, allow=(0,), **env):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=ENV | env, capture_output=True)
    assert done.returncode in allow, f"{command} gave {done.returncode}: {done.stderr[-2000:]}"
    return done.stdout.decode()


def commit(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    run("git", "init", "--quiet", "--initial-branch=main", cwd=folder)
    run("git", "add", "--all", cwd=folder)
    run("git", "-c", "gc.auto=0", "commit", "--quiet", "--allow-empty", "-m", "Change", cwd=folder)


def race(*contestants, before=lambda: None):
    """The median seconds and the last answer of each, after a round that warms the disk's cache."""
    seconds, answers = [[] for _ in contestants], [None] * len(contestants)
    for _ in range(1 + ROUNDS):
        before()
        for place, contestant in enumerate(contestants):
            began = time.perf_counter()
            answers[place] = contestant()
            seconds[place].append(time.perf_counter() - began)
    return [statistics.median(each[1:]) for each in seconds], answers


def row(work, ours, peer, theirs, unit="s"):
    ratio = theirs / ours if unit == "s" else ours / theirs
    shown = "{:.2f} s" if unit == "s" else "{:,.0f} " + unit
    print(f"| {work} | {shown.format(ours)} | {peer} | {shown.format(theirs)} | {ratio:.1f}x |")
    sys.stdout.flush()
