"""From a pull request to the default branch."""

import random

import pytest

from tests.decisions.samples import (
    CHECK,
    FILES,
    FIRST,
    PATH,
    POSTGRES,
    adr,
    approved_pull,
    history,
    rated_pull,
    ratings,
    row,
    says,
    verdict,
)


def states(repo, id="0002"):
    return [step["toState"] for step in history(repo, id) if step["fromState"] != step["toState"]]


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("method", ["merge", "squash", "rebase"])
def test_ratings_and_history_land_in_either_order(repo, owner, alice, bob, method, reverse):
    pull = rated_pull(repo, bob, alice)
    with repo.webhooks_held(reverse=reverse):
        alice.comments(pull, "/approve")
        owner.merges(pull, method)
    assert "is approved" in pull.next_reply()
    assert states(repo) == ["Proposed", "Consult", "Revised", "Approved"]
    assert history(repo)[-1]["reason"] == f"Merged in #{pull.number}"
    assert (row(repo)["score"], len(ratings(repo))) == (90, 1)
    assert not [path for path in repo.files("acis/ledger") if ".pull-" in path]
    assert pull.labels == ["decision:approved"]
    assert "final" in says(bob, pull, "/acis undo")


def test_a_command_with_an_id_works_anywhere(repo, owner, alice, bob):
    pull = approved_pull(repo, bob, alice)
    owner.merges(pull)
    issue = alice.opens_issue(repo)
    assert "Which decision?" in says(alice, issue, "/acis state in progress")
    assert says(alice, issue, "/acis state 2 in progress") == "0002 is now InProgress."
    assert (pull.labels, issue.labels) == (["decision:inprogress"], [])
    assert "Approved → InProgress" in says(alice, issue, "/acis history ADR-2")
    assert "| 0001 | Approved |" in says(alice, issue, "/acis list")


@pytest.mark.parametrize("lost", [False, True])
def test_a_record_merged_regardless_is_believed(repo, owner, bob, lost):
    repo.settle()
    with repo.webhooks_lost() if lost else repo.webhooks_doubled():
        pull = bob.opens_pull(repo, {PATH: adr(status="Accepted")})
        repo.settle()
        owner.merges(pull)
    repo.tend()
    assert row(repo)["status"] == "Approved"
    assert sum("unapproved" in step["reason"] for step in history(repo)) == 1


def test_a_record_merged_as_a_proposal_is_approved_later(repo, owner, alice, bob):
    pull = rated_pull(repo, bob, alice)
    owner.merges(pull)
    assert "you are an author" in says(bob, pull, "/approve")
    assert "is approved" in says(alice, pull, "/approve")
    assert pull.labels == ["decision:approved"]


def test_what_was_there_needs_only_a_row_and_a_pushed_status_is_a_transition(repo, owner):
    assert row(repo, "0001")["status"] == "Approved"
    assert not [path for path in repo.files("acis/ledger") if path.startswith(".index/states")]
    owner.pushes(repo, {FIRST: POSTGRES.replace("Accepted", "Deprecated")})
    [step] = history(repo, "0001")
    assert (step["fromState"], step["toState"]) == ("Approved", "Deprecated")


def test_an_approved_and_merged_record_supersedes_another_once(repo, owner, alice, bob):
    status = "Proposed\n\nSupersedes [1. Use Postgres](0001-use-postgres.md)"
    pull = approved_pull(repo, bob, alice, {PATH: adr(status=status)})
    assert row(repo, "0001")["status"] == "Approved"
    owner.merges(pull)
    assert history(repo, "0001")[-1]["reason"] == "Superseded by 0002"
    assert says(alice, pull, "/acis undo 1") == "0001 is now Approved."
    repo.tend()
    assert row(repo, "0001")["status"] == "Approved"


def test_a_reverted_successor_supersedes_nothing_until_it_lands_again(repo, owner, alice, bob):
    successor = {PATH: adr(status="Proposed\n\nSupersedes [1](0001-use-postgres.md)")}
    owner.merges(approved_pull(repo, bob, alice, successor))
    assert row(repo, "0001")["status"] == "Superseded"
    owner.pushes(repo, {PATH: None})
    assert row(repo, "0001")["status"] == "Approved"
    owner.pushes(repo, successor)
    assert row(repo, "0001")["status"] == "Superseded"


@pytest.mark.parametrize(("damage", "score"), [({}, 90), ({".index/decisions.json": "[1"}, None)])
def test_the_ledger_starts_with_what_the_command_line_recorded(
    checkout, new_repo, owner, damage, score
):
    checkout.commit({PATH: adr()})
    for words in ("rate 0002 all=9", "approve 0002"):
        checkout.acis(*words.split())
    checkout.commit(damage)
    repo = new_repo({path: checkout.read(path) for path in checkout.git("ls-files").split("\n")})
    assert (row(repo)["status"], row(repo).get("score")) == ("Approved", score)
    owner.pushes(repo, {PATH: repo.file(PATH) + "More.\n"})
    assert row(repo)["status"] == "Approved"


def test_records_that_the_command_line_never_indexed_are_adopted(checkout, new_repo):
    checkout.commit({FIRST: POSTGRES})
    checkout.acis("index")
    checkout.commit({PATH: adr(status="Accepted\n\nSupersedes [1](0001-use-postgres.md)")})
    repo = new_repo({path: checkout.read(path) for path in checkout.git("ls-files").split("\n")})
    assert [row(repo, id)["status"] for id in ("0001", "0002")] == ["Approved"] * 2


def test_two_that_claim_one_id_cannot_both_merge_green(repo, owner, alice, bob):
    first = approved_pull(repo, bob, alice)
    second = approved_pull(repo, bob, alice, {"docs/adr/0002-cache.md": adr(2, "Cache")})
    for pull, other in ((first, second), (second, first)):
        [note] = pull.check(CHECK).annotations
        assert note["annotation_level"] == "warning"
        assert f"#{other.number} also claims" in note["message"]
        assert "0003 is free" in note["message"]
    owner.merges(first)
    assert verdict(second) == "failure"

    bob.pushes(second, {"docs/adr/0002-cache.md": None, "docs/adr/0003-cache.md": adr(3, "Cache")})
    assert len(ratings(repo, "0003", second)) == 1
    says(alice, second, "/approve")
    assert (verdict(second), second.check(CHECK).annotations) == ("success", [])


def test_a_record_does_not_claim_its_own_id_from_another_pull_request(repo, bob):
    first = bob.opens_pull(repo, {PATH: adr()})
    second = bob.opens_pull(repo, {PATH: adr(), "queue.py": "x = 1\n"})
    assert "also claims" not in str([pull.check(CHECK).annotations for pull in (first, second)])


def test_an_approved_revert_stays_approved(repo, owner, alice, bob):
    owner.merges(approved_pull(repo, bob, alice))
    revert = bob.opens_pull(repo, {PATH: None})
    says(alice, revert, "/approve")
    owner.merges(revert)
    assert [it["toState"] for it in history(repo)[3:]] == ["Approved"] * 4


def test_a_closed_pull_request_releases_its_id_and_keeps_its_ratings(repo, alice, bob):
    first = rated_pull(repo, bob, alice)
    second = bob.opens_pull(repo, {"docs/adr/0002-cache.md": adr(2, "Cache")})
    assert "#1 also claims" in str(second.check(CHECK).annotations)
    bob.closes(first)
    assert "also claims" not in str(second.check(CHECK).annotations)
    assert "closed" in says(alice, first, "/approve")
    bob.reopens(first)
    assert "is approved" in says(alice, first, "/approve")


def test_twenty_at_once(repo, owner, alice, bob):
    shuffled = random.Random(20).sample
    pulls = {
        f"{n:04}": bob.opens_pull(repo, {f"docs/adr/{n:04}-d{n}.md": adr(n, f"Choice {n}")})
        for n in range(2, 22)
    }
    repo.settle()
    for pull in shuffled(list(pulls.values()), 20):
        alice.comments(pull, "/rate all=9")
        owner.comments(pull, "/rate all=10")
    for pull in shuffled(list(pulls.values()), 20):
        alice.comments(pull, "/approve")
    assert {verdict(pull) for pull in pulls.values()} == {"success"}
    with repo.webhooks_held(seed=20):
        for pull in shuffled(list(pulls.values()), 20):
            owner.merges(pull, "squash")
    for id, pull in pulls.items():
        assert len(pull.replies()) == 3
        assert (row(repo, id)["status"], row(repo, id)["score"]) == ("Approved", 95)
        assert [rating["actor"] for rating in ratings(repo, id)] == ["alice", "owner"]
        assert "unapproved" not in str(history(repo, id))
    assert len(repo.ledger(".index/decisions.json")["decisions"]) == 21


def test_only_the_present_state_may_be_written_without_consent(repo, alice, bob):
    issue = alice.opens_issue(repo)
    says(alice, issue, "/acis state 1 deprecated")
    deprecated = {FIRST: POSTGRES.replace("Accepted", "Deprecated")}
    assert verdict(bob.opens_pull(repo, deprecated)) == "success"
    says(alice, issue, "/acis undo 1")
    assert verdict(bob.opens_pull(repo, deprecated)) == "pending"


def test_a_rating_leaves_the_registry_to_the_index(repo, alice, bob):
    def registry():
        return repo.file(".index/decisions.json", "acis/ledger")

    before = registry()
    pull = rated_pull(repo, bob, alice)
    assert (registry(), row(repo, pull=pull)["score"]) == (before, 90)

    says(alice, pull, "/rate 0001 all=8")
    log = repo.git("log", "--format=%s", "acis/ledger", "--", ".index/decisions.json")
    assert "thread" not in log
    assert [it["score"] for it in repo.ledger(".index/decisions.json")["decisions"]] == [80, 90]
    assert repo.file(".index/recent.json", "acis/ledger") is None


@pytest.mark.parametrize("status", ["Accepted", "Proposed"])
def test_commands_work_on_the_pull_request_that_moved_the_folder(new_repo, alice, bob, status):
    repo = new_repo(FILES)
    old = "docs/adr/0002-queue-email.md"
    bob.merges(approved_pull(repo, bob, alice, {old: adr(status=status)}))
    move = bob.opens_pull(repo, {old: None, old.replace("adr", "decisions"): adr(status=status)})
    assert verdict(move) == "success"
    bob.merges(move)
    assert "**Approved**" in says(alice, move, "/acis show 2")


def test_a_record_that_was_rejected_long_ago_has_nothing_to_undo(new_repo, bob):
    repo = new_repo(FILES | {PATH: adr(status="Rejected")})
    pull = bob.opens_pull(repo, {PATH: adr(status="Accepted", text="Second try.")})
    assert "write a new record" in pull.check("acis/decisions").summary


def test_renumbering_warns_of_the_actions_that_it_leaves_behind(new_repo, bob):
    action = "docs/actions/ready/0002-A1.md"
    repo = new_repo(FILES | {PATH: adr(status="Accepted"), action: "# Install\n"})
    pull = bob.opens_pull(repo, {PATH: None, PATH.replace("2", "5"): adr(5, status="Accepted")})
    notes = pull.check("acis/decisions").annotations
    assert [it["path"] for it in notes if "has no decision" in it["message"]] == [action]
    bob.pushes(pull, {action: "# Install\n\nDecision: 0005\n"})
    assert action not in [it["path"] for it in pull.check("acis/decisions").annotations]
