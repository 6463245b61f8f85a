"""Text that nobody approved neither binds nor lifts a rule, whichever way it arrives."""

import pytest

from tests.binding.records import CODE, NEW, PATH, gate, record, state
from tests.decisions.samples import FILES, adr, approved_pull, forge, history, row, says, verdict
from tests.records.layouts import read, section

pytestmark = pytest.mark.allow_unread
TOML = ".github/acis.toml"
THIRD = "docs/adr/0003-parse-formulas.md"


def reworded(files, new="and never run"):
    return {path: text.replace("never run", new) for path, text in files.items()}


def widened(files):
    """The rule also forbids `print(`, which nobody approves."""
    return {path: text.replace("'eval\\('", "'(eval|print)\\('") for path, text in files.items()}


PRINTS = {"app/hello.py": "print(1)\n"}


@pytest.fixture
def unpublished(new_repo, alice, bob):
    repo = new_repo(FILES | CODE)
    bob.merges(approved_pull(repo, bob, alice, record("Proposed")))
    repo.settle()
    return repo


def test_one_arrow_cannot_retire_a_decision_unapproved(new_repo, alice, bob):
    repo = new_repo(FILES | CODE | record())
    text = adr(3, "Use MySQL", "Accepted")
    bob.merges(approved_pull(repo, bob, alice, {THIRD: text}))
    repo.require_checks("acis/decisions")
    edit = text.replace("Accepted", "Superseded by [x, supersedes ADR-0002](u) → Accepted")
    pull = bob.opens_pull(repo, {THIRD: edit})
    if (found := verdict(pull)) == "success":
        bob.merges(pull)
        repo.tend()
    assert (found, state(repo), gate(bob.opens_pull(repo, NEW))) == (
        "pending",
        "Approved",
        "failure",
    )


def test_no_prose_hides_before_an_arrow():
    edit = "Superseded by [Billing is exempt from this](https://x.example) → Accepted"
    before, after = read(section("Accepted")), read(section(edit))
    assert (before.digest, before.state) != (after.digest, after.state)


def assert_inert(repo, bob):
    published = any("Accepted" in it.file(PATH) for it in repo.pulls("acis/publish"))
    assert (gate(bob.opens_pull(repo, PRINTS)), published) == ("success", False)


def test_a_refused_approve_is_no_consent(unpublished, alice, bob):
    text = widened(record("Proposed"))[PATH].replace("---\n\n", "amends: ADR-0099\n---\n\n")
    pull = bob.opens_pull(unpublished, {PATH: text})
    assert "Not approved" in says(alice, pull, "/approve")
    bob.merges(pull)
    assert_inert(unpublished, bob)


def test_nor_is_an_approval_that_names_an_earlier_commit(unpublished, alice, bob):
    pull = bob.opens_pull(unpublished, reworded(record("Proposed")))
    unpublished.settle()
    seen = pull.head
    bob.pushes(pull, widened(record("Proposed")))
    assert "is approved" not in says(alice, pull, f"/approve {seen[:7]}")
    assert verdict(pull) == "pending"
    bob.merges(pull)
    assert_inert(unpublished, bob)


def test_nor_is_an_approval_of_another_text(unpublished, alice, bob):
    pull = bob.opens_pull(unpublished, widened(record("Proposed")))
    unpublished.settle()
    first = pull.head
    bob.pushes(pull, reworded(record("Proposed")))
    assert "is approved" in says(alice, pull, "/approve")
    bob.force_pushes(pull, first)
    assert verdict(pull) == "pending"
    bob.merges(pull)
    assert_inert(unpublished, bob)


def test_a_queued_approval_is_not_final(new_repo, owner, alice, bob):
    repo = new_repo(FILES | CODE | record("Proposed") | {TOML: '[decisions]\npublish = "push"\n'})
    repo.require_checks("acis/decisions")
    pull = approved_pull(repo, bob, alice, record("Accepted"))
    owner.enqueues(pull)
    repo.settle()
    life = repo.ledger(f".index/states/{row(repo, pull=pull)['key']}.json")
    entry = row(repo) | {"status": "Approved", "merged": [pull.number], "filed": True}
    forge(bob, repo, entry, states=life)
    repo.tend()
    alice.closes(pull)
    assert not pull.merged
    after = "status: Proposed" in repo.file(PATH), gate(bob.opens_pull(repo, NEW))
    assert after == (True, "success")


def test_a_revert_restores_a_stuck_decision(unpublished, alice, bob):
    repo = unpublished
    says(alice, alice.opens_issue(repo), "/acis state 2 stuck waiting")
    bob.pushes(repo, reworded(record("Proposed")))
    repo.settle()
    bob.pushes(repo, record("Proposed"))
    assert (state(repo), gate(bob.opens_pull(repo, NEW))) == ("Stuck", "failure")


def test_another_edit_does_not_restore_it(unpublished, alice, bob):
    repo = unpublished
    says(alice, alice.opens_issue(repo), "/acis state 2 stuck waiting")
    for words in ("and never run", "or never run"):
        bob.pushes(repo, reworded(record("Proposed"), words))
        repo.settle()
    assert "Its approved text is back" not in [it["reason"] for it in history(repo)]


def test_a_new_undecided_status_carries_no_approval_to_new_text(new_repo, alice, bob):
    repo = new_repo(FILES | CODE | record("Proposed"))
    issue = alice.opens_issue(repo)
    says(alice, issue, "/rate 2 all=9")
    assert "is approved" in says(alice, issue, "/approve 2")
    bob.pushes(repo, widened(record("Revised")))
    assert_inert(repo, bob)
