"""A goal's progress outlives what people do to its file."""

import pytest

from tests.goals.files import GOALS, evals, goal

PATH = f"{GOALS}/no-eval.json"
WRITTEN = goal(target={"type": "reduction", "reduction_percent": 50})[PATH]


@pytest.fixture
def halved(new_repo, owner):
    repo = new_repo({PATH: WRITTEN} | evals(10))
    repo.settle()
    owner.pushes(repo, evals(5))
    repo.settle()
    return repo


def status(repo, owner, id):
    repo.settle()
    owner.comments(issue := owner.opens_issue(repo), f"/acis status {id}")
    return issue.next_reply()


def test_a_new_id_keeps_the_baseline(halved, owner):
    owner.pushes(halved, {PATH: WRITTEN.replace("no-eval", "ban-eval")})
    assert "| `ban-eval` | 10 | 5 | 5 | achieved |" in status(halved, owner, "ban-eval")
    assert "no-eval" not in status(halved, owner, "")


@pytest.mark.parametrize(("moved", "ending"), [(True, "achieved"), (False, "dismissed")])
def test_another_goal_may_take_the_name_of_its_file(halved, owner, moved, ending):
    [other] = goal("done", detection={"pattern": "done"}).values()
    owner.pushes(halved, {PATH: other} | ({f"{GOALS}/python.json": WRITTEN} if moved else {}))
    assert f"| `no-eval` | 10 | 5 | 5 | {ending} |" in status(halved, owner, "no-eval")
    assert "| `done` | 1 | 1 | 0 | pending |" in status(halved, owner, "done")


def test_a_slip_in_a_moved_file_is_no_removal(halved, owner):
    moved = f"{GOALS}/security/no-eval.json"
    for files in ({PATH: None, moved: WRITTEN}, {moved: WRITTEN + ","}, {moved: WRITTEN}):
        owner.pushes(halved, files)
        halved.settle()
    assert "removed" not in status(halved, owner, "no-eval")
