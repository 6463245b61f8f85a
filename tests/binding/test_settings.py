"""Settings that would undo a decision, or the bot itself."""

import os

import pytest

from tests.binding.records import CODE, gate, record
from tests.decisions.samples import says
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
