"""A goal over the weeks in which people edit, rename, defer and fix it."""

import json

import pytest

from tests.goals.files import GOALS, evals, goal, resolution

CHECK = "acis/goals"
CHOICE = "import random\n\nx = random.choice(xs)\n"
SWAP = "Use `secrets.choice` instead of `random.choice`."
CI = [{"metric_id": "ci", "check": "tests"}]


def stored(repo, id="no-eval"):
    return repo.ledger(f"{GOALS}/{id}.json")


def ask(person, thread, text):
    person.comments(thread, text)
    return thread.replies()[-1]


def reviewed(repo, reviewer, author, path, text=SWAP):
    pull = author.opens_pull(repo, {path: CHOICE})
    reviewer.comments_on_line(pull, path, 3, text)
    repo.settle()
    return pull


def enforcing(repo, person, thread):
    ask(person, thread, "/acis enforce PR1-G1")
    [pull] = repo.pulls(head="acis/enforce-PR1-G1-random-choice")
    return pull


def ci_on_main(repo, conclusion):
    run = {"name": "tests", "head_sha": repo.head(), "conclusion": conclusion}
    repo.api("POST", "check-runs", run, token=repo.github.workflow_token(repo.state))


def test_a_rewrite_given_while_the_enforcing_pull_is_open_is_kept(new_repo, alice, bob):
    repo = new_repo({"a.py": CHOICE})
    first = reviewed(repo, alice, bob, "b.py", "We never use `random.choice`, it is insecure.")
    proposal = enforcing(repo, alice, first)
    second = reviewed(repo, alice, bob, "c.py")
    assert "Fix with `/acis remediate" in second.summary
    alice.merges(proposal)
    assert (
        "secrets.choice"
        in json.loads(repo.file(f"{GOALS}/PR1-G1-random-choice.json"))["remediation"]["rewrite"]
    )


def test_verify_does_not_approve_a_failing_ci_metric(new_repo, alice):
    repo = new_repo(goal(verifiable_metrics=CI) | evals(0))
    ci_on_main(repo, "failure")
    issue = alice.opens_issue(repo)
    assert "`ci` fails" in ask(alice, issue, "/acis measure")
    for verb in ("verify", "remediate"):
        assert "fails in CI" in ask(alice, issue, f"/acis {verb} no-eval")


def test_lowering_a_threshold_is_no_relapse(new_repo, owner):
    def at_most(count):
        return goal(target={"type": "threshold", "count": count})

    repo = new_repo(at_most(8) | evals(8) | {".github/acis.toml": ""})
    for count in (6, 4):
        for files in (at_most(count), evals(count)):
            repo.settle()
            owner.pushes(repo, files)
    repo.tend()
    untrue = [it["action"] for it in stored(repo)["progress"]["history"] if "rose" in it["action"]]
    assert (untrue, [pull.title for pull in repo.pulls()]) == ([], [])


def test_a_deferred_goal_with_metrics_is_achieved_once_the_work_is_done(new_repo, owner, alice):
    metric = {"metric_id": "ci", "check": "tests"}
    repo = new_repo(goal(verifiable_metrics=[metric]) | goal("plain") | evals(2))
    issue = alice.opens_issue(repo)
    ask(alice, issue, "/acis defer no-eval --to WO-60\n/acis defer plain --to WO-60")
    owner.pushes(repo, evals(0))
    ci_on_main(repo, "success")
    repo.tend()
    assert stored(repo, "plain")["progress"]["status"] == "achieved"
    assert stored(repo)["progress"]["status"] == "achieved"


def test_a_goal_renamed_in_its_enforcing_pull_leaves_no_twin(new_repo, alice, bob):
    repo = new_repo({"a.py": CHOICE})
    proposal = enforcing(repo, alice, reviewed(repo, alice, bob, "b.py"))
    [path] = proposal.changed_files
    edited = json.loads(proposal.file(path)) | {"id": "no-random"}
    edited["detection"]["exclusions"] = ["scripts/"]
    alice.pushes(proposal, {path: None, f"{GOALS}/no-random.json": json.dumps(edited)})
    alice.merges(proposal)
    assert bob.opens_pull(repo, {"scripts/s.py": CHOICE}).check(CHECK).annotations == []


def test_a_dismissed_predecessor_does_not_hide_the_enforced_goal(new_repo, owner, alice, bob):
    repo = new_repo({"a.py": CHOICE})
    proposal = enforcing(repo, alice, reviewed(repo, alice, bob, "b.py"))
    [path] = proposal.changed_files
    renamed = json.dumps(json.loads(proposal.file(path)) | {"id": "no-random"})
    alice.merges(proposal)
    repo.settle()
    owner.pushes(repo, {path: None, f"{GOALS}/no-random.json": renamed})
    later = bob.opens_pull(repo, {"c.py": CHOICE})
    assert later.check(CHECK).conclusion == "failure"
    alice.comments_on_line(later, "c.py", 3, f"/goal {SWAP}")
    assert "`no-random`" in later.next_reply()


def test_a_new_id_warns_of_the_exemptions_that_name_the_old(new_repo, alice):
    ignored = {"b.py": "eval(x)  # acis-ignore: no-eval trusted\n"}
    repo = new_repo(goal() | evals(2) | resolution() | ignored)
    assert stored(repo)["progress"]["status"] == "achieved"
    pull = alice.opens_pull(repo, {f"{GOALS}/no-eval.json": goal("ban")[f"{GOALS}/ban.json"]})
    assert "needs the new ID" in pull.check(CHECK).summary


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (goal(), goal(target={"type": "threshold", "count": 99})),
        (goal(verifiable_metrics=CI), goal()),
        (goal(engine=None, verifiable_metrics=CI), {f"{GOALS}/no-eval.json": None}),
    ],
    ids=["target", "metric dropped", "metric goal deleted"],
)
def test_loosening_a_goal_is_a_warning(new_repo, bob, before, after):
    check = bob.opens_pull(new_repo(before | evals(2)), after).check(CHECK)
    assert [it["annotation_level"] for it in check.annotations] == ["warning"], check.title


def test_an_id_that_the_default_branch_has_since_taken_fails(new_repo, alice, bob):
    repo = new_repo(evals(2))
    other = goal(detection={"pattern": "exec"})[f"{GOALS}/no-eval.json"]
    first, second = bob.opens_pull(repo, goal()), alice.opens_pull(repo, {f"{GOALS}/e.json": other})
    bob.merges(first)
    assert second.check(CHECK).conclusion == "failure", second.check(CHECK).summary


def test_a_fix_is_withdrawn_when_people_have_fixed_it(new_repo, owner, alice):
    repo = new_repo(goal(engine="ast-grep", remediation={"rewrite": "parse($$$A)"}) | evals(2))
    ask(alice, alice.opens_issue(repo), "/acis remediate no-eval")
    [fix] = repo.pulls()
    owner.pushes(repo, evals(0))
    assert "nothing to fix" in fix.next_reply()
    assert stored(repo)["progress"]["status"] == "achieved"
    assert [pull.title for pull in repo.pulls()] == []


def test_a_dismissal_is_withdrawn_when_the_file_has_gone(new_repo, owner, alice):
    repo = new_repo(goal() | evals(2))
    ask(alice, alice.opens_issue(repo), "/acis dismiss no-eval Too noisy")
    owner.pushes(repo, {f"{GOALS}/no-eval.json": None})
    repo.tend()
    assert [pull.title for pull in repo.pulls()] == []


def test_a_waiver_outlives_a_namesake_raised_elsewhere(new_repo, alice, bob):
    repo = new_repo(goal("PR9-G1-eval") | evals(1) | {"a.js": "x\n"})
    pull = bob.opens_pull(repo, {"new.py": "x = eval(y)\n"})
    assert "is waived" in ask(alice, pull, "/acis waive eval It is ours")
    ask(alice, alice.opens_issue(repo), '/goal --pattern "eval($$$A)" --language js')
    assert pull.check(CHECK).conclusion == "success", pull.check(CHECK).summary


def test_a_reason_may_name_a_flag(new_repo, alice, bob):
    pull = bob.opens_pull(new_repo(goal() | evals(1)), {"new.py": "x = eval(y)\n"})
    assert "is waived" in ask(alice, pull, "/acis waive no-eval only behind the --debug flag")


def test_a_check_summary_shows_code_as_code(new_repo, bob):
    pull = bob.opens_pull(new_repo(goal() | evals(1)), {f"{GOALS}/no-eval.json": None})
    assert "\\`" not in pull.check(CHECK).summary


def test_an_answer_on_github_gives_a_command_for_github(new_repo, alice):
    repo = new_repo(goal() | evals(1))
    assert "use `/acis verify" in ask(alice, alice.opens_issue(repo), "/acis verify no-eval")


TWO = '/goal --pattern "exec($$$A)" --language py\n/goal --pattern "eval($$$A)" --language py'


def test_two_goals_of_one_comment_keep_their_own_progress(new_repo, alice):
    repo = new_repo(evals(3) | {"b.py": "exec(a)\n"})
    issue = alice.opens_issue(repo)
    ask(alice, issue, TWO)
    ask(alice, issue, "/acis enforce eval")
    [pull] = repo.pulls()
    [path] = pull.changed_files
    alice.pushes(pull, {path: json.dumps(json.loads(pull.file(path)) | {"id": "no-eval"})})
    alice.merges(pull)
    repo.settle()
    status = ask(alice, issue, "/acis status")
    assert "-exec" in status
    assert "G2-eval" not in status


def test_a_goal_file_copied_as_a_template_does_not_take_the_original(new_repo, owner, alice):
    repo = new_repo(evals(3) | {"b.py": "exec(a)\n"})
    issue = alice.opens_issue(repo)
    ask(alice, issue, '/goal --pattern "eval($$$A)" --language py')
    ask(alice, issue, "/acis enforce eval")
    [pull] = repo.pulls()
    [path] = pull.changed_files
    source = json.loads(pull.file(path))["source"]
    owner.pushes(repo, goal("no-exec", "ast-grep", {"pattern": "exec($$$A)"}, source=source))
    repo.settle()
    status = ask(alice, issue, "/acis status")
    assert "G1-eval" in status, status


def test_a_flag_after_a_reason_does_not_dismiss(new_repo, alice):
    repo = new_repo(goal() | evals(1))
    said = ask(alice, alice.opens_issue(repo), "/acis dismiss no-eval noisy --dry-run")
    assert repo.pulls() == [], said


def test_a_release_does_not_get_back_an_instance_that_it_had_fixed(new_repo, owner, bob):
    repo = new_repo(goal() | evals(2))
    release = owner.opens_pull(repo, evals(0), branch="release")
    owner.closes(release)
    pull = bob.opens_pull(repo, evals(2), base="release")
    assert pull.check(CHECK).conclusion == "failure"
