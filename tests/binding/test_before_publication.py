"""Changes to a decision between its approval and the publication of its status."""

import pytest

from tests.binding.records import CODE, NEW, PATH, gate, record, state
from tests.decisions.samples import FILES, adr, approved_pull, history, says, verdict

THIRD = "docs/adr/0003-parse-formulas.md"


def reworded(files):
    return {path: text.replace("never run", "and never run") for path, text in files.items()}


def publish(repo, person):
    [publication] = repo.pulls("acis/publish")
    person.merges(publication)
    repo.settle()


@pytest.fixture
def unpublished(new_repo, alice, bob):
    """0002 is approved and merged, and binds. Its file still says Proposed."""
    repo = new_repo(FILES | CODE)
    bob.merges(approved_pull(repo, bob, alice, record("Proposed")))
    assert gate(bob.opens_pull(repo, NEW)) == "failure"
    return repo


def corrected(repo, alice, bob, files):
    pull = bob.opens_pull(repo, files)
    assert "is approved" in says(alice, pull, "/approve")
    return pull


def test_an_approved_correction_before_publication_keeps_the_rule(unpublished, alice, bob):
    repo = unpublished
    bob.merges(corrected(repo, alice, bob, reworded(record("Proposed"))))
    assert state(repo) == "Approved"
    after = gate(bob.opens_pull(repo, NEW)), len(repo.pulls("acis/publish"))
    assert after == ("failure", 1)


def test_nor_does_it_revive_the_superseded_record(new_repo, alice, bob):
    repo = new_repo(FILES | CODE | record())
    successor = adr(3, "Sandbox formulas", "Proposed\n\nSupersedes ADR-0002")
    bob.merges(approved_pull(repo, bob, alice, {THIRD: successor}))
    assert gate(bob.opens_pull(repo, NEW)) == "success"
    bob.merges(corrected(repo, alice, bob, {THIRD: successor + "\nOne more line.\n"}))
    assert state(repo) == "Superseded"
    assert gate(bob.opens_pull(repo, NEW)) == "success"


def test_a_correction_that_merges_after_the_publication_was_approved(unpublished, alice, bob):
    pull = corrected(unpublished, alice, bob, reworded(record("Proposed")))
    assert "removes the rule" not in pull.check("acis/goals").summary
    publish(unpublished, alice)
    assert "removes the rule" not in pull.check("acis/goals").summary
    bob.merges(pull)
    assert [it["reason"] for it in history(unpublished) if "without approval" in it["reason"]] == []


def test_an_edit_that_nobody_approved_asks_for_approval_again(unpublished, alice, bob):
    bob.pushes(unpublished, reworded(record("Proposed")))
    other = bob.opens_pull(unpublished, NEW)
    assert (state(unpublished), gate(other)) == ("Revised", "success")
    assert "is approved" in says(alice, other, "/approve 2")
    assert gate(other) == "failure"


def test_so_does_an_approved_text_that_merges_with_another_edit(new_repo, alice, bob):
    repo = new_repo(FILES | CODE | record("Proposed"))
    text = record("Proposed")[PATH].replace("# 2. No eval", "# 2. No eval\n\nWhy we care.")
    first = approved_pull(repo, bob, alice, {PATH: text})
    bob.merges(bob.opens_pull(repo, reworded(record("Proposed"))))
    assert verdict(first) == "success"
    bob.merges(first)
    assert state(repo) == "Revised"
    assert "It needs approval from" in first.summary


@pytest.mark.parametrize("adopted", [False, True])
def test_the_approver_is_told_what_the_merge_retires(new_repo, alice, bob, adopted):
    repo = new_repo(
        FILES | CODE | record() | ({THIRD: adr(3, status="Accepted")} if adopted else {})
    )
    files = {THIRD: adr(3, status="Accepted\n\nSupersedes ADR-0002")}
    pull = corrected(repo, alice, bob, files) if adopted else approved_pull(repo, bob, alice, files)
    assert "it retires 0002 in full" in pull.summary
    bob.merges(pull)
    assert (state(repo), gate(bob.opens_pull(repo, NEW))) == ("Superseded", "success")
