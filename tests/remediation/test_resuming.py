"""A worker can die, and people can act, at any point of a run."""

import time
from collections import Counter

import pytest

from tests.binding.test_audit import PLAIN, project
from tests.harness.models import Use
from tests.remediation.project import BRANCH, FILES, RUN, fixed, goal


def until(condition):
    deadline = time.monotonic() + 280
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_worker_killed_after_each_write_is_followed_by_another(new_ground, redis_server, alice):
    ground = new_ground({"ACIS_REDIS_URL": redis_server.url, "ACIS_LEASE_SECONDS": "2"}, workers=1)
    repo = ground.new_repo(FILES | goal())
    issue = alice.opens_issue(repo)
    repo.settle()
    writes, killed = Counter(), []

    def kill(exchange):
        """GitHub has done what was asked, and the worker never hears of it."""
        what = exchange.path.rpartition("/")[2]
        if exchange.method == "POST" and what in ("git-receive-pack", "pulls"):
            writes[step := repo.state.branch("acis/ledger")] += 1
            if writes[step] <= 2:  # the write that began this step, and the step's own first
                ground.bot.crash_worker()
                killed.append(what)
                # The wait for a retry doubles with each death, to two minutes by the tenth.
                for attempts in redis_server.client.keys("acis:attempts:*"):
                    redis_server.client.delete(attempts)

    ground.github.watchers.append(kill)
    alice.comments(issue, "/acis remediate G1")
    until(lambda: len(issue.bot_comments()) == 2)
    ground.github.watchers.remove(kill)

    started, opened = issue.replies()
    assert started.startswith("Working on")
    assert "2 → 0" in opened
    [fix] = repo.pulls(state="all")
    assert fix.file("bank/pins.py") == fixed("bank/pins.py")
    assert repo.git("rev-list", "--count", f"main..{BRANCH}").strip() == "1"
    assert [name for name in repo.branches if name.startswith("acis/G")] == [BRANCH]
    assert len(repo.ledger(RUN)["iterations"]) == 1
    assert killed.count("git-receive-pack") >= 7
    assert "pulls" in killed


@pytest.mark.parametrize("interruption", ["cancel", "push"])
def test_a_person_steps_in_while_the_fixer_works(new_ground, model, alice, interruption):
    repo = new_ground(model.env).new_repo(FILES | goal({}))
    issue = alice.opens_issue(repo)
    path, hers = "bank/pins.py", []

    def meanwhile(_):
        if interruption == "push":
            hers.append(alice.pushes(repo.branch(BRANCH), {"NOTES": "mine\n"}))
        else:
            alice.comments(issue, "/acis cancel G1")
            until(lambda: len(issue.bot_comments()) == 2)
        return {"summary": "Done."}

    model.on("Fix", [Use("edit_file", path=path, old=FILES[path], new=fixed(path))], meanwhile)
    alice.comments(issue, "/acis remediate G1")

    _, ending = issue.replies()
    assert ("has a person's commit" if hers else "Cancelled") in ending
    assert (repo.head(BRANCH), repo.pulls()) == (hers[0] if hers else None, [])


@pytest.mark.allow_tracebacks  # Celery logs its own
def test_a_moment_without_redis_does_not_end_a_fix(new_ground, redis_server, model, alice):
    env = model.env | {"ACIS_REDIS_URL": redis_server.url, "ACIS_LEASE_SECONDS": "2"}
    ground = new_ground(env, workers=1)
    repo = ground.new_repo(project("shop"))
    issue, outages = alice.opens_issue(repo), []
    repo.settle()

    def fix(call):
        if not outages:
            outages.append(redis_server.stop())
        edit = Use("edit_file", path="shop/read.py", old="eval(", new="json.loads(")
        return {"summary": "Parsed it"} if call.results else edit

    model.on("Fix", fix)
    alice.comments(issue, f"/acis remediate shop {' '.join(PLAIN)}")
    until(lambda: "Will try again: Redis" in ground.bot.log)
    redis_server.start()
    until(lambda: len(issue.bot_comments()) == 2)
    assert "fixes `shop`" in issue.replies()[-1]
