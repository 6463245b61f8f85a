"""Goal files for tests."""

import json

GOALS = "docs/reviews/goals"
RESOLUTIONS = "docs/reviews/known-resolutions.json"
ENGINES = {
    "regex": {"pattern": r"\beval\(", "file_types": ["*.py"]},
    "ast-grep": {"pattern": "eval($$$A)", "engine": "ast-grep", "language": "python"},
}


def goal(id="no-eval", engine="regex", detection=None, **fields):
    source = {"reviewer": "alice", "original_comment": "Never eval input."}
    body = {"id": id, "source": source, "detection": ENGINES.get(engine, {}) | (detection or {})}
    return {f"{GOALS}/{id}.json": json.dumps(body | fields, indent=2)}


def evals(count):
    return {"app.py": "".join(f"v{n} = eval(s{n})\n" for n in range(count)) + "done = 1\n"}


def resolution(**fields):
    one = {"goal": "no-eval", "path": "app.py", "reason": "Trusted", "expires": "2999-01-01"}
    return {RESOLUTIONS: json.dumps({"resolutions": [one | fields]})}
