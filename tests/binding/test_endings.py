"""What a decision or a goal leaves behind when it ends, or cannot be fixed."""

import pytest

from bot.playground import sample
from tests.binding.records import CODE, RULE, gate, record, state
from tests.binding.test_the_loop import drafts, raise_it
from tests.decisions.samples import says
from tests.insights import team

TOML = ".github/acis.toml"
CONFIGURED = {TOML: ""}
FIXABLE = RULE + "    rewrite: parse(\n"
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


def test_lifting_a_rule_withdraws_its_fix(new_repo, owner, alice):
    repo = new_repo(CODE | record(rules=FIXABLE))
    issue = alice.opens_issue(repo)
    alice.comments(issue, "/acis remediate ADR-0002")
    [fix] = repo.pulls("acis/ADR-0002")
    alice.comments(issue, "/acis state 0002 deprecated We allow it now")
    owner.merges(*repo.pulls("acis/publish"))
    repo.tend()
    assert repo.ledger("docs/reviews/goals/ADR-0002.json")["progress"]["status"] == "dismissed"
    assert fix.state == "closed"


def test_dismissing_a_goal_closes_its_draft(new_repo, alice, bob):
    repo = new_repo(sample.FILES | CONFIGURED)
    third = raise_it(repo, bob, alice, 3)
    [draft] = drafts(repo)
    assert "is dismissed" in says(alice, third, "/acis dismiss PR1-G1 We changed our minds")
    repo.tend()
    assert draft.state == "closed"
