"""What a decision or a goal leaves behind when it ends, or cannot be fixed."""

import pytest

from bot.playground import sample
from tests.binding.records import CODE, gate, record, state
from tests.binding.test_the_loop import drafts, raise_it
from tests.decisions.samples import says
from tests.insights import team

TOML = ".github/acis.toml"
CONFIGURED = {TOML: ""}
pytestmark = pytest.mark.allow_unread


def approve(person, pull, *first):
    pull.repo.settle()
    for command in (*first, "/rate all=9", "/approve"):
        answer = says(person, pull, command)
    assert "is approved" in answer


def test_superseding_a_drafted_decision_lifts_its_rule(new_repo, owner, alice, bob):
    repo = new_repo(sample.FILES | CONFIGURED)
    third = raise_it(repo, bob, alice, 3)
    [draft] = drafts(repo)
    approve(alice, draft, "/acis submit")
    owner.merges(draft)
    repo.settle()
    alice.comments(draft, "/acis remediate ADR-0002")
    owner.merges(*repo.pulls("acis/PR1-G1-random-choice"))
    status = "Proposed\n\nSupersedes [2](0002-avoid-random-choice.md)"
    successor = bob.opens_pull(repo, team.record(3, "Allow it again", status))
    approve(alice, successor)
    assert "retires 0002 in full, with any rules" in successor.summary
    owner.merges(successor)
    assert (state(repo), gate(third)) == ("Superseded", "success")


def test_a_batch_with_no_fixer_does_not_make_a_decision_stuck(new_repo, alice):
    repo = new_repo(CODE | record())
    issue = alice.opens_issue(repo)
    assert "I cannot fix" in says(alice, issue, "/acis remediate ADR-0002")
    assert state(repo) == "Approved"
    alice.comments(issue, '/acis remediate-parallel --goals "*"')
    assert state(repo) == "Approved"


def test_the_advice_for_a_decisions_goal_names_the_record(new_repo, alice):
    repo = new_repo(CODE | record())
    answer = says(alice, alice.opens_issue(repo), "/acis remediate ADR-0002")
    assert "to the rule in `docs/adr/0002-no-eval.md`" in answer


@pytest.fixture
def narrowed(new_repo, owner, alice, bob):
    """The goal is about all the code. Its decision was narrowed to billing/ before the merge."""
    repo = new_repo(sample.FILES | {TOML: "", "billing/pay.py": "x = 1\n"})
    raise_it(repo, bob, alice, 3)
    [draft] = drafts(repo)
    [path] = draft.changed_files
    text = draft.file(path)
    assert "search_paths" not in text
    bob.pushes(
        draft, {path: text.replace("  from_goal:", "  search_paths: [billing]\n  from_goal:")}
    )
    approve(alice, draft, "/acis submit")
    owner.merges(draft)
    repo.settle()
    return repo


ELSEWHERE = {"shop/more.py": sample.INVITES["shop/invites.py"]}


def test_a_goal_still_advises_outside_its_decision(narrowed, bob):
    assert "PR1-G1" in bob.opens_pull(narrowed, ELSEWHERE).check("acis/goals").summary


def test_its_fix_enforces_it_outside_the_decision(narrowed, owner, alice, bob):
    alice.comments(alice.opens_issue(narrowed), "/acis remediate PR1-G1")
    owner.merges(*narrowed.pulls("acis/PR1-G1-random-choice"))
    narrowed.settle()
    assert gate(bob.opens_pull(narrowed, ELSEWHERE)) == "failure"
