"""`remediate --manifest`."""

import json

import pytest

from tests.harness.models import Use

PATH = "docs/manifests/tokens.json"
CODE = "shop/tokens.py"
GOAL = {"id": "G1", "detection": {"pattern": r"random\.random\(", "file_types": ["*.py"]}}
FILES = {
    CODE: "def token():\n    return random.random()\n",
    "docs/reviews/goals/G1.json": json.dumps(GOAL),
}
PLAIN = ["--no-behavioral", "--no-consensus", "--skip-quality-gate"]


def manifest(status="resolved", command=f"! grep -q urlopen {CODE}"):
    rules = [{"pattern": "uuid1", "file_types": ["*.py"]}]
    decision = {"id": "DEC-1", "name": "Randomness", "value": "secrets", "rules": rules}
    offline = {"discipline": "offline", "principle": "No network.", "test_command": command}
    fields = {
        "manifest_id": "tokens",
        "status": status,
        "decisions": {"resolved": [decision]},
        "disciplines": {"items": [offline]},
        "formal_tests": {"DEC-1": {"test_command": f"grep -q 'def token' {CODE}"}},
    }
    return {PATH: json.dumps(fields)}


def fixes_with(model, *calls):
    """Each iteration writes the next of these calls."""
    edits = [Use("edit_file", path=CODE, old="random.random()", new=call) for call in calls]
    done = {"summary": "Replaced it."}
    model.on("Fix", lambda call: done if call.results else edits.pop(0) if edits[1:] else edits[0])


@pytest.fixture
def project(checkout, model):
    checkout.commit(FILES | manifest())
    checkout.env |= model.env
    return checkout


def test_a_fix_that_breaks_a_decision_or_a_discipline_is_undone(project, model):
    fixes_with(model, "uuid1()", "urlopen(RANDOM)", "secrets.token_hex()")
    done = project.acis("remediate", "G1", "--manifest", PATH, *PLAIN)
    assert "GOAL_G1_ACHIEVED" in done.stdout
    assert "secrets.token_hex()" in project.git("show", f"acis/G1:{CODE}")
    assert not any(
        call in project.git("log", "-p", "main..acis/G1") for call in ("uuid1", "urlopen")
    )

    first, second, third = (call.text for call in model.asked("Fix") if not call.results)
    assert "Randomness: secrets" in first
    assert "offline: No network." in first
    assert "DEC-1 (Randomness) is decided: secrets" in second
    assert "discipline offline" in third


def test_a_fixer_that_insists_ends_blocked(project, model):
    fixes_with(model, "uuid1()")
    assert (
        "GOAL_G1_BLOCKED" in project.acis("remediate", "G1", "--manifest", "tokens", *PLAIN).stdout
    )


@pytest.mark.parametrize(
    ("name", "told"),
    [("tokens", "acis resolve tokens"), ("../tokens.json", "There is no manifest")],
)
def test_it_takes_a_resolved_manifest_of_this_repository(project, model, name, told):
    project.commit(manifest("pending"))
    (project.path.parent / "tokens.json").write_text(manifest()[PATH])
    done = project.acis("remediate", "G1", "--manifest", name)
    assert told in done.stdout + done.stderr
    assert (done.returncode > 0, model.calls) == (True, [])


def test_the_app_runs_only_a_merged_manifest_and_in_the_sandbox(model, new_repo, alice, tmp_path):
    repo = new_repo(FILES)
    pull = alice.opens_pull(repo, manifest(command=f"touch {tmp_path}/ran; test -f {CODE}"))
    fixes_with(model, "secrets.token_hex()")
    asking = f"/acis remediate G1 --manifest {PATH} {' '.join(PLAIN)}"
    alice.comments(pull, asking)
    assert "There is no manifest" in pull.next_reply()

    alice.merges(pull)
    alice.comments(pull, asking)
    pull.replies()
    [fix] = repo.pulls("acis/G1")
    assert "discipline offline" in fix.body
    assert not (tmp_path / "ran").exists()
