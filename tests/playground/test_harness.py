import pytest

from bot.playground.github.hub import Exchange
from tests.harness.contract import violations
from tests.harness.watch import Watch

LABEL = {"id": 1, "node_id": "L", "url": "u", "name": "n", "description": None, "color": "fff"}
LABEL |= {"default": False, "archived_at": None, "archived_by": None}
GRAPHQL = {"route": "/graphql", "status": 200}


def creating_a_label(**changes):
    exchange = {
        "method": "POST",
        "path": "/repos/acme/project/labels",
        "route": "/repos/{owner}/{repo}/labels",
        "query": {},
        "headers": {"x-github-api-version": "2022-11-28"},
        "caller": "acis[bot]",
        "request": {"name": "n"},
        "status": 201,
        "response": LABEL,
    }
    return Exchange(**exchange | changes)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"request": {}}, "'name' is a required property"),
        ({"request": {"name": 1}}, "not of type 'string'"),
        ({"request": {"name": "n", "colour": "fff"}}, "'colour' was unexpected"),
        ({"query": {"force": "1"}}, "unknown query parameter"),
        ({"headers": {"x-github-api-version": "2026-03-10"}}, "API version"),
        ({"response": LABEL | {"id": "1"}}, "$.id"),
        ({"response": LABEL | {"name": None}}, "$.name"),
        ({"status": 200}, "not described"),
        ({"route": "unknown"}, "no such endpoint"),
        (GRAPHQL | {"request": {"query": "{ viewer { nickname } }"}}, "nickname"),
    ],
)
def test_the_contract_catches(change, complaint):
    assert violations(creating_a_label()) == []
    [violation] = violations(creating_a_label(**change))
    assert complaint in violation


def test_an_unread_reply_and_a_traceback_are_complaints(ground, new_repo, alice):
    watch = Watch(ground)
    repo = new_repo()
    issue, token = alice.opens_issue(repo), ground.github.workflow_token(repo.state)
    for body in ("<!-- acis:summary -->\nAll well", "Done. <!-- acis:reply 1 -->"):
        repo.api("POST", "issues/1/comments", {"body": body}, token=token)
    with ground.bot.log_path.open("a") as log:
        log.write("Traceback (most recent call last):\nKeyError\n")

    unread, traceback = watch.complaints()

    assert unread == f"Unread reply on {issue}: Done."
    assert "KeyError" in traceback
    assert (issue.summary, issue.next_reply(), issue.replies()) == ("All well", "Done.", [])
    ground.bot.log_path.write_text("")
    assert watch.complaints() == []


def test_redis_comes_back_empty(redis_server):
    redis_server.client.set("key", "value")
    redis_server.restart()
    assert redis_server.client.get("key") is None
