"""Goals in checkouts and files that are out of the ordinary."""

import pytest

from tests.goals.files import GOALS, evals, goal


def test_an_old_branch_may_edit_a_goal_whose_scope_has_since_moved(checkout):
    def within(folder, count):
        target = {"type": "threshold", "count": count}
        return goal(detection={"search_paths": [folder]}, target=target)

    checkout.commit(within("src", 5) | {"src/a.py": "eval(a)\n"})
    checkout.git("branch", "old")
    checkout.git("mv", "src", "lib")
    checkout.commit(within("lib", 5))
    checkout.git("checkout", "--quiet", "old")
    checkout.commit(within("src", 3))
    checkout.git("merge-tree", "--write-tree", "main", "old")  # it merges cleanly
    done = checkout.acis("check", "--base", "main")
    assert done.returncode == 0, done.stdout


def test_a_metric_called_count_is_a_metric(checkout):
    failing = {"metric_id": "count", "command": "echo 7", "expected_value": 0}
    checkout.commit(goal(verifiable_metrics=[failing]) | evals(0))
    checkout.acis("tend")
    assert checkout.json("status", "no-eval")[0]["status"] == "pending"


@pytest.mark.parametrize("when", ["March 2030", "Q3 2030", "next sprint", "2 weeks"])
def test_a_deferral_of_two_words_is_not_cut(checkout, when):
    checkout.commit(goal() | evals(1))
    done = checkout.acis("defer", "no-eval", "--to", *when.split())
    assert when in done.stdout + done.stderr


@pytest.mark.parametrize("day", ["2030-03-01T00:00:00Z", "1 March 2030"])
def test_a_date_written_in_the_file_comes(checkout, day):
    checkout.commit(goal(progress={"status": "deferred"}, metadata={"deferred_to": day}) | evals(1))
    checkout.acis("tend", "--now", "2031-01-01")
    assert checkout.json("status", "no-eval")[0]["status"] == "pending"


def test_a_sha256_repository_does_not_pass_unchecked(checkout):
    checkout.run("rm", "-rf", ".git")
    checkout.git("init", "--quiet", "--object-format=sha256")
    checkout.git("config", "user.name", "alice")
    checkout.git("config", "user.email", "alice@example.com")
    checkout.commit(goal() | evals(1))
    checkout.write(evals(2))
    done = checkout.acis("check", "--base", "HEAD")
    assert done.returncode == 2
    assert "SHA-1" in done.stdout + done.stderr


def test_a_checkout_owned_by_another_user_is_named_as_that(checkout):
    checkout.commit(goal() | evals(1))
    done = checkout.acis("check", env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"})
    assert "safe.directory" in done.stdout + done.stderr


def test_a_goal_outside_a_sparse_checkout_is_not_called_damaged(checkout):
    checkout.commit(goal("not-here") | {"sub/m.py": "eval(a)\n"})
    checkout.git("sparse-checkout", "set", "sub")
    assert "sparse-checkout add" in checkout.acis("check").stdout


def test_a_critical_goal_says_why_an_ignore_comment_does_nothing(checkout):
    checkout.commit(goal(source={"severity": "critical"}) | evals(1))
    checkout.write({"b.py": "a = eval(b)  # acis-ignore: no-eval trusted\n"})
    said = checkout.acis("check", "--base", "HEAD").stdout
    assert "allows no acis-ignore" in said


def test_an_edit_of_a_goal_whose_file_main_has_since_moved_passes(checkout):
    [(path, text)] = goal().items()
    checkout.commit(goal() | evals(1))
    checkout.git("branch", "old")
    checkout.commit({path: None, f"{GOALS}/security/no-eval.json": text})
    checkout.git("checkout", "--quiet", "old")
    checkout.commit({path: text.replace("Never eval input.", "Never eval any input.")})
    merged = checkout.git("merge-tree", "--write-tree", "main", "old")
    assert checkout.git("ls-tree", "-r", "--name-only", merged, GOALS).count(".json") == 1
    done = checkout.acis("check", "--base", "main")
    assert done.returncode == 0, done.stdout


def test_a_scope_is_judged_on_the_merge_though_main_reworded_the_goal(checkout):
    def within(folder, said="Never eval input."):
        [(path, text)] = goal(detection={"search_paths": [folder]}).items()
        return {path: text.replace("Never eval input.", said)}

    checkout.commit(within("src") | {"src/a.py": "eval(a)\n", "lib/b.py": "b = 1\n"})
    checkout.git("branch", "old")
    checkout.commit(within("src", "No eval.") | {"lib/b.py": None})
    checkout.git("checkout", "--quiet", "old")
    checkout.commit(within("lib"))
    checkout.git("merge-tree", "--write-tree", "main", "old")  # clean, and its scope is empty
    assert checkout.acis("check", "--base", "main").returncode == 1
