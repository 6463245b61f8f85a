"""Changes to a decision between its approval and the publication of its status."""

import pytest

from tests.binding.records import CODE, NEW, PATH, gate, record, state
from tests.decisions.samples import FILES, FIRST, adr, approved_pull, history, says, verdict

DRAFTED = "T4CT1CS/decisions/draft/0002-no-eval.md"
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
    repo.settle()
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


def test_an_arrow_cannot_add_a_supersession_unapproved(new_repo, alice, bob):
    repo = new_repo(FILES | CODE | record())
    text = adr(3, "Use MySQL", "Accepted\n\nSupersedes ADR-0001")
    bob.merges(approved_pull(repo, bob, alice, {THIRD: text}))
    publish(repo, alice)
    edit = text.replace("ADR-0001", "ADR-0001 → Superseded by ADR-0002")
    assert verdict(bob.opens_pull(repo, {THIRD: edit})) == "pending"


def test_publishing_a_successor_makes_no_cycle(new_repo, alice, bob):
    second = adr(2, status="Accepted 2026-03-02; supersedes ADR-0001")
    first = adr(1, "Use Postgres", "Superseded by ADR-0002")
    repo = new_repo(FILES | {FIRST: first, "docs/adr/0002-queue.md": second})
    third = adr(3, "Batch email", "Accepted\n\nSupersedes ADR-0002")
    bob.merges(approved_pull(repo, bob, alice, {THIRD: third}))
    [publication] = repo.pulls("acis/publish")
    assert verdict(publication) == "success"


def test_a_correction_retires_only_what_it_newly_names(new_repo, alice, bob):
    repo = new_repo(FILES | CODE | record())
    text = adr(3, status="Accepted\n\nSupersedes ADR-0002")
    first = approved_pull(repo, bob, alice, {THIRD: text})
    bob.merges(first)
    assert "now Approved" in says(alice, first, "/acis undo 2")
    pull = corrected(repo, alice, bob, {THIRD: text.replace("0002", "0002 and ADR-0001")})
    bob.merges(pull)
    assert (state(repo, "0001"), state(repo)) == ("Superseded", "Approved")


def test_a_correction_merged_unapproved_asks_for_approval_again(unpublished, bob):
    pull = bob.opens_pull(unpublished, reworded(record("Proposed")))
    assert verdict(pull) == "pending"
    bob.merges(pull)
    after = state(unpublished), gate(bob.opens_pull(unpublished, NEW))
    assert after == ("Revised", "success")


def test_a_correction_reviewed_just_before_its_merge_keeps_the_rule(unpublished, alice, bob):
    pull = bob.opens_pull(unpublished, reworded(record("Proposed")))
    unpublished.settle()
    with unpublished.webhooks_held(seed=1):
        alice.reviews(pull, "APPROVE")
        bob.merges(pull, "squash")
    after = state(unpublished), gate(bob.opens_pull(unpublished, NEW))
    assert after == ("Approved", "failure")


def test_a_correction_outlives_the_move_to_active(new_repo, alice, bob):
    repo, files = new_repo(FILES | CODE), record("Proposed", path=DRAFTED)
    files[DRAFTED] += "".join(f"\nParagraph {n} of the reasons.\n" for n in range(20))
    bob.merges(approved_pull(repo, bob, alice, files))
    pull = corrected(repo, alice, bob, reworded(files))
    publish(repo, alice)
    check = pull.check("acis/decisions")
    assert (check.conclusion, "error of its own" in check.summary) == ("success", False)


def test_reverting_the_edit_restores_the_approval(unpublished, bob):
    bob.pushes(unpublished, reworded(record("Proposed")))
    unpublished.settle()
    bob.pushes(unpublished, record("Proposed"))
    after = state(unpublished), gate(bob.opens_pull(unpublished, NEW))
    assert after == ("Approved", "failure")


def test_an_approval_on_the_default_branch_holds_for_its_text(new_repo, alice, bob):
    repo = new_repo(FILES | CODE | record("Proposed"))
    issue = alice.opens_issue(repo)
    says(alice, issue, "/rate 2 all=9")
    assert "is approved" in says(alice, issue, "/approve 2")
    bob.pushes(repo, reworded(record("Proposed")))
    assert state(repo) == "Revised"


def test_a_correction_does_not_undo_a_rejection(unpublished, alice, bob):
    pull = corrected(unpublished, alice, bob, reworded(record("Proposed")))
    says(alice, alice.opens_issue(unpublished), "/acis state 2 rejected too strict")
    unpublished.settle()
    bob.merges(pull)
    assert state(unpublished) == "Rejected"


def test_the_approver_is_told_of_a_stuck_predecessor(new_repo, alice, bob):
    repo = new_repo(FILES | CODE | record())
    says(alice, alice.opens_issue(repo), "/acis state 2 stuck waiting")
    third = adr(3, status="Accepted\n\nSupersedes ADR-0002")
    assert "it retires 0002" in approved_pull(repo, bob, alice, {THIRD: third}).summary


def test_the_rule_binds_behind_a_queued_correction(unpublished, owner, alice, bob):
    repo = unpublished
    repo.require_checks("acis/decisions")
    owner.enqueues(corrected(repo, alice, bob, reworded(record("Proposed"))))
    behind = bob.opens_pull(repo, NEW)
    assert gate(behind) == "failure"
    assert gate(owner.enqueues(behind)) == "failure"


def test_a_correction_overtaken_by_a_later_status_was_approved(new_repo, owner, alice, bob):
    settings = {".github/acis.toml": '[decisions]\npublish = "push"\n'}
    repo, files = new_repo(FILES | CODE | settings), record("Proposed", path=DRAFTED)
    files[DRAFTED] += "".join(f"\nParagraph {n} of the reasons.\n" for n in range(20))
    repo.require_checks("acis/decisions")
    first = approved_pull(repo, bob, alice, files)
    bob.merges(first)
    repo.settle()
    active = DRAFTED.replace("draft", "active")
    pull = corrected(repo, alice, bob, {active: repo.file(active).replace("graph 9 ", " 9 ")})
    says(alice, first, "/acis state inprogress")
    repo.settle()
    bob.merges(pull)
    assert [it["reason"] for it in history(repo) if "without approval" in it["reason"]] == []
