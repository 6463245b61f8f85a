"""Each command on a tiny repository, a usual one, and one ten times that size."""

import json
import os
import shutil
import statistics
import subprocess
import time

from bench.records import numbered
from bench.timing import ACIS, ENV, HOME, commit, run
from bench.webhooks import alice, bob, megabytes, rater
from bot.playground import sample
from bot.playground.launch import playground

SIZES = {"Tiny": 0.02, "Usual": 1, "Ten times": 10}
COMMANDS = [
    *(
        "list",
        "show 7",
        "history 7",
        "search queue",
        "similar 7",
        "patterns",
        "context src/m0/f1.py",
    ),
    *("check", "check --base HEAD~", "measure", "status", "index", "tend", "audit", "export"),
    *("dashboard", "new Another", "rate 7 all=9 --as oracle", "state 1 deprecated", "remediate g0"),
]


def goal(n):
    detection = {"engine": "ast-grep", "language": "python", "pattern": f"old_{n}_call($$$A)"}
    return json.dumps(
        {"id": f"g{n}", "detection": detection, "remediation": {"rewrite": "new($$$A)"}}
    )


def module(n, goals, note=""):
    body = "".join(f"def step_{k}(value):\n    return value + {n}\n\n\n" for k in range(20))
    return body + (f"old_{n // 50 % goals}_call({n})\n" if n % 50 == 0 else "") + note


def project(size):
    """At size 1: 1,000 records, 20 goals and 5,000 files, of which the last commit edits 300."""
    folder, goals = HOME / f"scale-{size}", max(1, int(20 * size))
    shutil.rmtree(folder, ignore_errors=True)
    files = {f"src/m{n // 100}/f{n}.py": module(n, goals) for n in range(int(5000 * size))}
    files |= {f"docs/reviews/goals/g{n}.json": goal(n) for n in range(goals)}
    commit(folder, files | numbered(int(1000 * size)))
    commit(folder, edits(size, "# once\n"))
    run("git", "gc", "--quiet", cwd=folder)
    return folder


def edits(size, note):
    goals = max(1, int(20 * size))
    return {f"src/m{n // 100}/f{n}.py": module(n, goals, note) for n in range(int(300 * size))}


def timed(folder, command):
    began = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([ACIS, *command.split()], cwd=folder, env=ENV, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode in (0, 1), command
    return f"{time.perf_counter() - began:.2f} s, {usage.ru_maxrss / 1024:.0f} MB"


def on_github(folder, size):
    def seconds(action):
        began = time.perf_counter()
        action()
        repo.settle()
        return f"{time.perf_counter() - began:.2f} s"

    def rating(pull):
        rate, times = rater(pull), []
        for _ in range(5):
            repo.settle()
            began = time.perf_counter()
            rate()
            times.append(time.perf_counter() - began)
        return f"{statistics.median(times):.2f} s"

    with playground() as ground:
        ground.bot.patience = 600
        repo = ground.new_repo(folder, installed=False)
        found = {"Installation": seconds(repo.install)}
        lengthen_ledger(repo, int(1000 * size))
        found["A large pull request"] = seconds(lambda: bob.opens_pull(repo, edits(size, "# 2\n")))
        found["A push of one file"] = seconds(lambda: bob.pushes(repo, {"a.py": ""}))
        pull = bob.opens_pull(repo, {"docs/adr/99999-a.md": sample.RECORD.replace("2.", "99999.")})
        found["`/rate`"] = rating(pull)
        for n in range(int(100 * size)):
            bob.comments(pull, f"Thought {n}.")
        found["`/rate` on a long thread"] = rating(pull)
        found["`/acis status`"] = seconds(lambda: alice.comments(pull, "/acis status"))
        found["`tend`"] = seconds(repo.tend)
        return found | {"The process's peak": f"{megabytes(ground.bot.servers[0]):.0f} MB"}


def lengthen_ledger(repo, commits):
    ref, store = "refs/heads/acis/ledger", repo.settle().store
    one = f"commit {ref}\ncommitter acis <acis@example.invalid> 1 +0000\ndata 0\n"
    store.run("fast-import", "--quiet", stdin=f"{one}from {ref}^0\n{one * commits}".encode())
    repo.state.refs = store.refs()


def scale():
    columns = []
    for size in SIZES.values():
        folder = project(size)
        served = on_github(folder, size)
        columns.append({f"`acis {it}`": timed(folder, it) for it in COMMANDS} | served)
    print(f"\n| | {' | '.join(SIZES)} |\n" + "|---" * 4 + "|")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(column[name] for column in columns)} |")
