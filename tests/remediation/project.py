"""A small project with one fault in two places, and the goal that counts it."""

import json

BRANCH = "acis/G1"
GOAL = "docs/reviews/goals/G1.json"
RUN = "docs/acis/state/steps/G1/manifest.json"
FILES = {
    "shop/tokens.py": "import random\n\n\ndef token():\n    return random.randrange(10**9)\n",
    "bank/pins.py": "import random\n\n\ndef pin():\n    return random.randrange(10**4)\n",
    "tests/test_pins.py": "def test_pin():\n    assert 1 + 1 == 2\n    assert 2 > 1\n",
}
REWRITE = {"rewrite": "secrets.randbelow($N)", "imports_required": ["import secrets"]}


def goal(remediation=REWRITE, **fields):
    detection = {"engine": "ast-grep", "language": "python", "pattern": "random.randrange($N)"}
    source = {"original_comment": "Anyone can predict random.randrange(). Use secrets."}
    whole = {"id": "G1", "source": source, "detection": detection, "remediation": remediation}
    return {GOAL: json.dumps(whole | fields)}


def fixed(path):
    return FILES[path].replace("random.randrange", "secrets.randbelow").replace("random", "secrets")


def promise(done):
    return done.stdout.splitlines()[-1].removeprefix("<promise>GOAL_G1_").removesuffix("</promise>")
