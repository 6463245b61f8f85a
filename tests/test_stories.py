"""The product's two stories, told on pull requests, however the deliveries arrive."""

from contextlib import contextmanager, nullcontext

import pytest

from bot.playground import sample

GOAL = "PR1-G1-random-choice"


@pytest.fixture
def repo(new_repo):
    return new_repo(sample.FILES)


@pytest.fixture(params=["in order", "doubled", "reversed", "dropped"])
def meanwhile(request, repo):
    """People act inside this block, and then look."""

    @contextmanager
    def dropped():
        with repo.webhooks_lost():
            yield
        repo.tend()

    @contextmanager
    def doubled():
        with repo.webhooks_doubled():
            yield
            repo.settle()

    ways = {"doubled": doubled, "reversed": repo.webhooks_reversed, "dropped": dropped}
    return ways.get(request.param, nullcontext)


def stored(repo, kind):
    [path] = (path for path in repo.files("acis/ledger") if path.startswith(f".index/{kind}/"))
    return repo.file(path, "acis/ledger")


@pytest.mark.parametrize("ground", ["one process", "redis"], indirect=True)
def test_a_decision_from_push_to_merge(repo, meanwhile, owner, alice, bob, stranger):
    branch = repo.branch("queue-email")
    with meanwhile():
        bob.pushes(branch, {sample.RECORD_PATH: sample.RECORD})
    assert branch.check("acis/decisions").status == "in_progress"
    assert branch.check("acis/goals").conclusion == "success"

    with meanwhile():
        pull = bob.opens_pull(repo, branch=branch.name)
    assert pull.check("acis/decisions").status == "in_progress"
    assert pull.labels == ["decision:consult"]

    with meanwhile():
        alice.labels(pull, "decision:completed")
    assert "Took `decision:completed` off" in pull.next_reply()
    assert pull.labels == ["decision:consult"]

    with meanwhile():
        alice.comments(pull, "/rate 9 9 9 8 10 9 9 10 10 10")
        bob.comments(pull, "/approve")
        stranger.comments(pull, "/approve")
        alice.comments(pull, "> /approve\n\nNot yet.")
    rated, to_author, to_stranger = pull.replies()
    assert "90.5" in rated
    assert "author" in to_author
    assert "write access" in to_stranger
    assert "90.5" in pull.summary
    assert "90.5" in stored(repo, "ratings")
    assert pull.check("acis/decisions").status == "in_progress"
    assert pull.labels == ["decision:revised"]

    with meanwhile():
        alice.comments(pull, "/approve")
    assert "pproved" in pull.next_reply()
    assert pull.check("acis/decisions").conclusion == "success"
    assert pull.labels == ["decision:approved"]

    with meanwhile():
        bob.pushes(pull, {sample.RECORD_PATH: sample.RECORD.replace("a minute", "an hour")})
    assert pull.check("acis/decisions").status == "in_progress"
    assert pull.labels == ["decision:revised"]
    pull.replies()

    with meanwhile():
        alice.comments(pull, "/approve")
    assert "pproved" in pull.next_reply()

    with meanwhile():
        owner.merges(pull)
        alice.labels(pull, "decision:inprogress")
    assert pull.labels == ["decision:inprogress"]
    assert "InProgress" in stored(repo, "states")
    assert "90.5" in repo.file(".index/decisions.json", "acis/ledger")

    repo.tend()
    ledger = repo.head("acis/ledger")
    repo.tend()
    assert repo.head("acis/ledger") == ledger


@pytest.mark.parametrize("ground", ["one process", "redis"], indirect=True)
def test_a_goal_from_comment_to_gate(repo, meanwhile, owner, alice, bob):
    with meanwhile():
        pull = bob.opens_pull(repo, sample.INVITES)
        alice.comments_on_line(pull, "shop/invites.py", 5, sample.REVIEW_COMMENT)
    assert GOAL in pull.summary
    assert repo.ledger(f"docs/reviews/goals/{GOAL}.json")["baseline"]["count"] == 3

    with meanwhile():
        alice.comments(pull, "/acis remediate")
    [fix] = repo.pulls(head=f"acis/{GOAL}")
    replies = pull.replies()
    assert len(replies) == len(set(replies))
    assert any(f"#{fix.number}" in reply or f"/{fix.number}" in reply for reply in replies)
    assert "secrets.choice(ALPHABET)" in fix.file("shop/sessions.py")
    assert "random" not in fix.file("shop/sessions.py")
    assert fix.check("acis/goals").conclusion == "success"

    with meanwhile():
        owner.merges(fix)
        later = bob.opens_pull(repo, sample.GIFT_CARDS)
        unrelated = bob.opens_pull(repo, {"shop/tax.py": "RATE = 0.2\n"})
    assert repo.ledger(f"docs/reviews/goals/{GOAL}.json")["progress"]["status"] == "achieved"
    check = later.check("acis/goals")
    assert check.conclusion == "failure"
    [note] = check.annotations
    assert (note["path"], note["start_line"]) == ("shop/gift_cards.py", 5)
    assert "unguessable" in note["message"]
    assert unrelated.check("acis/goals").conclusion == "success"
    assert unrelated.summary is None
