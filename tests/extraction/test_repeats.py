"""A rule that is only like a known goal is a goal of its own."""

import json

from tests.goals.files import goal


def ids(checkout):
    return [it["id"] for it in checkout.json("status")]


def extract(checkout, *said):
    """Each is a path, its code and a comment on the last line."""
    rows = [
        {
            "id": 100 + n,
            "user": {"login": "alice"},
            "body": body,
            "path": path,
            "created_at": f"2026-01-0{n + 1}T00:00:00Z",
            "diff_hunk": "@@ -0,0 +1 @@\n" + "\n".join(f"+{it}" for it in code.split("\n")),
            "pull_request_url": f"http://127.0.0.1/repos/a/b/pulls/{7 + n}",
        }
        for n, (path, code, body) in enumerate(said)
    ]
    done = checkout.acis("extract", "--comments", "-", input=json.dumps(rows))
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_wider_rule_is_not_a_repeat_of_a_goal_whose_id_starts_like_it(checkout):
    narrow = {"pattern": "requests.get($URL)"}
    code = "import requests\na = requests.get(u)\nb = requests.get(u, timeout=3)\n"
    checkout.commit(goal("requests-get-without-timeout", "ast-grep", narrow) | {"a.py": code})
    extract(
        checkout,
        (
            "a.py",
            "a = requests.get(u)",
            "We never use `requests.get`, use `http_client.get` instead.",
        ),
    )
    assert len(ids(checkout)) == 2


def test_a_rule_with_no_instance_yet_is_not_a_repeat_of_another(checkout):
    shell = {"pattern": "$F($$$A, shell=True)"}
    checkout.commit(goal("no-shell", "ast-grep", shell) | {"a.py": "x = 1\n"})
    line = "out = subprocess.call(cmd, shell=True)"
    extract(checkout, ("b.py", line, "Use `subprocess.run` instead of `subprocess.call`."))
    assert len(ids(checkout)) == 2


def test_a_rule_for_everywhere_is_not_a_repeat_of_one_for_tests(checkout):
    code = "import time\ntime.sleep(1)\n"
    checkout.commit({"app.py": code, "tests/test_a.py": code})
    narrow = ("tests/test_a.py", "time.sleep(1)", "Never use `time.sleep` in tests.")
    wide = (
        "tests/test_a.py",
        "time.sleep(1)",
        "We never use `time.sleep` anywhere in the codebase.",
    )
    extract(checkout, narrow)
    extract(checkout, narrow, wide)
    assert max(it["count"] for it in checkout.json("measure")) == 2


def test_a_macro_is_not_rewritten_inside_its_own_replacement(checkout):
    wrapper = "macro_rules! trace {\n    ($e:expr) => {\n        dbg!($e)\n    };\n}\n"
    checkout.commit({"src/main.rs": wrapper + "\nfn main() {\n    dbg!(1);\n}\n"})
    extract(checkout, ("src/main.rs", "    dbg!(1);", "Use `trace!` instead of `dbg!`"))
    checkout.commit()
    [id] = ids(checkout)
    checkout.acis("remediate", id)
    fixed = checkout.git("show", f"acis/{id}:src/main.rs")
    assert "trace!(1)" in fixed
    assert wrapper in fixed
