"""The audit reads what real runs left behind. The model that fixes is scripted."""

import json
import time

import yaml

from tests.decisions.samples import says
from tests.harness.models import Use

PLAIN = ("--no-behavioral", "--no-consensus", "--skip-quality-gate")
APPROACH = "Parsed the text with json.loads in place of running it"


def project(*names):
    files = {f"{name}/read.py": "value = eval(text)\n" for name in names}
    for name in names:
        goal = {"id": name, "detection": {"pattern": r"\beval\(", "search_paths": [name]}}
        files[f"docs/reviews/goals/{name}.json"] = json.dumps(goal)
    return files


def fixes(model, name):
    edit = Use("edit_file", path=f"{name}/read.py", old="eval(", new="json.loads(")
    model.on("Fix", lambda call: {"summary": APPROACH} if call.results else edit)


def test_it_reports_a_stall_and_writes_a_skill_that_the_next_fix_receives(checkout, model):
    checkout.commit(project("shop", "bank", "hard", "next"))

    def remediate(name):
        model.calls.clear()
        return checkout.json("remediate", name, *PLAIN, env=model.env)["result"]

    model.on("Fix", {"summary": "Looked, and changed nothing"})
    assert remediate("hard") == "BLOCKED"
    fixes(model, "shop")
    assert remediate("shop") == "ACHIEVED"
    assert checkout.json("audit")["skills"] == []
    fixes(model, "bank")
    assert remediate("bank") == "ACHIEVED"
    assert APPROACH not in model.asked("Fix")[0].text

    found = checkout.json("audit")
    [stall] = found["stalls"]
    assert (stall["goal"], stall["ending"], stall["stalls"] >= 3) == ("hard", "blocked", True)
    assert [row["goal"] for row in found["backtracks"] + found["missing_knowledge"]] == ["hard"] * 2
    assert "iterations made no progress" in checkout.read(found["report"])
    assert found["skills"] == ["skills/fix-eval/SKILL.md"]
    about = yaml.safe_load(checkout.read(found["skills"][0]).split("---")[1])
    assert (about["name"], len(about["description"]) < 1024) == ("fix-eval", True)

    checkout.commit()
    fixes(model, "next")
    assert remediate("next") == "ACHIEVED"
    assert APPROACH in model.asked("Fix")[0].text
    again = checkout.json("audit")
    assert again["skills"] == []
    assert again["skills_used"] == [{"goal": "next", "what": "fix-eval", "ending": "achieved"}]


def test_damaged_traces_are_counted_and_the_rest_is_read(checkout):
    line = {"session_id": "S", "goal_id": "G", "effectiveness": {"stall_count": 2}}
    log = b"\xef\xbb\xbf%b\r\n\r\n{\n\xff\n[]\n" % json.dumps(line).encode()
    checkout.commit({"docs/acis/traces/S/trace-log.jsonl": log})
    found = checkout.json("audit")
    assert (found["runs"], found["unread"], len(found["stalls"])) == (1, 3, 1)


def test_on_github_the_report_goes_to_the_ledger_and_a_skill_is_proposed(new_ground, model, alice):
    repo = new_ground(model.env).new_repo(project("shop", "bank"))
    issue = alice.opens_issue(repo)
    for name in ("shop", "bank"):
        fixes(model, name)
        alice.comments(issue, f"/acis remediate {name} {' '.join(PLAIN)}")
        issue.replies()
    assert "Read 2 runs" in says(alice, issue, "/acis audit")
    assert any(path.startswith("docs/audits/") for path in repo.files("acis/ledger"))
    [proposed] = repo.pulls("acis/skill-fix-eval")
    assert proposed.changed_files == ["skills/fix-eval/SKILL.md"]


def test_a_fix_that_was_redone_or_closed_makes_no_skill(new_ground, model, alice, owner):
    repo = new_ground(model.env).new_repo(project("shop", "bank"))
    issue = alice.opens_issue(repo)
    for name in ("bank", "shop"):
        fixes(model, name)
        alice.comments(issue, f"/acis remediate {name} {' '.join(PLAIN)}")
        issue.replies()
    alice.closes(repo.pulls("acis/bank")[0])
    time.sleep(1)  # a run is known by the second in which it began
    owner.pushes(repo, {"shop/read.py": "result = eval(text)\n"})
    repo.settle()
    assert "Read 3 runs" in says(alice, issue, "/acis audit")
    assert not repo.pulls("acis/skill-fix-eval")
