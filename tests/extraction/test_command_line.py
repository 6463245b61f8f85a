"""`acis extract`: from a file, from a pull request, and from a team's history."""

import json

import pytest

from bot.playground.github.hub import Fault

CODE = "a = random.choice(b)\nc = time.time()\nd = eval(e)\n"
SWAP = "Use `secrets.choice` instead of `random.choice`."
COMMENTS = [
    {"id": id, "body": body, "path": "a.py", "diff_hunk": "@@ -0,0 +1 @@\n+random.choice(b)"}
    | {"user": user, "pull_request_url": "https://example.com/repos/a/b/pulls/7"}
    for id, body, user in [
        (1, SWAP, {"login": "alice"}),
        (2, "Why?", {"login": "alice"}),
        (3, SWAP, None),
        (4, SWAP, {"login": "critic[bot]", "type": "Bot"}),
    ]
]


@pytest.fixture
def repo(new_repo):
    return new_repo({"old.py": CODE}, installed=False)


@pytest.fixture
def clone(checkout, repo, github):
    checkout.commit({"old.py": CODE, "twice.py": CODE})
    checkout.git("remote", "add", "origin", repo.git_url)
    checkout.env |= {"ACIS_API_URL": github.url, "GH_TOKEN": github.workflow_token(repo.state)}
    return checkout


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(COMMENTS),
        "\ufeff" + json.dumps(COMMENTS, indent=2).replace("\n", "\r\n"),
        json.dumps(COMMENTS).encode("utf-16"),
        json.dumps(COMMENTS[:2]) + json.dumps(COMMENTS[1:]),
        json.dumps([COMMENTS[:2], COMMENTS[2:]]),
    ],
    ids=["plain", "BOM and CRLF", "UTF-16", "paginated", "slurped"],
)
def test_a_dry_run_needs_only_the_hunks_and_merges_nothing(checkout, content):
    checkout.commit({"comments.json": content})
    goals = checkout.json("extract", "--comments", "comments.json", "--dry-run")
    assert {goal["id"]: goal["source"]["comment_id"] for goal in goals} == {
        "PR7-G1-random-choice": 1,
        "PR7-G2-random-choice": 3,
    }
    assert not checkout.git("status", "--porcelain")


def test_an_answer_is_not_read_and_the_reviewers_next_word_is(checkout):
    reply = COMMENTS[0] | {"in_reply_to_id": 2}
    thread = [COMMENTS[1], reply | {"id": 5, "user": {"login": "bob"}}, reply | {"id": 6}]
    checkout.commit({"comments.json": json.dumps(thread)})
    goals = checkout.json("extract", "--comments", "comments.json", "--dry-run")
    assert [goal["source"]["comment_id"] for goal in goals] == [6]


def test_mining_reads_a_reviewers_reply_in_an_older_thread(checkout):
    opener = COMMENTS[1] | {"created_at": "2020-01-01T00:00:00Z"}
    replies = [COMMENTS[0] | {"in_reply_to_id": 2}, COMMENTS[2] | {"in_reply_to_id": 9}]
    checkout.commit({"comments.json": json.dumps([opener, *replies]), "old.py": CODE})
    [rule] = checkout.json("extract", "--comments", "comments.json", "--since", "2021-01-01")
    assert rule["comments"] == 1


def test_a_file_of_comments_becomes_goals_once(checkout):
    checkout.commit({"comments.json": json.dumps(COMMENTS), "old.py": CODE})
    for _ in range(2):
        [goal] = checkout.json("extract", "--comments", "comments.json")
        assert (goal["baseline"]["count"], len(goal["source"]["raised_again"])) == (1, 1)
    assert [(it["id"], it["count"]) for it in checkout.json("measure")] == [(goal["id"], 1)]


@pytest.mark.parametrize(
    ("words", "content", "cause"),
    [
        ("", "", "Say which comments"),
        ("--comments c.json", "", "it is empty"),
        ("--comments c.json", "[{", "not a list of review comments"),
        ("--comments c.json", '{"message": "Not Found"}', "`id`"),
        ("--comments c.json", "[" * 100_000, "not a list of review comments"),
        ("--since 01/02/2030", "", "Write it as 2030-01-31"),
        ("seven", "", "not a pull request"),
        ("7", "", "--repo"),
        ("7 --repo a/b", "", "GITHUB_TOKEN"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_names_its_cause(checkout, words, content, cause):
    checkout.commit({"c.json": content})
    nowhere = {"ACIS_API_URL": "unused", "GH_TOKEN": "", "GITHUB_TOKEN": ""}
    done = checkout.acis("extract", *words.split(), env=nowhere)
    assert done.returncode == 2
    assert cause in done.stderr


def test_a_goal_from_the_command_line(checkout):
    checkout.commit({"old.py": CODE})
    done = checkout.acis("goal", "--pattern", "eval($A)", "--language", "python")
    assert "`G1-eval` counts `eval($A)`: 1 instance." in done.stdout


@pytest.mark.parametrize(
    ("path", "pattern", "code"),
    [
        ("a.ts", "as any", "let a = b as  any, c = d as anyone; // as any"),
        ("a.ts", "export default", "export default 1; export const defaults = 2;"),
        ("a.rs", ".unwrap()", "fn f() { a.unwrap(); b.unwrap_or(c); }"),
        ("a.rs", "unsafe", "fn f() { unsafe { unsafely() } }"),
        ("A.java", "@Autowired", "class A { @Autowired(required = false) B b; }"),
        (
            "A.java",
            "instanceof",
            'class A { boolean b = c instanceof D; String e = "instanceof"; }',
        ),
        ("a.js", "var", "var a = `var(--${b})`, c = '/var/log', d = <e>var</e>, f = /var/;"),
        ("a.js", "==", "a = b == c && d === e && f !== g;"),
        ("a.js", "@mui/material", "import a from '@mui/material';"),
        ("a.js", "window.location", "f(window.location, frame.window.location, $window.location);"),
        ("a.js", "user == null", "f(user == null, req.user == null);"),
        ("a.py", "import datetime", "import datetime\nfrom datetime import datetime\n"),
        ("a.go", "context.TODO()", "package a\nfunc f() { g(context.TODO()) } // context.TODO()"),
        ("a.go", "goto", 'package a\nfunc f() { g("goto", `goto`); goto end }'),
        ("a.py", "shell=True", "run(a, shell = True, b='shell=True')"),
        ("a.py", "except Exception", "try: a()\nexcept Exception as e: b(f'except Exception {e}')"),
        (
            "a.cs",
            ".ConfigureAwait(false)",
            'class A { B b = c.ConfigureAwait(false), d = @"c.ConfigureAwait(false)"; }',
        ),
        ("a.kt", "!!", 'val a = b!!.c + "wow!!"\n'),
        ("a.ts", "@ts-ignore", "// @ts-ignore\na();"),
        ("a.py", r"\bFIXME\b", "a = 1  # FIXME"),
        ("a.php", "$_GET[$K]", "<?php $a = $_GET['b'] . $row['c'];"),
        ("a.php", r"new \DateTime", r"<?php $a = new \DateTime();"),
    ],
)
def test_a_typed_pattern_counts_what_its_writer_meant(checkout, path, pattern, code):
    checkout.commit({path: code})
    language = ("--language", path.partition(".")[2])
    assert (
        f"counts `{pattern}`: 1 instance."
        in checkout.acis("goal", "--pattern", pattern, *language).stdout
    )


def test_a_typed_pattern_with_no_language_stays_in_code(checkout):
    checkout.commit(
        {"a.ts": "a = b as any;", "A.java": "class A {}", "README.md": "Use as any other"}
    )
    assert ": 1 instance." in checkout.acis("goal", "--pattern", "as any").stdout


def test_a_typed_method_keeps_its_receiver_in_the_rewrite(checkout):
    checkout.commit({"a.js": "a.substr(1);"})
    goal = checkout.json("goal", "--pattern", ".substr($A)", "--rewrite", ".slice($A)")
    assert goal["remediation"]["rewrite"] == "$OBJECT.slice($A)"
    assert goal["baseline"]["count"] == 1


@pytest.mark.parametrize("pattern", ["eval($$$A)", "moment"])
def test_a_pattern_that_counts_nothing_says_what_is_like_it(checkout, pattern):
    checkout.commit({"a.py": "model.eval()\nprint('Wait a moment')\n"})
    said = checkout.acis("goal", "--pattern", pattern).stdout
    assert f"counts `{pattern}`: 0 instances. Similar text stands in 1 place" in said


def test_a_goal_that_counts_only_some_calls_says_which(checkout):
    line, body = 'os.getenv("DEPTH")', "Prefix it with `SHOP_`: `SHOP_DEPTH`"
    comment = COMMENTS[0] | {"body": body, "diff_hunk": f"@@ -0,0 +1 @@\n+{line}"}
    checkout.commit({"a.py": f'{line}\nos.getenv("SHOP_SIZE")\n', "c.json": json.dumps([comment])})
    done = checkout.acis("extract", "--comments", "c.json")
    assert "counts `getenv given a name without SHOP_`: 1" in done.stdout


def test_goals_are_not_lost_in_a_ledger_that_belongs_to_the_app(checkout):
    checkout.commit({".index/ledger.json": '{"began": "2030-01-01T00:00:00Z"}'})
    checkout.git("branch", "acis/ledger")
    checkout.commit({".index/ledger.json": None, "comments.json": json.dumps(COMMENTS)})
    done = checkout.acis("extract", "--comments", "comments.json")
    assert done.returncode == 1
    assert "/acis extract" in done.stdout


def test_a_pull_request(clone, repo, alice, bob):
    pull = bob.opens_pull(repo, {"new.py": CODE})
    alice.comments_on_line(pull, "new.py", 1, SWAP)
    assert (
        "`PR1-G1-random-choice` counts `random.choice($$$ARGS)`: 2"
        in clone.acis("extract", "1").stdout
    )
    assert json.loads(clone.read("docs/reviews/goals/PR1-G1-random-choice.json"))
    assert "exist" in clone.acis("extract", "99").stderr


def test_mining_ranks_by_pull_requests_then_people_and_resumes(
    clone, repo, github, owner, alice, bob
):
    once, wide, shared = "Never use `eval`.", SWAP, "Use `clock.now()` instead of `time.time()`."
    pulls = [bob.opens_pull(repo, {"new.py": CODE}) for _ in range(3)]
    alice.reviews(pulls[0], comments=[("new.py", 3, once)] * 5 + [("new.py", 1, "Why?")] * 100)
    for pull in pulls[:2]:
        alice.comments_on_line(pull, "new.py", 1, wide)
    alice.comments_on_line(pulls[1], "new.py", 2, shared)
    owner.comments_on_line(pulls[2], "new.py", 2, shared)

    def limit_after_a_page(exchange):
        github.watchers.clear()
        github.faults.append(Fault("GET .*/pulls/comments", status=403, reset_after=1800))

    github.watchers.append(limit_after_a_page)
    stopped = clone.acis("extract", "--since", "2020-1-1")
    assert stopped.returncode == 1
    assert "Read 100 comments" in stopped.stderr
    assert "goes on from here" in stopped.stderr + stopped.stdout
    assert "G1-eval" in stopped.stdout

    github.faults.clear()
    rows = clone.json("extract", "--since", "2020/01/02")
    assert len(list(clone.path.glob(".git/acis/comments*/*"))) == 1
    assert [(it["id"], it["pull_requests"], it["people"], it["count"]) for it in rows] == [
        ("PR2-G2-time-time", 2, 2, 2),
        ("PR1-G2-random-choice", 2, 1, 2),
        ("PR1-G1-eval", 1, 1, 2),
    ]
    assert not clone.git("status", "--porcelain")


def stated(checkout, *said):
    """The goals that these comments, each on a file's `time.sleep(1)`, leave behind."""
    comments = [
        {"id": id, "body": body, "path": path, "diff_hunk": "@@ -0,0 +1 @@\n+time.sleep(1)"}
        for id, (path, body) in enumerate(said, 1)
    ]
    files = dict.fromkeys(["app.py", "tests/test_app.py"], "import time\ntime.sleep(1)\n")
    files["tests/clock.py"] = "def skip(seconds): ...\n"
    checkout.commit(files | {"comments.json": json.dumps(comments)})
    return checkout.json("extract", "--comments", "comments.json")


def test_a_rewrite_for_the_tests_is_not_given_to_a_goal_for_all_code(checkout):
    in_tests = "tests/test_app.py", "Use `skip()` instead of `time.sleep()` in tests."
    [goal] = stated(checkout, ("app.py", "Never call `time.sleep`."), in_tests)
    assert "rewrite" not in goal["remediation"]


def test_a_goal_that_spares_tests_does_not_answer_for_them(checkout):
    in_tests = "tests/test_app.py", "Never call `time.sleep` in tests."
    goals = stated(checkout, ("app.py", "No `time.sleep` in production code."), in_tests)
    drafts = [checkout.json("draft", goal["id"])["path"].partition("avoid-")[2] for goal in goals]
    assert drafts == ["time-sleep-outside-tests.md", "time-sleep-in-test-files.md"]
    assert "search_paths" not in checkout.acis("check").stdout


def test_a_ban_in_loops_raises_the_ban_everywhere_again(checkout):
    said = ("Never call `time.sleep`.", "Never call `time.sleep` in loops.")
    assert len(stated(checkout, *(("app.py", body) for body in said))) == 1


def test_a_dismissed_goal_is_named_as_that(checkout):
    [goal] = stated(checkout, ("app.py", "Never call `time.sleep`."))
    checkout.acis("dismiss", goal["id"])
    assert "was dismissed" in checkout.acis("extract", "--comments", "comments.json").stdout


def test_mining_counts_the_widest_rule_that_was_stated(checkout):
    said = ["No `time.sleep` in production code.", "Never call `time.sleep`."]
    comments = [
        {"id": n, "body": body, "path": "a.py", "diff_hunk": "@@ -0,0 +1 @@\n+time.sleep(1)"}
        | {"pull_request_url": f"https://example.com/repos/a/b/pulls/{n}"}
        for n, body in enumerate(said, 1)
    ]
    code = {"a.py": "time.sleep(1)\n", "tests/test_a.py": "time.sleep(1)\n" * 3}
    checkout.commit(code | {"c.json": json.dumps(comments)})
    rows = checkout.json("extract", "--comments", "c.json", "--since", "30d")
    assert max(row["count"] for row in rows) == 4
