"""The model is asked about what nothing else could read, and believed only as far as the code."""

import json

from tests.harness.models import Fail

CODE = "from datetime import date\n\n\ndef due():\n    return date.today()\n"
VAGUE = "Reading the clock like this makes it untestable, there is a helper for it."
GOOD = {
    "is_rule": True,
    "name": "date today",
    "bad_code": "date.today()",
    "corrected_code": "today()",
    "pattern": "date.today($$$ARGS)",
    "rewrite": "today($$$ARGS)",
}


def listed(id, body, line, path="shop/due.py"):
    return {"id": id, "body": body, "path": path, "diff_hunk": f"@@ -0,0 +1 @@\n+{line}"}


def dry_run(checkout, comments, env):
    checkout.commit({"comments.json": json.dumps(comments)})
    return checkout.json("extract", "--comments", "comments.json", "--dry-run", env=env)


def test_a_good_detector_is_kept_and_labelled(new_ground, model, alice, bob, stranger):
    model.on("Reading", GOOD)
    model.on("Reading", GOOD | {"is_rule": False}, when="a fortnight")
    repo = new_ground(model.env).new_repo({"shop/old.py": CODE, "clock.py": "def today(): ...\n"})
    pull = bob.opens_pull(repo, {"shop/due.py": CODE})
    alice.comments_on_line(pull, "shop/due.py", 5, VAGUE)
    alice.comments_on_line(pull, "shop/due.py", 4, "Is this meant to be a fortnight?")
    stranger.comments_on_line(pull, "shop/due.py", 5, "A stranger's words cost no tokens.")

    assert "PR1-G1-date-today" in pull.summary
    assert "model" in pull.summary
    goal = repo.ledger("docs/reviews/goals/PR1-G1-date-today.json")
    assert goal["baseline"]["count"] == 1
    assert goal["remediation"]["rewrite"] == "today($$$ARGS)"
    assert "written by the model" in goal["progress"]["history"][0]["action"]

    bob.pushes(pull, {"README.md": "More.\n"})
    repo.settle()
    assert len(model.asked("Reading")) == 2


def test_a_failed_question_waits_for_extract(new_ground, model, alice, bob):
    model.on("Reading", Fail(400))
    repo = new_ground(model.env).new_repo({"shop/old.py": CODE})
    pull = bob.opens_pull(repo, {"shop/due.py": CODE})
    alice.comments_on_line(pull, "shop/due.py", 5, VAGUE)
    assert pull.summary is None
    assert len(model.asked("Reading")) == 1

    model.on("Reading", GOOD)
    alice.comments(pull, "/acis extract")
    assert "The model is reading the rest" in pull.next_reply()
    assert "PR1-G1-date-today" in pull.summary


def test_a_detector_that_the_code_does_not_bear_out_is_dropped(checkout, model):
    wrong = {
        "misses the commented code": {"pattern": "datetime.now($$$ARGS)"},
        "fires on the correction": {"corrected_code": "date.today() + grace"},
        "fires on anything": {"pattern": "$F($$$ARGS)", "corrected_code": "TODAY"},
        "is not code": {"pattern": "date.today("},
    }
    model.on("Reading", GOOD)
    for why, change in wrong.items():
        model.on("Reading", GOOD | change, when=why)
    bodies = [VAGUE, *(f"This one {why}." for why in wrong)]
    comments = [listed(id, body, "due = date.today()") for id, body in enumerate(bodies, 1)]
    assert [goal["source"]["comment_id"] for goal in dry_run(checkout, comments, model.env)] == [1]
    assert len(model.asked("Reading")) == 5


def test_what_the_rules_can_read_is_not_sent(checkout, model):
    comments = [
        listed(1, "Never use `date.today()`.", "due = date.today()"),
        listed(2, "Why?", "a"),
    ]
    assert len(dry_run(checkout, comments, model.env)) == 1
    assert not model.asked("Reading")


def test_a_real_model(checkout, cassette):
    tape = cassette("extraction")
    comments = [
        listed(1, "Opening a raw socket bypasses our proxy settings. The team's connect helper is "
               "the one way to dial out.", "link = socket.create_connection(address)"),
        listed(2, "Is a fortnight long enough for overseas orders?", "grace = timedelta(days=14)"),
    ]  # fmt: skip
    goals = dry_run(checkout, comments, tape.env)
    assert len(tape.asked("Reading")) == 2
    [goal] = goals
    assert goal["source"]["comment_id"] == 1
    assert goal["detection"]["pattern"] == "socket.create_connection($$$ARGS)"
    assert "rewrite" not in goal["remediation"]  # the model made up a name for the helper
