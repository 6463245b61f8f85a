"""How any command is found, refused and answered."""

from datetime import UTC, datetime

import pytest

from core.facts import Comment
from core.requests import commands_in
from tests.harness.people import Person


def found(body):
    comment = Comment(id=1, author="alice", body=body, at=datetime.now(UTC))
    return [(request.command, *request.words) for request in commands_in(comment)]


@pytest.mark.parametrize(
    ("body", "commands"),
    [
        ("/approve", [("approve",)]),
        ("Nice.\n\n  /APPROVE!", [("approve",)]),
        ("/acis", [("help",)]),
        ("/acis Rate all=9", [("rate", "all=9")]),
        ("> Shall we?\n/approve", [("approve",)]),
        ("é 字\n```\n/rate 1\n```\n/approve", [("approve",)]),
        ("/rate all=9\nGood.\n/approve", [("rate", "all=9"), ("approve",)]),
        ("/acis waive G it's fine", [("waive", "G", "it's", "fine")]),
        (
            r'/goal `a\.b( x)` --to="two words" “so”',
            [("goal", r"a\.b( x)", "--to=two words", "so")],
        ),
        ("> /approve", []),
        ("Type /approve here", []),
        ("/approved", []),
        ("/approve/this/path", []),
        ("~~~\n/approve\n~~~", []),
        ("```\n/approve", []),
        ("Like so:\n\n    /approve", []),
        ("`one\n/approve\nspan`", []),
        ("<!--\n/approve\n-->", []),
        ("Hm <!--\n/approve\n-->", []),
        ("<pre>\n\n/approve\n\n</pre>", []),
        ("<blockquote>\n\n/approve\n\n</blockquote>", []),
    ],
)
def test_what_counts_as_a_command(body, commands):
    assert found(body) == commands


@pytest.fixture
def pull(repo, bob):
    return bob.opens_pull(repo, {"app.py": "print()\n"})


def test_an_ordinary_pull_request_gets_two_checks_and_no_words(pull):
    assert pull.check("acis/decisions").conclusion == "success"
    assert pull.check("acis/goals").conclusion == "success"
    assert (pull.summary, pull.labels) == (None, [])


def test_mistakes_get_the_cause_and_the_remedy(pull, alice):
    alice.comments(pull, "/acis remedate")
    assert pull.next_reply() == "There is no command `remedate`. Did you mean `/acis remediate`?"
    alice.comments(pull, "/acis pause")
    assert "needs admin access" in pull.next_reply()
    alice.comments(pull, "/acis check")
    assert pull.next_reply() == "That command works on a checkout. Run `acis check` there."
    alice.comments(pull, "/acis remediate --fast")
    assert "Usage: `/acis remediate" in pull.next_reply()


def test_help_works_on_an_issue_and_for_anyone(repo, stranger):
    issue = stranger.opens_issue(repo)
    ledger = repo.head("acis/ledger")
    stranger.comments(issue, "/acis help")
    assert "`/approve`" in issue.next_reply()
    assert repo.head("acis/ledger") == ledger


def test_an_edited_comment_is_never_run(repo, pull, owner, bob):
    comment = owner.comments(pull, "Thanks.")
    bob.edits(comment, "/acis pause")
    assert "edited" in pull.next_reply()
    assert "pausedBy" not in repo.ledger(".index/ledger.json")


def test_an_outsider_cannot_make_the_bot_talk_for_ever(repo, pull, stranger):
    for _ in range(8):
        stranger.comments(pull, "/approve")
    Person("other[bot]").comments(pull, "/approve")
    assert len(pull.replies()) == 5


def test_a_deleted_answer_stays_deleted_and_its_command_stays_done(repo, pull, owner):
    owner.comments(pull, "/acis pause")
    assert "Paused" in pull.next_reply()
    [answer] = pull.bot_comments()
    owner.calls(repo, "DELETE", f"issues/comments/{answer.id}")
    repo.tend()
    assert pull.bot_comments() == []


def test_pausing_makes_the_checks_neutral_until_an_admin_resumes(repo, pull, owner, alice, bob):
    other = bob.opens_pull(repo, {"other.py": "print()\n"})
    owner.comments(pull, "/acis pause")
    assert "Paused" in pull.next_reply()
    assert other.check("acis/goals").conclusion == "neutral"
    assert "/acis resume" in other.check("acis/goals").summary
    alice.comments(pull, "/rate all=9")
    assert "owner paused ACIS" in pull.next_reply()

    owner.comments(pull, "/acis resume")
    assert "Resumed" in pull.next_reply()
    assert other.check("acis/goals").conclusion == "success"


def test_a_deleted_ledger_replays_nothing(repo, pull, owner):
    owner.comments(pull, "/acis pause")
    pull.next_reply()
    owner.calls(repo, "DELETE", f"issues/comments/{pull.bot_comments()[0].id}")
    owner.deletes_branch(repo.branch("acis/ledger"))
    repo.tend()
    assert "pausedBy" not in repo.ledger(".index/ledger.json")
    assert pull.check("acis/goals").conclusion == "success"


def test_a_restored_ledger_counts_at_once(repo, pull, owner):
    owner.comments(pull, "/acis pause")
    pull.next_reply()
    old = repo.head("acis/ledger")
    owner.deletes_branch(repo.branch("acis/ledger"))
    repo.tend()
    owner.force_pushes(repo.branch("acis/ledger"), old)
    assert pull.check("acis/goals").conclusion == "neutral"


def test_a_ledger_that_cannot_be_written_refuses_commands_and_still_checks(repo, pull, owner, bob):
    repo.settle()
    repo.protect("acis/ledger", "update")
    bob.pushes(pull, {"app.py": "print(1)\n"})
    owner.comments(pull, "/acis pause")
    assert "GitHub refused my push to `refs/heads/acis/ledger`" in pull.next_reply()
    assert pull.check("acis/goals").conclusion == "success"


def test_breaking_the_configuration_fails_and_repairing_it_passes(repo, owner, alice, bob):
    broken = {".github/acis.toml": "[goals]\nmod = 'off'\n"}
    pull = bob.opens_pull(repo, broken)
    [note] = pull.check("acis/goals").annotations
    assert note["message"].endswith("no setting `goals.mod`. Did you mean `goals.mode`?")
    assert pull.check("acis/goals").conclusion == "failure"

    owner.merges(pull)
    other = bob.opens_pull(repo, {"app.py": "print()\n"})
    assert other.check("acis/goals").conclusion == "success"
    assert other.check("acis/goals").annotations[0]["annotation_level"] == "warning"
    alice.comments(other, "/rate all=9")
    assert "goals.mod" in other.next_reply()

    repair = bob.opens_pull(repo, {".github/acis.toml": "\ufeff[goals]\r\nmode = 'off'\r\n"})
    assert repair.check("acis/goals").annotations == []
    owner.merges(repair)
    assert other.check("acis/goals").conclusion == "skipped"
