"""Settings that would undo a decision, or the bot itself."""

import os

import pytest

from tests.binding.records import CODE, NEW, gate, record
from tests.decisions.samples import adr, approved_pull, says
from tests.insights import team

TOML = ".github/acis.toml"


@pytest.mark.parametrize(
    "settings",
    [
        'exclude = ["docs/"]',
        '[decisions]\nfolders = ["docs/adrs"]',
        '[decisions]\nfolders = ["*/adr"]',
        '[decisions]\nstatuses = {Accepted = "Aproved"}',
    ],
    ids=["exclude", "misspelt-folder", "glob", "misspelt-state"],
)
def test_settings_do_not_lift_a_decisions_rules_in_silence(new_repo, bob, settings):
    repo = new_repo(CODE | record())
    pull = bob.opens_pull(repo, {TOML: settings})
    assert "0002 would no longer be read as approved" in pull.check("acis/decisions").summary


def test_publishing_keeps_a_symbolic_link(checkout, new_repo):
    checkout.write({"AGENTS.md": "# Notes\n\nRun make.\n"})
    os.symlink("AGENTS.md", checkout.path / "CLAUDE.md")
    checkout.commit(CODE | record() | {TOML: '[knowledge]\nagents_file = "CLAUDE.md"\n'})
    repo = new_repo(checkout.path)
    assert repo.pulls("acis/publish") == []


def test_the_agents_file_passes_the_gate(new_repo):
    ruled = record(rules="rules:\n  - pattern: moment\n", path="docs/adr/0002-drop-moment.md")
    repo = new_repo(CODE | ruled | {TOML: '[knowledge]\nagents_file = "AGENTS.md"\n'})
    [publication] = repo.pulls("acis/publish")
    assert gate(publication) == "success"


def test_init_takes_no_source_folder_for_the_records(checkout):
    checkout.commit({"src/decision/README.md": "# The engine\n", "src/decision/engine.py": ""})
    checkout.acis("init")
    checkout.commit(team.record(1))
    assert [it["id"] for it in checkout.json("list")] == ["0001"]


def test_init_excludes_only_the_vendor_folder_that_it_found(checkout):
    own = {"app/views/vendor/payout.py": "eval(a)\n", "vendor/lib.py": ""}
    checkout.commit(CODE | own | record())
    assert checkout.json("measure")[0]["count"] == 2
    checkout.acis("init")
    assert checkout.json("measure")[0]["count"] == 2


def test_the_ledger_is_never_the_default_branch(repo, bob):
    check = bob.opens_pull(repo, {TOML: 'ledger = "main"\n'}).check("acis/decisions")
    assert (check.conclusion, "a branch of its own" in check.summary) == ("failure", True)


def test_moving_the_ledger_says_how_to_keep_it(repo, bob):
    pull = bob.opens_pull(repo, {TOML: 'ledger = "refs/acis/ledger"\n'})
    assert "starts empty" in pull.check("acis/decisions").summary


def test_oracles_may_be_named_in_one_string(new_repo, alice, bob):
    repo = new_repo({TOML: '[decisions.roles]\noracle = "alice, owner"\n'})
    assert says(alice, bob.opens_pull(repo, team.record(1)), "/rate all=9").startswith("Rated")


def test_a_branch_named_acis_does_not_silence_the_bot(new_ground, alice, bob):
    repo = new_ground().new_repo(CODE, installed=False)
    pull = bob.opens_pull(repo, {TOML: ""}, branch="acis")
    repo.github.install(repo.state, repo.github.user("owner"))
    bob.pushes(pull, {TOML: "# Ours\n"})
    assert gate(pull) == "success"
    assert "Rename that branch" in says(alice, pull, "/goal --pattern eval")


def test_an_older_branch_draws_no_settings_warning(new_repo, alice, bob):
    before = "[goals]\ndraft_after = 3\n\n# a\n# b\n# c\n\n[decisions]\nthreshold = 90\n"
    repo = new_repo(CODE | {TOML: before})
    pull = bob.opens_pull(repo, {TOML: before.replace("= 3", "= 4")})
    moved = record(path="docs/choices/0002-no-eval.md")
    alice.pushes(repo, moved | {TOML: before + 'folders = ["docs/choices"]\n'})
    bob.pushes(pull, {"README.md": "# Shop\n"})
    assert "no longer be read" not in pull.check("acis/decisions").summary


@pytest.mark.parametrize("status", ["Proposed", "Archived"])
def test_hiding_any_record_that_binds_draws_a_warning(new_repo, alice, bob, status):
    repo = new_repo(CODE | (record(status) if status == "Archived" else {}))
    if status == "Proposed":
        bob.merges(approved_pull(repo, bob, alice, record(status)))
    assert gate(bob.opens_pull(repo, NEW)) == "failure"
    pull = bob.opens_pull(repo, {TOML: 'exclude = ["docs/"]\n'})
    assert "no longer be read" in pull.check("acis/decisions").summary


def test_init_takes_a_folder_that_has_only_its_template(checkout):
    folder = "docs/architecture-decisions"
    checkout.commit(
        {f"{folder}/README.md": "# Decisions\n", f"{folder}/template.md": adr(0, "Title")}
    )
    checkout.acis("init")
    checkout.commit({f"{folder}/0002-queue-email.md": adr()})
    assert [it["id"] for it in checkout.json("list")] == ["0002"]
