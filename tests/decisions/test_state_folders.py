"""A repository that keeps its records and actions in state folders."""

import pytest

from tests.decisions.samples import history, row, says, verdict

DRAFT = """\
---
id: FORGE-003
status: Draft
---

# FORGE-003: Queue email

We send email from a queue.
"""


@pytest.mark.parametrize("publish", ["pull", "push"])
def test_from_draft_to_completed_by_its_actions(new_repo, owner, alice, bob, publish):
    repo = new_repo({".github/acis.toml": f'[decisions]\npublish = "{publish}"\n'})

    def published():
        for pull in repo.pulls():
            assert (verdict(pull), pull.labels, pull.summary) == ("success", [], None)
            owner.merges(pull)
        assert repo.pulls() == []
        return [path.removeprefix("T4CT1CS/") for path in repo.files() if "T4CT1CS" in path]

    def status():
        return repo.file("T4CT1CS/decisions/active/FORGE-003.md").split("status: ")[1].split()[0]

    pull = bob.opens_pull(repo, {"T4CT1CS/decisions/draft/FORGE-003.md": DRAFT})
    assert (verdict(pull), pull.labels) == ("success", ["decision:draft"])
    owner.merges(pull)

    assert "now Consult" in says(bob, pull, "/acis submit")
    assert "decisions/active/FORGE-003.md" in published()
    says(bob, pull, "/acis action new FORGE-003 Add the queue")
    assert "90.9" in says(alice, pull, "/rate 9 9 9 8 10 9 9 10 10 10")
    assert "you are an author" in says(bob, pull, "/approve")
    says(alice, pull, "/approve")
    assert "actions/ready/FORGE-003-A1.md" in published()
    assert status() == "Approved"

    for command, folder, state in (
        ("start FORGE-003-A1", "in-progress", "InProgress"),
        ("block FORGE-003-A1 no broker", "stuck", "Stuck"),
        ("done FORGE-003-A1", "done", "InProgress"),
    ):
        says(bob, pull, f"/acis action {command}")
        actions = [path for path in published() if path.startswith("actions/")]
        assert actions == [f"actions/{folder}/FORGE-003-A1.md"]
        assert (status(), pull.labels) == (state, [f"decision:{state.lower()}"])

    says(alice, pull, "/acis state completed")
    published()
    assert status() == row(repo, "FORGE-003")["status"] == "Completed"
    assert " ".join(step["toState"] for step in history(repo, "FORGE-003")) == (
        "Draft Proposed Consult Revised Approved InProgress Stuck InProgress Completed"
    )


def test_moving_a_draft_to_active_proposes_it(new_repo, owner, bob):
    draft, active = (f"T4CT1CS/decisions/{it}/FORGE-003.md" for it in ("draft", "active"))
    repo = new_repo({draft: DRAFT})
    pull = bob.opens_pull(repo, {draft: None, active: DRAFT})
    assert (verdict(pull), pull.labels) == ("pending", ["decision:consult"])
    bob.closes(pull)
    repo.settle()
    owner.pushes(repo, {draft: None, active: DRAFT})
    assert history(repo, "FORGE-003")[-1]["reason"] == "Moved to active/"
