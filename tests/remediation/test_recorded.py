"""Each kind of question, answered by a real but small model. Its answers are taken as they came."""

import sys

import pytest

from tests.remediation.project import FILES, GOAL, goal

PANEL = """
groups.perspectives.members = ["security-privacy", "end-user"]
groups.verifiers.members = ["security-privacy", "test-lead"]
"""
CONFIG = """
[remediation]
max_iterations = 1
test_command = "$PYTHON -m pytest -q {file}"
"""


@pytest.fixture
def run(checkout, cassette):
    files = {".github/acis-panel.toml": PANEL, ".github/acis.toml": CONFIG}
    checkout.commit(FILES | goal() | files | {"shop/tokens.py": "TOKEN = 1\n"})

    def remediate(tape, *flags):
        env = cassette(f"remediation-{tape}").env | {"PYTHON": sys.executable}
        return checkout.json("remediate", "G1", *flags, env=env)

    return remediate


def test_consensus_and_the_quality_gate(run, checkout):
    result = run("review", "--no-behavioral")
    assert [(vote["verdict"], vote["model"]) for vote in result["votes"]] == [
        ("APPROVE", "recorded")
    ] * 2
    assert "APPROVE, 3 of 5" in checkout.read(GOAL)
    assert result["result"] == "ACHIEVED"


def test_a_test_that_would_overwrite_the_code_is_dropped(run):
    result = run("test", "--no-consensus", "--skip-quality-gate")
    assert "`bank/pins.py` is taken" in result["not_run"]["behavioural test"]
    assert result["result"] == "ACHIEVED"


def test_perspectives(run):
    result = run("perspectives", "--discovery-only")
    assert {line.partition(":")[0] for line in result["advice"]} == {"security-privacy", "end-user"}
    assert "matches of `random.randrange`" in result["reason"]


def test_five_whys_and_a_consultation(run):
    only = "--no-behavioral", "--no-consensus", "--skip-quality-gate"
    result = run("whys", "--deep-5whys", "--force-consultation", *only)
    assert [line.partition(",")[0] for line in result["advice"]] == [*["Root cause"] * 3, "Advice"]
    assert result["result"] == "ACHIEVED"
