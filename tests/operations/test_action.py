"""Both stories with no server: each event is one run of `acis handle`, as in GitHub Actions."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from bot.playground import sample
from bot.playground.github.store import isolated_environment

WORKFLOWS = Path(__file__).parents[2] / "core/data/workflows"
TRIGGERS = yaml.safe_load((WORKFLOWS / "action.yml").read_text())[True]  # YAML reads `on` so


@pytest.fixture
def repo(new_ground):
    return new_ground(servers=0).new_repo(sample.FILES, installed=False)


@pytest.fixture
def handle(repo, tmp_path):
    def run(event, payload):
        (tmp_path / "event.json").write_text(json.dumps(payload))
        token = repo.github.workflow_token(repo.state)
        given = {
            "TOKEN": token,
            "EVENT_NAME": event,
            "EVENT_PATH": str(tmp_path / "event.json"),
            "REPOSITORY": repo.full_name,
            "API_URL": repo.github.url,
            "SERVER_URL": repo.github.url,
        }
        env = isolated_environment() | {f"GITHUB_{name}": value for name, value in given.items()}
        command = [sys.executable, "-P", "-m", "bot", "handle"]
        done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
        assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
        assert token not in done.stdout + done.stderr

    run("schedule", {"schedule": "23 */6 * * *"})
    return run


@pytest.fixture
def runs(repo, handle):
    """Runs the workflow for what people have done since. Its own token's events start none."""

    def run():
        for event, payload in repo.take_events():
            event = re.sub("^pull_request$", "pull_request_target", event)
            wanted = TRIGGERS.get(event) or {}
            if (
                event in TRIGGERS
                and payload["sender"]["login"] != "github-actions[bot]"
                and payload.get("action") in wanted.get("types", [payload.get("action")])
                and payload.get("ref") in (None, "refs/heads/main")
            ):
                handle(event, payload)

    return run


def test_a_decision_is_rated_approved_and_published(repo, runs, owner, alice, bob):
    pull = bob.opens_pull(repo, {sample.RECORD_PATH: sample.RECORD})
    runs()
    assert pull.check("acis/decisions").status == "in_progress"
    alice.comments(pull, "/rate 9 9 9 8 10 9 9 10 10 10\n/approve")
    runs()
    assert all("90.5" in reply for reply in pull.replies())
    assert pull.check("acis/decisions").conclusion == "success"
    owner.merges(pull)
    runs()
    [publication] = repo.pulls(head="acis/publish")
    assert publication.check("acis/decisions").conclusion == "success"


def test_a_comment_becomes_a_fix_and_a_gate(repo, runs, owner, alice, bob, stranger):
    pull = bob.opens_pull(repo, sample.INVITES)
    alice.comments_on_line(pull, "shop/invites.py", 5, sample.REVIEW_COMMENT)
    alice.comments(pull, "/acis remediate")
    runs()
    assert pull.replies()
    [fix] = repo.pulls(head="acis/PR1-G1-random-choice")
    assert fix.check("acis/goals").conclusion == "success"
    owner.merges(fix)
    later = stranger.opens_pull(repo, sample.GIFT_CARDS, fork=True)
    runs()
    assert later.check("acis/goals").conclusion == "failure"


def test_the_workflow_never_checks_out_a_pull_request():
    [job] = yaml.safe_load((WORKFLOWS / "action.yml").read_text())["jobs"].values()
    assert job["steps"] == [{"uses": "OWNER/REPOSITORY@REF"}]


def test_outside_actions_it_says_what_is_missing(checkout):
    checkout.env = {name: value for name, value in checkout.env.items() if "GITHUB" not in name}
    done = checkout.acis("handle")
    assert (done.returncode, "GITHUB_EVENT_NAME" in done.stderr) == (2, True)
