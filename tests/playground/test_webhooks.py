import hmac
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


@pytest.fixture
def heard(repo, github):
    """The comments that reach a receiver with a right signature, and their delivery IDs."""
    deliveries = []

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            digest = hmac.new(github.webhooks.secret.encode(), body, "sha256").hexdigest()
            if self.headers["X-Hub-Signature-256"] == f"sha256={digest}":
                text = json.loads(body).get("comment", {}).get("body")
                deliveries.append((text, self.headers["X-GitHub-Delivery"]))
            self.send_response(202)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        github.webhooks.urls = [f"http://127.0.0.1:{server.server_port}/"]
        yield deliveries
        github.webhooks.urls = []
        server.shutdown()


@pytest.mark.parametrize(
    ("fault", "options", "texts", "distinct"),
    [
        ("webhooks_held", {}, "abcé", 4),
        ("webhooks_held", {"seed": 0}, "cabé", 4),
        ("webhooks_reversed", {}, "écba", 4),
        ("webhooks_doubled", {}, "aabbccéé", 4),
        ("webhooks_lost", {}, "", 0),
    ],
)
def test_deliveries(repo, alice, heard, fault, options, texts, distinct):
    issue = alice.opens_issue(repo)
    repo.settle()
    heard.clear()

    with getattr(repo, fault)(**options):
        for text in "abcé":
            alice.comments(issue, text)
    repo.settle()

    assert "".join(text for text, _ in heard) == texts
    assert len({guid for _, guid in heard}) == distinct


def test_only_subscribed_events_of_installed_repositories_are_sent(
    repo, github, alice, heard, monkeypatch
):
    monkeypatch.setattr(github.app, "events", ["issue_comment"])
    issue = alice.opens_issue(repo)
    alice.comments(issue, "before")
    with repo.webhooks_lost():
        repo.uninstall()
    alice.comments(issue, "after")
    repo.settle()

    assert [text for text, _ in heard] == ["before"]
