"""A batch on the command line."""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pytest

from tests.batches.project import BATCH, BRANCH, OUTCOME, REPORT, SHARED, STATE, eight, goal, states

RUN = ("remediate-parallel", "--wo", "WO1")
needs_tmux = pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")


def branches(checkout):
    return checkout.git("branch", "--format=%(refname:short)").split()


def assert_finished(checkout, report, head):
    assert states(report) == OUTCOME
    assert [one["count_after"] for one in report["goals"]] == [0] * 7 + [None]
    assert checkout.git("show", f"{BRANCH}:shared.py") + "\n" == SHARED
    assert checkout.git("show", f"{BRANCH}:disputed.py") == "D = read(3)"
    assert checkout.git("show", "acis/WO1-G8:disputed.py") == "D = fetch(3)"
    assert branches(checkout) == ["acis/WO1-G8", BRANCH, "main"]
    assert len(checkout.git("worktree", "list").splitlines()) == 2
    assert checkout.read(".acis-work/WO1-G8/disputed.py") == "D = fetch(3)\n"
    assert checkout.git("rev-parse", "main") == checkout.git("rev-parse", f"{BRANCH}^") == head
    touched = (line[3:] for line in checkout.git("status", "--porcelain").splitlines())
    assert all(path.startswith(("docs/", ".acis", ".index/")) for path in touched)


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def started(checkout, *words, **streams):
    streams = streams or {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-P", "-m", "bot", *words]
    env = checkout.env | {"TERM": "xterm"}
    with subprocess.Popen(command, cwd=checkout.path, env=env, process_group=0, **streams) as acis:
        try:
            yield acis
        finally:
            acis.kill()


def pair(command):
    """Two goals with no file in common. `command` verifies each."""
    checked = {"verification": {"command": command}}
    files = {"one.py": "one(1)\n", "two.py": "two(2)\n"}
    return files | goal("WO1-A", "one", "uno", **checked) | goal("WO1-B", "two", "dos", **checked)


def waiting(reached, go):
    return f"touch {reached}; for _ in $(seq 900); do [ -e {go} ] && break; sleep .1; done"


def meeting(folder):
    """Succeeds only once a second one has started."""
    folder.mkdir()
    met = f"[ $(ls {folder} | wc -l) -ge 2 ] && exit 0"
    arrive = f"echo $TMUX > {folder}/$$$TMUX_PANE"
    return f"{arrive}; for _ in $(seq 600); do {met}; sleep .1; done; false"


@pytest.mark.parametrize("flags", [(), ("--swarm",)])
def test_eight_goals_end_on_one_branch(checkout, flags):
    head = checkout.commit(eight())
    done = checkout.acis(*RUN, *flags)
    assert done.returncode == 1
    assert done.stdout.startswith(f"Merged 7 of the 8 goals of {BATCH}.")
    assert "Its work is on `acis/WO1-G8`." in checkout.read(f"{REPORT}.md")
    report = json.loads(checkout.read(f"{REPORT}.json"))
    assert_finished(checkout, report, head)
    assert [one["conflict"] for one in report["goals"][3:]] == [
        *("none", "trivial", "trivial", "none", "semantic")
    ]
    steps = checkout.git("log", "--reverse", "--format=%s", f"main..acis/history/{BATCH}")
    assert steps.splitlines()[0] == "[WO1-G1-S01] fix: one.py"
    assert checkout.git("show", "acis/archive/WO1-G1:one.py") == "X = new_one(1)"
    claims = done.stderr.count("[ACIS:parallel:claim]")
    assert claims >= 8 * 4 if flags else claims == 8
    assert checkout.json("remediate-parallel", "--resume", BATCH) == report


def test_what_was_not_merged_is_checked_out_until_it_is_fixed_again(checkout):
    checkout.commit({"a.py": "old(1)\n"} | goal("WO1-A", "old", "a") | goal("WO1-B", "old", "b"))
    assert "It is checked out in `.acis-work/WO1-B`." in checkout.acis(*RUN).stdout
    registry = json.loads(checkout.read("docs/acis/state/parallel/worktree-registry.json"))
    where = {"branch": "acis/WO1-B", "path": ".acis-work/WO1-B"}
    assert registry["worktrees"] == {"WO1-B": {"batch": BATCH, "state": "not merged", **where}}
    assert ".acis-work" not in checkout.git("status", "--porcelain")

    checkout.write({".acis-work/WO1-B/a.py": "mine(1)\n"})
    assert checkout.json("remediate", "WO1-B")["result"] == "BLOCKED"
    assert checkout.read(".acis-work/WO1-B/a.py") == "mine(1)\n"
    checkout.write({".acis-work/WO1-B/a.py": "b(1)\n"})
    assert checkout.json("remediate", "WO1-B")["result"] == "ACHIEVED"
    assert len(checkout.git("worktree", "list").splitlines()) == 1


@pytest.mark.parametrize("name", [[BATCH.lower()], []])
def test_a_batch_can_be_cancelled_while_it_runs(checkout, tmp_path, name):
    reached, go = tmp_path / "reached", tmp_path / "go"
    checkout.commit(pair(waiting(reached, go)))
    with started(checkout, *RUN) as acis:
        until(reached.exists)
        assert checkout.acis("cancel", *name).returncode == 0
        go.touch()
        assert f"Cancelled work on `{BATCH}`" in acis.communicate()[0]
    assert branches(checkout) == ["main"]
    assert "Nothing is running" in checkout.acis("cancel", BATCH).stdout
    assert "running" not in checkout.acis("remediate-parallel", "--resume", BATCH).stdout
    assert checkout.acis(*RUN).returncode == 0


def test_a_dry_run_shows_the_groups_and_changes_nothing(checkout):
    checkout.commit(eight())
    plan = checkout.json(*RUN, "--dry-run")
    assert [one["group"] for one in plan["goals"]] == [1, 1, 1, 1, 2, 3, 1, 2]
    forced = checkout.json(*RUN, "--goals", "G4, WO1-G5", "--dry-run", "--force-parallel")
    assert [(one["group"], one["overlaps"]) for one in forced["goals"]] == [
        (1, ["WO1-G5"]),
        (1, ["WO1-G4"]),
    ]
    assert (checkout.git("status", "--porcelain"), branches(checkout)) == ("", ["main"])


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ((), "Name the goals"),
        (("--wo", "../x"), "cannot name a branch"),
        (("--goals", "WO1-G1,nothing"), "nothing"),
        (("--resume", "../../x"), "There is no batch"),
    ],
)
def test_bad_input_starts_nothing(checkout, words, said):
    checkout.commit(eight())
    done = checkout.acis("remediate-parallel", *words)
    assert (done.returncode, checkout.git("status", "--porcelain")) == (2, "")
    assert said in done.stderr


@pytest.mark.parametrize(
    "flags", [(), ("--swarm",), pytest.param(("--swarm", "--backend=tmux"), marks=needs_tmux)]
)
def test_disjoint_goals_run_at_the_same_time(checkout, tmp_path, flags):
    checkout.commit(pair(meeting(met := tmp_path / "met")))
    assert checkout.acis(*RUN, *flags, "--skip-squash").returncode == 0
    assert checkout.git("rev-list", "--count", f"main..{BRANCH}") == "2"
    for id in "AB":
        run = json.loads(checkout.read(f"docs/acis/state/steps/WO1-{id}/manifest.json"))
        assert run["before"][-1]["passed"]
    if "--backend=tmux" in flags:
        seen = {f.name.partition("%")[2]: f.read_text() for f in met.iterdir() if "%" in f.name}
        assert len(seen) == 2
        assert not os.path.exists(seen["0"].partition(",")[0])


def test_the_settings_give_the_pace_unless_a_flag_does(checkout):
    swarm = {"enabled": True, "fallbackToTask": True, "maxParallelWorkers": 5, "backend": "Auto"}
    checkout.commit(eight() | {".acis-config.json": "\ufeff" + json.dumps({"swarm": swarm})})
    assert "Up to 5 at a time" in checkout.acis(*RUN, "--dry-run").stdout
    checkout.write({".github/acis.toml": "remediation.max_parallel = 2\n"})
    assert "Up to 2 at a time" in checkout.acis(*RUN, "--dry-run").stdout
    assert "Up to 3 at a time" in checkout.acis(*RUN, "--dry-run", "--max-parallel", "3").stdout
    checkout.write({".acis-config.json": '{"swarm": {"maxParallelWorkers": 0}}'})
    assert "swarm.maxParallelWorkers" in checkout.acis(*RUN, "--dry-run").stderr


def test_max_parallel_holds_goals_back(checkout, tmp_path):
    alone = f"mkdir {tmp_path}/busy && sleep .3 && rmdir {tmp_path}/busy || touch {tmp_path}/met"
    checkout.commit(pair(alone))
    assert checkout.acis(*RUN, "--max-parallel", "1").returncode == 0
    assert not (tmp_path / "met").exists()


@needs_tmux
def test_iterm2_gets_the_panes_in_control_mode(checkout, tmp_path):
    checkout.commit(pair(meeting(tmp_path / "met")))
    screen, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with started(checkout, *RUN, "--swarm", "--backend", "iterm2", **streams) as acis:
        os.close(terminal)
        os.write(screen, b"yes\n")
        shown = b""
        with suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
        os.close(screen)
        assert acis.wait() == 0
    for text in (b"Go ahead", b"\x1bP1000p", b"%output %0", b"%output %1", b"Merged 2 of the 2"):
        assert text in shown


@pytest.mark.parametrize(
    ("how", "flags"),
    [
        (signal.SIGKILL, ()),
        (signal.SIGKILL, ("--swarm",)),
        (signal.SIGINT, ("--swarm",)),
        pytest.param(signal.SIGTERM, ("--swarm", "--backend=tmux"), marks=needs_tmux),
    ],
)
def test_a_batch_that_is_stopped_halfway_resumes(checkout, tmp_path, how, flags):
    reached, go = tmp_path / "reached", tmp_path / "go"
    waits = waiting(reached, go)
    slow = goal("WO1-G5", "five", "time.ctime", ["import time"], verification={"command": waits})
    head = checkout.commit(eight() | slow)
    with started(checkout, *RUN, *flags) as acis:
        until(reached.exists)
        assert "Another process" in checkout.acis("remediate-parallel", "--resume", BATCH).stdout
        os.killpg(acis.pid, how)
        until(lambda: acis.poll() or (checkout.path / f".git/acis/{BATCH}/stop").exists())
        go.touch()
        said = acis.communicate()[0]
    if how != signal.SIGKILL:
        assert f"--resume {BATCH}" in said
        assert json.loads(checkout.read("docs/acis/state/steps/WO1-G5/manifest.json"))["before"]
        assert len(checkout.git("worktree", "list").splitlines()) == 1
    assert "phase" not in json.loads(checkout.read(STATE))
    assert f"--resume {BATCH}" in checkout.acis(*RUN).stdout
    assert_finished(checkout, checkout.json("remediate-parallel", "--resume", BATCH), head)


@needs_tmux
def test_a_signal_that_hits_the_look_at_the_panes_does_not_end_the_wait(checkout, tmp_path):
    tmux = tmp_path / "bin/tmux"
    tmux.parent.mkdir()
    hit = f'[ "$3" = has-session ] && mkdir {tmp_path}/hit 2>/dev/null && kill $$'
    tmux.write_text(f'#!/bin/sh\n{hit}\nexec {shutil.which("tmux")} "$@"\n')
    tmux.chmod(0o755)
    checkout.env["PATH"] = f"{tmux.parent}:{checkout.env['PATH']}"
    checkout.commit(pair("true"))
    done = checkout.acis(*RUN, "--swarm", "--backend=tmux")
    assert (tmp_path / "hit").exists()
    assert "worker 1" not in done.stderr


def test_a_batch_that_is_killed_while_merging_resumes(checkout, tmp_path):
    once = f"grep -q uno one.py && grep -q dos two.py && mkdir {tmp_path}/killed && kill -9 $PPID"
    checkout.commit(pair(f"{once}; true"))
    assert checkout.acis(*RUN).returncode == -signal.SIGKILL
    assert checkout.acis("remediate-parallel", "--resume", BATCH).returncode == 0
    assert branches(checkout) == [BRANCH, "main"]
    assert len(checkout.git("worktree", "list").splitlines()) == 1


def test_with_a_ledger_branch_the_workers_share_what_is_not_stored(checkout):
    checkout.git("branch", "acis/ledger", checkout.commit({"README": "x"}))
    checkout.commit(pair("true"))
    assert states(checkout.json(*RUN, "--backend=tmux")) == {"WO1-A": "merged", "WO1-B": "merged"}
    assert checkout.git("status", "--porcelain") == ""
    assert checkout.json(*RUN, "--dry-run")["id"] == "BATCH-WO1-002"


def test_goals_that_cannot_be_fixed_do_not_hold_up_the_rest(checkout):
    files = pair("true") | goal("WO1-C", "absent", "x") | goal("WO1-D", "one", "x", remediation={})
    checkout.commit(files | goal("WO1-B", "two", "dos", complexity={"tier": 3}))
    done = checkout.acis(*RUN)
    for said in ("Merged 1 of the 4", "target of `WO1-C`", "has no rewrite", "WO1-B --go"):
        assert said in done.stdout
    assert "GOAL_WO1-B_ACHIEVED" in checkout.acis("remediate", "WO1-B", "--go").stdout
