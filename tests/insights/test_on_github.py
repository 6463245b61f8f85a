"""The calendar on GitHub. Time passes by moving the ledger's dates back."""

import json
import os
import re
import shutil
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import yaml

from bot.playground.github.hub import Fault
from bot.playground.github.store import isolated_environment
from tests.decisions.samples import says
from tests.goals.files import evals, goal
from tests.insights.team import CONFIGURED, HOSTILE, SOUND, record

WORKFLOWS = Path(__file__).parents[2] / "core/data/workflows"
DASHBOARD = "intelligence/decision-quality.md"


@pytest.fixture
def pass_days(owner):
    def rewind(repo, days):
        def earlier(found):
            return str(datetime.fromisoformat(found[0]).date() - timedelta(days=days))

        paths = [path for path in repo.files("acis/ledger") if path.endswith(".json")]
        day = r"\d{4}-\d\d-\d\d(?=T)"
        aged = {path: re.sub(day, earlier, repo.file(path, "acis/ledger")) for path in paths}
        owner.pushes(repo.branch("acis/ledger"), aged)

    return rewind


@pytest.fixture
def completes(owner, alice, bob):
    def complete(repo, files):
        pull = bob.opens_pull(repo, files)
        repo.settle()
        alice.comments(pull, "/rate all=9\n/approve")
        assert pull.check("acis/decisions").conclusion == "success"
        owner.merges(pull)
        alice.comments(pull, "/acis state inprogress\n/acis state completed")
        pull.replies()
        return pull

    return complete


def run_workflow(repo):
    [step] = yaml.safe_load((WORKFLOWS / "tend.yml").read_text())["jobs"]["tend"]["steps"]
    env = {
        "TOKEN": repo.github.workflow_token(repo.state),
        "GITHUB_API_URL": repo.github.url,
        "GITHUB_REPOSITORY": repo.full_name,
        "NO_PROXY": "*",
    }
    subprocess.run(["bash", "-ec", step["run"]], env=isolated_environment() | env, check=True)
    repo.settle()


def test_the_workflow_leads_to_an_archival_and_a_review(new_repo, completes, pass_days, owner):
    repo = new_repo(CONFIGURED)
    pull = completes(repo, record(1, HOSTILE, folder="T4CT1CS/decisions/active"))
    run_workflow(repo)
    assert (pull.labels, repo.issues()) == (["decision:completed"], [])

    pass_days(repo, 31)
    run_workflow(repo)
    now = datetime.now(UTC)
    month = f"{now - timedelta(days=31):%Y-%m}"
    assert pull.labels == ["decision:archived"]
    [issue] = repo.issues()
    assert issue.title == f"Monthly review: {month}"
    assert "Approved: 1. Completed: 1. Rated: 1." in issue.body
    assert not re.search(r"@alice|#1|(?<!\\)<img", issue.body)
    assert "Completed: 1." in repo.file(f"intelligence/insights/{month}.md", "acis/ledger")

    [publication] = repo.pulls(head="acis/publish")
    owner.merges(publication)
    assert f"T4CT1CS/decisions/_archive/{now:%Y-%m}/0001-decision.md" in repo.files()
    assert '"Archived" : 1' in repo.file(f"T4CT1CS/{DASHBOARD}")
    assert [repo.git("diff", f"main...{it.branch}") for it in repo.pulls()] == []
    owner.closes(issue)
    ledger = repo.head("acis/ledger")
    run_workflow(repo)
    assert (repo.pulls(), repo.issues()) == ([], [])
    assert repo.git("diff", "--name-only", ledger, "acis/ledger") in ("", ".index/ledger.json")


@pytest.mark.parametrize("name", ["tend.yml", "action.yml"])
def test_actionlint_passes(name):
    if not (actionlint := os.environ.get("ACTIONLINT") or shutil.which("actionlint")):
        pytest.skip("actionlint is not installed")
    done = subprocess.run([actionlint, WORKFLOWS / name], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_without_configuration_the_review_stays_in_the_ledger(repo, completes, pass_days):
    completes(repo, record(1, body=SOUND + "- [ ] Orders never fail\n"))
    pass_days(repo, 31)
    repo.tend()
    assert any(path.startswith("intelligence/insights/") for path in repo.files("acis/ledger"))
    assert repo.issues() == []
    assert [pull.branch for pull in repo.pulls()] == ["acis/publish"]


def test_a_draft_is_a_pull_request_and_closed_means_no(new_repo, completes, pass_days, owner):
    repo = new_repo({".github/acis.toml": "[insights]\nmax_open_drafts = 1\n"})
    unmet = SOUND + f"- [ ] {HOSTILE}\n"
    completes(repo, record(1, body=unmet))
    repo.tend()
    [draft] = repo.pulls(head="acis/improvement-1")
    assert (draft.title, draft.draft) == ("Improvement: unmet success criteria", True)
    assert draft.changed_files == ["docs/adr/0002-improvement-unmet-success-criteria.md"]
    assert draft.check("acis/decisions").conclusion == "success"
    assert not re.search(r"@alice|#1|(?<!\\)<img", draft.body)

    completes(repo, record(3, body=unmet))
    pass_days(repo, 8)
    repo.tend()
    assert repo.pulls(head="acis/improvement-2") == []
    owner.closes(draft)
    repo.tend()
    [second] = repo.pulls(head="acis/improvement-2")
    assert ("0003" in second.body, "0001" in second.body, draft.state) == (True, False, "closed")


def test_a_draft_that_github_refused_is_proposed_again(new_repo, completes, pass_days, github):
    repo = new_repo({".github/acis.toml": '[decisions]\npublish = "off"\n'})
    completes(repo, record(1, body=SOUND + "- [ ] Orders never fail\n"))
    github.faults.append(Fault("POST .*/pulls", status=403, times=1))
    repo.tend()
    assert repo.pulls() == []
    pass_days(repo, 7)
    repo.tend()
    assert [pull.branch for pull in repo.pulls()] == ["acis/improvement-1"]


def test_goals_alone_have_a_review_and_a_dashboard(new_repo, pass_days):
    repo = new_repo({".github/acis.toml": '[decisions]\nmode = "off"\n'} | goal() | evals(2))
    pass_days(repo, 31)
    repo.tend()
    [issue] = repo.issues()
    assert "| no-eval | 2 | 2 | 0 |" in issue.body
    assert "| no-eval | pending | 2 | 2 | 0 |" in repo.file(DASHBOARD, "acis/ledger")


def test_one_reminder_for_whoever_it_waits_on(new_repo, pass_days, alice, bob):
    repo = new_repo({".github/CODEOWNERS": "docs/ @alice\n"})
    pull = bob.opens_pull(repo, record(1))
    idle = bob.opens_pull(repo, record(2, status="Draft"))

    def replies_after(days):
        pass_days(repo, days)
        repo.tend()
        return pull.replies()

    assert replies_after(13) == []
    assert replies_after(1) == [
        "@alice Decision 0001 has waited 14 days for an Oracle to rate it: `/rate 0001 all=N`. "
        "If it is no longer wanted, type `/acis state 0001 rejected REASON`. "
        "This is the only reminder."
    ]
    assert replies_after(30) == []
    row = f"/pull/{pull.number}) | Consult | alice: rate it |"
    assert row in repo.file(DASHBOARD, "acis/ledger")

    before = repo.file(DASHBOARD, "acis/ledger")
    alice.comments(pull, "/rate 0001 all=7")
    pull.next_reply()
    assert repo.file(DASHBOARD, "acis/ledger") == before
    [reminder] = replies_after(14)
    assert reminder.startswith("@bob Decision 0001 has waited 14 days for a Strategist to revise")
    assert idle.replies() == []


def test_the_review_counts_only_approvals_that_stood(new_repo, alice, bob, pass_days):
    repo = new_repo(CONFIGURED)
    abandoned, edited = (bob.opens_pull(repo, record(n)) for n in (1, 2))
    for pull in (abandoned, edited):
        says(alice, pull, "/rate all=9")
        assert "is approved" in says(alice, pull, "/approve")
    bob.closes(abandoned)
    bob.pushes(edited, record(2, header="We changed our minds."))
    assert edited.labels == ["decision:revised"]
    pass_days(repo, 31)
    repo.tend()
    assert "has waited" in edited.next_reply()
    [review] = repo.issues()
    assert not re.findall(r"Approved: \d", review.body)


def test_a_burn_down_runs_forwards_after_an_exclusion(new_repo, owner, pass_days):
    def counting(**more):
        whole = {"id": "g", "detection": {"pattern": r"eval\(", "file_types": ["*.py"], **more}}
        return {"docs/reviews/goals/g.json": json.dumps(whole)}

    repo = new_repo(counting() | {"app/a.py": "eval(a)\n" * 10, "gen/b.py": "eval(a)\n" * 10})
    pass_days(repo, 10)
    owner.pushes(repo, {"app/a.py": "eval(a)\n" * 6})
    pass_days(repo, 10)
    owner.pushes(repo, counting(exclusions=["gen/"]))
    page = repo.file("intelligence/decision-quality.md", "acis/ledger")
    assert re.search(r"line (\[.*\])", page)[1] == "[20, 16, 6]"
