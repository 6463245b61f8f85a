"""The App's token exchange and one sync, replayed from a vcrpy cassette with no API to call.

Delete the cassette to record it again.
"""

import json
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
import vcr
import yaml

from bot.playground import sample
from bot.playground.github import store
from core.model import NoModel
from core.plan import Job
from tasks.adapters.github.client import App
from tasks.adapters.github.host import Installed
from tasks.adapters.queue import Queue
from tasks.equipment import Equipment
from tasks.sync import run

CASSETTE = Path(__file__).parents[2] / "cassettes/github-sync.yaml"
API = "http://127.0.0.1:9"
AGAINST = "the playground's stand-in for GitHub, not github.com"
SECRET = re.compile(r"gh[sp]_[\w.-]+|eyJ[\w-]+\.[\w-]+\.[\w-]+|PRIVATE KEY")


def recorder(github):
    """Git is not recorded, so a replay is handed a token that the stand-in's git accepts."""
    real_url, token = github.url, github.token("owner") if CASSETTE.exists() else "redacted"

    def scrub_request(request):
        request.uri = request.uri.replace(real_url, API)
        request.headers = {"recorded-against": AGAINST}
        return request

    def scrub_response(response):
        # A header filter alone would leave the installation's token in the body.
        body = response["body"]["string"].decode().replace(real_url, API)
        response["body"]["string"] = (
            SECRET.sub("redacted", body).replace("redacted", token).encode()
        )
        response["headers"] = {"content-type": ["application/json"]}
        return response

    return vcr.use_cassette(
        str(CASSETTE),
        record_mode="once",
        match_on=["method", "path"],
        before_record_request=scrub_request,
        before_record_response=scrub_response,
    )


@pytest.fixture
def quiet_ground(new_ground, monkeypatch):
    """Commits have the same IDs in every run, and only this test plays the bot."""
    monkeypatch.setattr(store, "time", SimpleNamespace(time=lambda: 1_767_225_600))
    return new_ground(servers=0)


def test_a_token_is_exchanged_and_a_rating_is_answered(quiet_ground, tmp_path, alice, bob):
    github = quiet_ground.github
    repo = quiet_ground.new_repo(sample.FILES, name="shop")
    pull = bob.opens_pull(repo, {sample.RECORD_PATH: sample.RECORD}, branch="queue", message="Add")
    alice.comments(pull, "/rate 9 9 9 8 10 9 9 10 10 10")
    api = API if CASSETTE.exists() else github.url
    app = App(api, str(github.app.id), github.private_key)
    installed = Installed(app, github.url, tmp_path, Equipment(NoModel()))

    with recorder(github) as tape:
        run(installed, Job("thread", str(pull.number), repo.full_name), Queue(None, 30))

    pull.replies()
    assert tape.all_played or api == github.url
    assert "POST /app/installations/" in " ".join(f"{r.method} {r.path}" for r in tape.requests)
    [ratings] = (path for path in repo.files("acis/ledger") if "/ratings/" in path)
    assert "90.5" in json.dumps(repo.ledger(ratings))


@pytest.mark.parametrize("path", sorted(CASSETTE.parent.glob("*.yaml")), ids=lambda path: path.stem)
def test_a_cassette_says_where_it_is_from_and_holds_no_secret(path):
    text = path.read_text()
    assert not SECRET.search(text)
    assert not re.search(r"(?i)authorization|bearer ", text)
    for interaction in yaml.safe_load(text)["interactions"]:
        assert interaction["request"]["headers"]["recorded-against"]
