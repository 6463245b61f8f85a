import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.decisions.samples import (
    FILES,
    FIRST,
    PATH,
    POSTGRES,
    adr,
    approved_pull,
    history,
    says,
    verdict,
)
from tests.records.layouts import read

DRAFT, ACTIVE = (f"T4CT1CS/decisions/{folder}/FORGE-003.md" for folder in ("draft", "active"))
ACTION = "T4CT1CS/actions/{}/FORGE-003-A1.md".format
FORGE = "---\nstatus: Draft\n---\n\n# FORGE-003: Queue email\n\nSee [the map](../../map.md).\n"
GUIDE = "Read [why](../T4CT1CS/decisions/draft/FORGE-003.md#decision).\n"
LAID_OUT = {DRAFT: FORGE, "docs/guide.md": GUIDE}


def merge_publication(repo, person):
    [pull] = repo.pulls(head="acis/publish")
    assert pull.summary is None
    assert (verdict(pull), pull.labels) == ("success", [])
    person.merges(pull)
    assert repo.pulls() == []


def test_ordinary_records_get_only_their_status_lines(new_repo, alice, bob):
    repo = new_repo(FILES)
    assert repo.pulls() == []
    text = adr(status="Proposed\n\nSupersedes [1](0001-use-postgres.md)")
    alice.merges(approved_pull(repo, bob, alice, {PATH: text}))
    [publication] = repo.pulls(head="acis/publish")
    assert publication.changed_files == [FIRST, PATH]
    before = history(repo), history(repo, "0001")

    merge_publication(repo, alice)
    assert repo.file(PATH) == text.replace("Proposed", "Accepted")
    successor = "Superseded by [ADR-0002](0002-queue-email.md)"
    assert repo.file(FIRST) == POSTGRES.replace("Accepted", successor)
    assert (history(repo), history(repo, "0001")) == before


def test_a_publication_is_withdrawn_once_a_person_has_done_the_same(new_repo, alice, bob):
    repo = new_repo(FILES)
    alice.merges(approved_pull(repo, bob, alice))
    assert len(repo.pulls(head="acis/publish")) == 1
    alice.pushes(repo, {PATH: adr(status="Accepted")})
    assert repo.pulls() == []


@pytest.mark.parametrize("way", ["pull", "push"])
def test_a_record_goes_from_draft_to_completed_by_its_actions(new_repo, alice, bob, way):
    repo = new_repo(LAID_OUT | {".github/acis.toml": f"[decisions]\npublish = '{way}'\n"})
    issue = alice.opens_issue(repo)

    def publishes(command):
        says(alice, issue, command)
        if way == "pull":
            merge_publication(repo, alice)
        assert repo.pulls() == []
        return read(repo.file(ACTIVE)).front_matter

    assert repo.pulls() == []
    assert publishes("/acis submit FORGE-003")["status"] == "Consult"
    assert repo.file(DRAFT) is None
    assert repo.file("docs/guide.md") == GUIDE.replace("draft", "active")

    front = publishes("/rate FORGE-003 9 9 9 8 10 9 9 10 10 10")
    assert (front["status"], front["score"], front["ratings"]["Clarity"]) == ("Revised", 90.9, 9)
    assert publishes("/approve FORGE-003")["status"] == "Approved"
    publishes("/acis action new FORGE-003 Add the worker")
    assert publishes("/acis action start FORGE-003-A1")["status"] == "InProgress"
    assert repo.file(ACTION("in-progress"))
    publishes("/acis action done FORGE-003-A1")
    front = publishes("/acis state FORGE-003 completed")

    steps = json.loads(repo.file("T4CT1CS/.index/states/FORGE-003.json"))["transitions"]
    states = ["Proposed", "Consult", "Revised", "Approved", "InProgress", "Completed"]
    assert [step["toState"] for step in steps] == states
    assert (front["status"], front["stateHistory"]) == ("Completed", 6)
    assert front["lastTransition"] == steps[-1]["timestamp"][:19] + "Z"
    assert [path for path in repo.files() if "/actions/" in path] == [ACTION("done")]
    assert json.loads(repo.file("T4CT1CS/.index/ratings/FORGE-003.json"))["ratings"]
    [row] = json.loads(repo.file("T4CT1CS/.index/decisions.json"))["decisions"]
    assert (row["path"], row["status"], row["score"]) == (ACTIVE, "Completed", 90.9)


def test_in_a_checkout_the_file_follows_each_command_and_is_archived(checkout):
    checkout.commit(LAID_OUT)
    for command in ("submit 3", "rate 3 all=9 --as oracle", "approve 3"):
        assert checkout.acis(*command.split()).returncode == 0
    assert "status: Approved\n" in checkout.read(ACTIVE)
    for state in ("inprogress", "completed"):
        assert checkout.acis("state", "3", state).returncode == 0

    later = datetime.now(UTC) + timedelta(days=31)
    checkout.acis("tend", "--now", later.isoformat())
    archived = f"T4CT1CS/decisions/_archive/{later:%Y-%m}/FORGE-003.md"
    assert "[the map](../../../map.md)" in checkout.read(archived)
    assert archived in checkout.read("docs/guide.md")
    assert [(it["path"], it["state"]) for it in checkout.json("list")] == [(archived, "Archived")]
    assert not [path for path in checkout.json("tend")["written"] if path.startswith("T4CT1CS")]


def test_a_folder_keeps_its_own_word_for_a_state(checkout):
    checkout.commit({FIRST: adr(1, "Postgres", "Approved"), PATH: adr()})
    checkout.acis("rate", "2", "all=9", "--as", "oracle")
    assert checkout.read(PATH) == adr()
    checkout.acis("approve", "2")
    checkout.acis("state", "2", "inprogress")
    assert checkout.read(PATH) == adr(status="Approved")
    assert checkout.json("show", "2")["state"] == "InProgress"


def test_publishing_can_be_turned_off(new_repo, alice, bob):
    repo = new_repo(FILES | {".github/acis.toml": "[decisions]\npublish = 'off'\n"})
    alice.merges(approved_pull(repo, bob, alice))
    assert (repo.pulls(), repo.file(PATH)) == ([], adr())
