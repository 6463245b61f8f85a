"""A goal's status rests on readings of the default branch as it is now."""

import pytest

from tasks.adapters import sandbox
from tests.goals.files import GOALS, evals, goal

pytestmark = pytest.mark.skipif(bool(sandbox.unavailable()), reason="needs bubblewrap")
CI = {"metric_id": "ci", "check": "tests"}
COVERAGE = {"metric_id": "coverage", "command": "cat c", "comparison": "gte", "expected_value": 80}


def stored(repo):
    return repo.ledger(f"{GOALS}/no-eval.json")


def status(repo):
    return stored(repo)["progress"]["status"]


def ci_concludes(repo, conclusion):
    run = {"name": "tests", "head_sha": repo.head(), "conclusion": conclusion}
    repo.api("POST", "check-runs", run, token=repo.github.workflow_token(repo.state))


def test_a_check_that_passes_when_run_again_achieves_the_goal(new_repo):
    repo = new_repo(goal(verifiable_metrics=[CI]) | evals(0))
    ci_concludes(repo, "failure")
    assert status(repo) == "pending"
    ci_concludes(repo, "success")
    assert status(repo) == "achieved"


@pytest.mark.parametrize("conclusion", ["skipped", "cancelled"])
def test_a_check_that_did_not_run_reopens_nothing(new_repo, owner, conclusion):
    repo = new_repo(goal(verifiable_metrics=[CI]) | evals(0))
    ci_concludes(repo, "success")
    before = stored(repo)["progress"]["history"]
    owner.pushes(repo, {"README.md": "Hello"})
    ci_concludes(repo, conclusion)
    assert (status(repo), stored(repo)["progress"]["history"]) == ("achieved", before)


def test_a_missing_check_hides_no_other_failure(new_repo, owner):
    repo = new_repo(goal(verifiable_metrics=[CI, COVERAGE]) | evals(0) | {"c": "90"})
    ci_concludes(repo, "success")
    assert status(repo) == "achieved"
    owner.pushes(repo, {"c": "10"})
    assert stored(repo)["progress"]["history"][-1]["action"] == "Reopened: coverage failed"


def test_a_reopened_goal_needs_new_readings(new_repo, owner):
    repo = new_repo(goal(verifiable_metrics=[CI]) | evals(0))
    ci_concludes(repo, "success")
    assert status(repo) == "achieved"
    owner.pushes(repo, evals(2))
    assert status(repo) == "pending"
    owner.pushes(repo, evals(0) | {"other.txt": "x"})
    assert status(repo) == "pending"
    ci_concludes(repo, "success")
    assert status(repo) == "achieved"


def test_a_repaired_script_is_run_though_it_is_out_of_scope(new_repo, owner):
    counting = goal(engine=None, detection={"command": "bash ./count.sh", "search_paths": ["src"]})
    repo = new_repo(counting | {"src/a.py": "", "count.sh": "ech 0"})
    assert status(repo) == "pending"
    owner.pushes(repo, {"count.sh": "echo 0"})
    assert status(repo) == "achieved"


def test_a_narrower_command_is_no_progress(new_repo, owner):
    def counting(files):
        half = {"type": "reduction", "reduction_percent": 50}
        return goal(engine=None, detection={"command": f"cat {files} | wc -l"}, target=half)

    repo = new_repo(counting("a b") | {"a": "1\n" * 8, "b": "1\n" * 2})
    assert stored(repo)["baseline"]["count"] == 10
    owner.pushes(repo, counting("b"))
    assert (status(repo), stored(repo)["baseline"]["count"]) == ("pending", 2)
    owner.pushes(repo, {"b": "1\n"})
    assert status(repo) == "achieved"


@pytest.mark.parametrize(
    ("command", "baseline", "files"),
    [
        ("cat a b", {"count": 10}, {}),
        ("cat b", {"count": 2}, {}),
        ("cat ./a", {"count": 8}, {"a": "1\n" * 20}),
    ],
)
def test_no_edit_of_a_command_achieves_a_goal(new_repo, owner, command, baseline, files):
    def counting(command, baseline):
        half = {"type": "reduction", "reduction_percent": 50}
        detection = {"command": f"{command} | wc -l"}
        return goal(engine=None, detection=detection, target=half, baseline=baseline)

    repo = new_repo(counting("cat a", {"count": 8}) | {"a": "1\n" * 8, "b": "1\n" * 2})
    assert status(repo) == "pending"
    owner.pushes(repo, counting(command, baseline) | files)
    assert (status(repo), stored(repo)["baseline"]["count"]) == ("pending", baseline["count"])


def test_an_error_is_noted_once(new_repo):
    broken = {"metric_id": "broken", "command": "no-such-program"}
    repo = new_repo(goal(verifiable_metrics=[CI, broken]) | evals(0))
    for conclusion in ("failure", "success"):
        ci_concludes(repo, conclusion)
        actions = [entry["action"] for entry in stored(repo)["progress"]["history"]]
        assert sum("cannot be measured" in action for action in actions) == 1


def test_an_achieved_goal_shows_no_error_while_its_check_runs(new_repo, owner):
    repo = new_repo(goal(verifiable_metrics=[CI]) | evals(0))
    ci_concludes(repo, "success")
    assert status(repo) == "achieved"
    owner.pushes(repo, {"README.md": "Hello"})
    assert stored(repo)["progress"]["verified"]["readings"][0]["pending"]
    issue = owner.opens_issue(repo)
    owner.comments(issue, "/acis status")
    assert "| 0 | 0 | 0 | achieved |" in issue.next_reply()


HALF = {"type": "reduction", "reduction_percent": 50}


def test_a_command_in_place_of_a_pattern_is_no_progress(new_repo, owner):
    repo = new_repo(goal(target=HALF) | evals(10))
    assert status(repo) == "pending"
    owner.pushes(repo, goal(engine=None, detection={"command": "echo 1"}, target=HALF))
    assert (status(repo), stored(repo)["baseline"]["count"]) == ("pending", 1)


def test_a_command_is_held_against_a_corrected_baseline(new_repo, owner):
    counted = {"engine": None, "detection": {"command": "echo 10"}, "target": HALF}
    repo = new_repo(goal(**counted))
    assert status(repo) == "pending"
    owner.pushes(repo, goal(**counted, baseline={"count": 40}))
    assert status(repo) == "achieved"


def test_a_command_that_needs_git_is_told_why_it_has_none(new_repo, owner):
    repo = new_repo(goal(engine=None, detection={"command": "git grep x | wc -l"}))
    owner.comments(issue := owner.opens_issue(repo), "/acis measure no-eval")
    said = issue.replies()[-1]
    assert said.startswith("`no-eval` cannot be measured")
    assert "`fatal: the sandbox has no git repository`" in said
