"""What a long run does to a worker, and what one busy repository does to another."""

import json
import os
import statistics
import time
from pathlib import Path

from bench.timing import HOME, run
from bench.webhooks import alice, bob, rater
from bot.playground import sample
from bot.playground.launch import playground
from tests.harness.redis_server import RedisServer

JOBS = int(os.environ.get("BENCH_JOBS", "10000"))


def footprint(bot):
    home = Path(f"/proc/{bot.servers[0].pid}")
    memory = int((home / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    children = sum(len(task.read_text().split()) for task in home.glob("task/*/children"))
    disk = int(run("du", "-sk", bot.home / "serve-0").split()[0])
    files, threads = (len(list((home / part).iterdir())) for part in ("fd", "task"))
    return f"{memory / 1e6:.0f} MB | {files} | {threads} | {children} | {disk / 1000:.1f} MB"


def jobs_done(bot):
    lines = bot.http.get(f"{bot.url}/metrics").text.splitlines()
    return int(sum(float(it.split()[1]) for it in lines if it.startswith("acis_job_seconds_count")))


def endurance():
    """Mostly syncs that find nothing to do, as in real use, with a push and a rating each round."""
    with playground() as ground:
        bot, repos = ground.bot, [ground.new_repo(sample.FILES) for _ in range(4)]
        bot.patience, rounds, reported = 600, 0, 0
        for repo in repos:
            for n in range(24):
                bob.opens_pull(repo, {f"{n}.py": ""})
        print("\n| Jobs | Memory | Open files | Threads | Children | Disk |\n" + "|---" * 6 + "|")
        while reported < JOBS:
            repo, rounds = repos[rounds % len(repos)], rounds + 1
            path = f"docs/adr/{rounds + 1:04}-a.md"
            pull = bob.opens_pull(repo, {path: sample.RECORD.replace("# 2.", f"# {rounds + 1}.")})
            alice.comments(pull, "/rate all=9")
            repo.settle()
            bob.closes(pull)
            for each in repos:
                each.api("POST", "dispatches", {"event_type": "acis-tend"})
            repo.settle()
            if (done := jobs_done(bot)) >= min(JOBS, reported + JOBS / 5):
                reported = done
                print(f"| {done:,} | {footprint(bot)} |", flush=True)


def fairness():
    slow = {
        "id": "slow",
        "detection": {"pattern": r"\bprint\(", "file_types": ["*.py"]},
        "remediation": {"rewrite": "repr("},
        "verification": {"command": "sleep 60"},
    }
    with (
        RedisServer(HOME) as redis,
        playground({"ACIS_REDIS_URL": redis.url}, workers=2) as ground,
    ):
        busy = ground.new_repo(sample.FILES | {"docs/reviews/goals/slow.json": json.dumps(slow)})
        quiet = ground.new_repo(sample.FILES)
        flood = [bob.opens_pull(busy, {f"{n}.py": ""}) for n in range(100)]
        rate = rater(bob.opens_pull(quiet, {sample.RECORD_PATH: sample.RECORD}))
        quiet.settle()

        def time_to_check():
            seconds = []
            for _ in range(15):
                began = time.perf_counter()
                rate()
                seconds.append(time.perf_counter() - began)
                time.sleep(0.3)
            return statistics.median(seconds)

        alone = time_to_check()
        alice.comments(flood[0], "/acis remediate slow")
        for pull in flood * 5:
            alice.comments(pull, "/acis status")
        webhooks = ground.github.webhooks
        ground.bot.wait_until(lambda: webhooks.finished == webhooks.queued)
        beside = time_to_check()
        waiting = ground.bot.http.get(f"{ground.bot.url}/status").json()["pending"]
        assert waiting > 2, "the flood ended before the measurement did"
        print(f"Time to a check: {alone:.2f} s alone, {beside:.2f} s beside a flood and a long fix")
