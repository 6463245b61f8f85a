"""The webhook endpoint, over real HTTP."""

import hmac
import socket

import pytest


def deliver(bot, body, event="push", secret=None):
    secret = (secret or bot.github.webhooks.secret).encode()
    signature = "sha256=" + hmac.digest(secret, body, "sha256").hex()
    headers = {"X-Hub-Signature-256": signature, "X-GitHub-Event": event}
    return bot.http.post(f"{bot.url}/webhook", content=body, headers=headers)


def test_a_wrong_or_missing_signature_is_refused(bot):
    assert deliver(bot, b"{}", secret="guessed").status_code == 401
    assert bot.http.post(f"{bot.url}/webhook", content=b"{}").status_code == 401
    odd = {"X-Hub-Signature-256": "sha256=é".encode()}
    assert bot.http.post(f"{bot.url}/webhook", content=b"{}", headers=odd).status_code == 401


def test_githubs_own_test_vector_is_accepted(new_ground):
    bot = new_ground({"ACIS_WEBHOOK_SECRET": "It's a Secret to Everybody"}).bot
    digest = "757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    headers = {"X-Hub-Signature-256": f"sha256={digest}", "X-GitHub-Event": "push"}
    answer = bot.http.post(f"{bot.url}/webhook", content=b"Hello, World!", headers=headers)
    assert (answer.status_code, answer.text[:23]) == (400, "Not a JSON push payload")


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b"\xff",
        b"{}",
        b'{"ref": "refs/heads/x", "repository": {"full_name": "../../etc"}}',
        b"[" * 100_000,
    ],
    ids=lambda body: repr(body[:20]),
)
def test_a_bad_body_is_refused_and_the_bot_carries_on(bot, repo, bob, body):
    assert deliver(bot, body).status_code == 400
    assert bob.opens_pull(repo, {"a.py": ""}).check("acis/goals").conclusion == "success"


def test_an_unknown_event_is_accepted(bot):
    assert deliver(bot, b'{"action": "new"}', "something_new").status_code == 202


def test_a_delivery_that_declares_40_mb_is_refused_unread(bot):
    with socket.create_connection(("127.0.0.1", bot.ports[0]), timeout=5) as connection:
        connection.sendall(b"POST /webhook HTTP/1.1\r\nHost: x\r\nContent-Length: 40000000\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
