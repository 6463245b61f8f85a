"""Review comments becoming goals on a pull request."""

# ruff: noqa: E501

import json

import pytest

from tests.harness.people import Person

PICKS = "import random\n\n\ndef pick(rows):\n    return random.choice(rows)\n"
SWAP = "Use `secrets.choice` instead of `random.choice`."
GOAL = "PR1-G1-random-choice"


@pytest.fixture
def repo(new_repo):
    return new_repo({"shop/old.py": PICKS + "\n\nLUCKY = random.choice(seq=[1, 2])\n"})


@pytest.fixture
def pull(repo, bob):
    return bob.opens_pull(repo, {"shop/new.py": PICKS})


def goals(repo):
    paths = (path for path in repo.files("acis/ledger") if path.startswith("docs/reviews/goals/"))
    return {goal["id"]: goal for goal in map(repo.ledger, paths)}


def test_a_comment_becomes_a_counted_goal(repo, pull, alice):
    comment = alice.comments_on_line(pull, "shop/new.py", 5, SWAP)
    assert GOAL in pull.summary
    goal = goals(repo)[GOAL]
    assert goal["source"]["comment_id"] == comment.id
    assert goal["baseline"]["count"] == 2
    assert goal["remediation"]["rewrite"] == "secrets.choice($$$ARGS)"
    assert goal["remediation"]["imports_required"] == ["import secrets"]


@pytest.mark.parametrize(
    ("files", "path", "body", "statement"),
    [
        ({"src/shop/dice.py": "def roll(rows): ...\n"}, "a.py", "`roll`", "from shop.dice import roll"),
        ({"shop/dice.py": "def roll(rows): ...\n"}, "a.py", "`dice.roll`", "from shop import dice"),
        ({"shop/dice.py": "", "b.py": "import shop\n"}, "a.py", "`shop.dice.roll`", "import shop.dice"),
        ({"b.py": "from luck import a, roll\n"}, "a.py", "`roll`", "from luck import roll"),
        ({"lib/dice.ts": "export function roll() {}\n"}, "a.ts", "`roll`", "import { roll } from './lib/dice';"),
    ],
)  # fmt: skip
def test_the_import_is_found_in_the_repository(new_repo, alice, bob, files, path, body, statement):
    repo = new_repo(files)
    pull = bob.opens_pull(repo, {path: "random.choice(rows)\n"})
    alice.comments_on_line(pull, path, 1, f"Use {body} instead of `random.choice`.")
    assert goals(repo)[GOAL]["remediation"]["imports_required"] == [statement]


def test_talk_costs_no_commit_and_no_permission_request(repo, pull, github, alice):
    before, asked = repo.head("acis/ledger"), len(github.requests)
    alice.comments_on_line(pull, "shop/new.py", 5, "What if there are no rows?")
    assert pull.summary is None
    assert repo.head("acis/ledger") == before
    assert not [it for it in github.requests[asked:] if it[2].endswith("/permission")]


def test_the_authors_reply_explains_and_a_reviewers_reply_asks(repo, pull, alice, bob):
    question = alice.comments_on_line(pull, "shop/new.py", 5, "Where is this used?")
    bob.replies(question, "In the raffle. Elsewhere we use `secrets.choice`, not `random.choice`.")
    assert not goals(repo)

    alice.replies(question, SWAP)
    assert goals(repo)[GOAL]["source"]["reviewer"] == "alice"


def test_only_writers_and_listed_bots_are_read(new_repo, bob, stranger):
    config = '[goals]\nreview_bots = ["critic"]\n'
    repo = new_repo({"shop/old.py": PICKS, ".github/acis.toml": config})
    pull = bob.opens_pull(repo, {"shop/new.py": PICKS})
    for login in ("other[bot]", "critic[bot]"):
        repo.grant(login, "write")
    for person in (stranger, Person("critic"), Person("other[bot]")):
        person.comments_on_line(pull, "shop/new.py", 5, SWAP)
    assert not goals(repo)

    Person("critic[bot]").comments_on_line(pull, "shop/new.py", 5, SWAP)
    assert goals(repo)[GOAL]["source"]["reviewer"] == "critic[bot]"


def test_the_same_rule_is_raised_again_and_a_dismissed_one_is_not(repo, pull, alice, bob):
    alice.comments_on_line(pull, "shop/new.py", 5, "Never use `random.choice`.")
    assert "rewrite" not in goals(repo)[GOAL]["remediation"]
    second = alice.opens_pull(repo, {"shop/more.py": PICKS})
    again = bob.comments_on_line(second, "shop/more.py", 5, SWAP)
    [goal] = goals(repo).values()
    assert [it["comment_id"] for it in goal["source"]["raised_again"]] == [again.id]
    assert goal["remediation"]["rewrite"] == "secrets.choice($$$ARGS)"

    alice.comments(pull, f"/acis dismiss {GOAL}")
    assert "dismissed" in pull.next_reply()
    third = bob.opens_pull(repo, {"shop/last.py": PICKS})
    comment = alice.comments_on_line(third, "shop/last.py", 5, SWAP)
    assert third.summary is None
    alice.replies(comment, "/goal")
    assert "was dismissed" in third.next_reply()
    assert [goal["progress"]["status"] for goal in goals(repo).values()] == ["dismissed"]


def test_batching_makes_no_difference(new_repo, alice, bob):
    code = "a = random.choice(b)\nc = time.time()\n"
    said = [
        (2, "Use `clock.now()` instead"),
        (1, SWAP),
        (2, "Never use `time.time()`"),
        (1, "Why?"),
    ]
    ends = []
    for one_by_one in (True, False):
        repo = new_repo({"old.py": code})
        pull = bob.opens_pull(repo, {"new.py": code})
        with repo.webhooks_doubled() if one_by_one else repo.webhooks_reversed():
            for line, body in said:
                alice.comments_on_line(pull, "new.py", line, body)
                if one_by_one:
                    repo.settle()
        found = goals(repo).values()
        ends.append(
            [(it["id"], it["detection"], len(it["source"]["raised_again"])) for it in found]
        )
    assert ends[0] == ends[1]
    assert [(id, again) for id, _, again in ends[0]] == [
        ("PR1-G1-time-time", 1),
        ("PR1-G2-random-choice", 0),
    ]


def test_a_review_of_fifty_comments(new_repo, github, alice, bob):
    code = "".join(f"a{n} = old_{n % 5}(b)\n" for n in range(50))
    repo = new_repo({"old.py": code})
    pull = bob.opens_pull(repo, {"new.py": code})
    repo.settle()
    asked = len(github.requests)
    rules = [f"Use `new_{n % 5}` instead of `old_{n % 5}`." for n in range(10)]
    bodies = [*rules, *["Is this needed?"] * 40]
    alice.reviews(pull, comments=[("new.py", n, body) for n, body in enumerate(bodies, 1)])

    assert len(goals(repo)) == 5
    assert len(pull.bot_comments()) == 1
    # A sync reads its pull request with one query.
    syncs = [it for it in github.requests[asked:] if it[2].endswith("/graphql")]
    assert 1 <= len(syncs) <= 3


def test_older_comments_are_history_until_asked_for(new_repo, alice, bob):
    repo = new_repo({"shop/old.py": PICKS}, installed=False)
    pull = bob.opens_pull(repo, {"shop/new.py": PICKS})
    alice.comments_on_line(pull, "shop/new.py", 5, SWAP)
    repo.install()
    bob.pushes(pull, {"README.md": "More.\n"})
    assert pull.summary is None

    issue = alice.opens_issue(repo)
    alice.comments(issue, "/acis extract")
    assert "An issue has no review comments" in issue.next_reply()
    alice.comments(issue, "/acis extract #1")
    assert GOAL in issue.next_reply()
    assert GOAL in pull.summary


def test_goal_says_that_a_thread_is_a_rule(repo, pull, alice, bob):
    musing = alice.comments_on_line(pull, "shop/new.py", 5, "`random.choice` makes me uneasy.")
    assert pull.summary is None
    bob.replies(musing, "/goal")
    assert f"`{GOAL}` counts `random.choice($$$ARGS)`: 2 instances" in pull.next_reply()
    assert goals(repo)[GOAL]["source"]["reviewer"] == "alice"

    bob.replies(musing, "/goal --rewrite `pick($$$ARGS)` --severity high")
    assert GOAL in pull.next_reply()
    [goal] = goals(repo).values()
    assert (goal["remediation"]["rewrite"], goal["source"]["severity"]) == ("pick($$$ARGS)", "high")


def test_goal_with_the_rule_in_words(repo, pull, alice):
    alice.comments_on_line(pull, "shop/new.py", 5, "/goal let us not do this")
    assert "No goal made" in pull.next_reply()
    alice.comments_on_line(pull, "shop/new.py", 5, f"/goal {SWAP}")
    assert GOAL in pull.next_reply()


def test_goal_with_a_pattern_given_outright(repo, pull, alice, bob):
    alice.comments(pull, "/goal --pattern `random.choice($$$A)` --rewrite `secrets.choice($$$A)` --language py")  # fmt: skip
    assert "2 instances" in pull.next_reply()
    assert goals(repo)[GOAL]["remediation"]["imports_required"] == ["import secrets"]
    alice.comments(pull, r'/goal --pattern "\bLUCKY\b" --name luck --in shop')
    assert "`PR1-G2-luck`" in pull.next_reply()

    other = bob.opens_pull(repo, {"shop/more.py": PICKS})
    assert other.check("acis/goals").annotations


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "Give the pattern"),
        ("--pattern `f(`", "not whole code"),
        (r"--pattern `a\(?=b)(`", "not a regular expression"),
        ("--pattern `f($A)` --rewrite `g($B)`", "`$B`"),
        ("--pattern `f($A)` --language pyhton", "python"),
        ("--pattern `f($A)` --in nowhere", "No file is in its scope"),
    ],
)
def test_a_bad_goal_is_answered_and_not_stored(repo, pull, alice, words, cause):
    alice.comments(pull, f"/goal {words}")
    assert cause in pull.next_reply()
    assert not goals(repo)


def test_a_pattern_in_a_thread_must_find_the_commented_code(repo, pull, alice):
    alice.comments_on_line(pull, "shop/new.py", 5, "/goal --pattern `random.choice()`")
    assert "does not find the commented code" in pull.next_reply()
    assert not goals(repo)


def test_a_rewrite_that_would_break_the_code_is_left_to_a_person(repo, pull, alice):
    comment = alice.comments_on_line(pull, "shop/new.py", 5, "Use `roll`, not `random.choice`.")
    assert "rewrite" not in goals(repo)[GOAL]["remediation"]
    alice.replies(comment, "/goal")
    assert "It has no rewrite" in pull.next_reply()
    alice.replies(comment, "/goal --rewrite `roll($$$ARGS)`")
    assert "fixes them" in pull.next_reply()
    assert goals(repo)[GOAL]["remediation"]["rewrite"] == "roll($$$ARGS)"


def test_a_merged_goal_is_changed_only_by_a_pull_request(repo, pull, alice):
    comment = alice.comments_on_line(pull, "shop/new.py", 5, SWAP)
    path = f"docs/reviews/goals/{GOAL}.json"
    alice.pushes(repo, {path: repo.file(path, "acis/ledger")})
    alice.replies(comment, "/goal --rewrite `pick($$$ARGS)`")
    assert f"Edit `{path}` in a pull request" in pull.next_reply()
    assert goals(repo)[GOAL]["remediation"]["rewrite"] == "secrets.choice($$$ARGS)"


@pytest.mark.parametrize(
    ("id", "detection", "is_the_same"),
    [
        ("no-weak-picks", {"pattern": r"random\.choice\(", "file_types": ["*.py"]}, True),
        ("no-weak-picks", {"pattern": "random.choice($$$A)", "engine": "ast-grep", "language": "python", "search_paths": ["shop"]}, True),
        ("PR9-G1-random-choice", {"pattern": r"random\.choice\(rows"}, True),
        ("no-picks-of-rows", {"pattern": r"random\.choice\(rows"}, False),
        ("no-rows", {"pattern": r"rows|seq"}, False),
        ("no-weak-picks", {"pattern": r"random\.choice\(", "search_paths": ["shop/old.py"]}, False),
    ],
)  # fmt: skip
def test_a_rule_that_the_team_wrote_in_its_own_way_is_not_made_twice(
    repo, pull, alice, id, detection, is_the_same
):
    written = json.dumps({"id": id, "detection": detection})
    alice.pushes(repo, {f"docs/reviews/goals/{id}.json": written})
    alice.comments_on_line(pull, "shop/new.py", 5, SWAP)
    assert set(goals(repo)) == ({id} if is_the_same else {id, GOAL})
    assert len(goals(repo)[id]["source"]["raised_again"]) == is_the_same
