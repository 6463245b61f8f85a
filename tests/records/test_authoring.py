# ruff: noqa: E501
import shlex
import sys
import tomllib
from datetime import UTC, datetime
from pathlib import Path

import pytest
import yaml

from tests.goals.files import evals, goal
from tests.records.layouts import front, section

TODAY = datetime.now(UTC).date()
TITLE = 'Cache: it\'s "fast"'
CONFIG = ".github/acis.toml"
MADR = '---\nstatus: "{proposed | accepted}"\ndate: {when}\ntitle: x\n---\n\n# {title}\n\n## Ours\n'
ADR_TOOLS = "# NUMBER. TITLE\n\nDate: DATE\n\n## Status\n\nSTATUS\n\n## Ours\n"
TABLE = "# Title\n\n| Status | Date |\n|--|--|\n| Proposed, Accepted | yyyy-mm-dd |\n\n## Ours\n"
RST = "Title\n=====\n\n:Status: Draft\n:Date: TBD\n\nOurs\n----\n"


@pytest.mark.parametrize(
    ("files", "options", "path", "line"),
    [
        ({}, [], "docs/adr/0001-cache-its-fast.md", f"# 1. {TITLE}"),
        ({"adr/009_a.md": "# 9. A"}, [], "adr/010_cache_its_fast.md", f"# 10. {TITLE}"),
        ({"adr/ADR-07-a.md": "# ADR-07 — A"}, [], "adr/ADR-08-cache-its-fast.md", f"# ADR-08 — {TITLE}"),
        ({"adr/0001-a.md": front("status: accepted")}, [], "adr/0002-cache-its-fast.md", "status: Proposed"),
        ({"adr/20240315-a.md": "# A"}, [], f"adr/{TODAY:%Y%m%d}-cache-its-fast.md", f"# {TITLE}"),
        ({"adr/a.md": section("Accepted")}, [], "adr/cache-its-fast.md", f"# {TITLE}"),
        ({"adr/adr-template.md": MADR}, [], "adr/0001-cache-its-fast.md", "## Ours"),
        ({"adr/templates/template.md": ADR_TOOLS}, [], "adr/0001-cache-its-fast.md", "## Ours"),
        ({"adr/000-template.md": TABLE}, [], "adr/0001-cache-its-fast.md", f"| Proposed | {TODAY} |"),
        ({"adr/template.rst": RST}, [], "adr/0001-cache-its-fast.rst", "=" * 21),
        ({"adr/a/1-a.md": "# A", "adr/b/5-a.md": "# A"}, ["--folder", "adr/b/"], "adr/b/6-cache-its-fast.md", f"# {TITLE}"),
        ({"T4CT1CS/decisions/active/FORGE-002.md": "# FORGE-002: A"}, [], "T4CT1CS/decisions/draft/FORGE-003.md", "status: Draft"),
        ({"T4CT1CS/decisions/active/FORGE-002.md": "# FORGE-002: A"}, ["--category", "infra"], "T4CT1CS/decisions/draft/INFRA-001.md", f"# INFRA-001: {TITLE}"),
    ],
    ids=range(13),
)  # fmt: skip
def test_a_new_record_is_like_the_others(checkout, files, options, path, line):
    checkout.commit(files)
    assert checkout.json("new", TITLE, *options)["path"] == path
    assert line in checkout.read(path).splitlines()
    [record] = (it for it in checkout.json("list") if it["path"] == path)
    state = "Draft" if "/draft/" in path else "Proposed"
    assert (record["title"], record["state"], record["date"]) == (TITLE, state, str(TODAY))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["new", "?!"], "a title with a word"),
        (["new", "A", "--folder", "src"], "would not be read"),
        (["new", "A", "--folder", "../adr"], "../adr"),
        (["new", "A", "--template", "none.md"], "no template"),
        (["init", "--oracle", 'a"b'], "not a GitHub login"),
        (["init", "--action", "x\nrun: y"], "not of the form"),
    ],
)
def test_bad_input_writes_nothing(checkout, words, cause):
    checkout.commit()
    done = checkout.acis(*words)
    assert (done.returncode, checkout.git("status", "--short")) == (2, "")
    assert cause in done.stderr


def test_init_writes_what_it_sees_and_is_told_and_can_run_twice(checkout):
    checkout.commit({"docs/architecture-decisions/0001-a.md": section("Accepted"), "vendor/x": ""})
    answers = ["--oracle", "@alice, acme/architects", "--approval", "review"]
    done = checkout.json("init", *answers, "--personas", 'buyer: pays "at once"; night clerk;')
    template, workflow = (
        "docs/architecture-decisions/template.md",
        ".github/workflows/acis-tend.yml",
    )
    assert done == {"written": [CONFIG, workflow, template], "records": 1}
    assert tomllib.loads(checkout.read(CONFIG)) == {
        "exclude": ["/vendor/"],
        "decisions": {
            "folders": ["docs/architecture-decisions"],
            "approval": "review",
            "roles": {"oracle": ["alice", "acme/architects"], "designer": []},
        },
        "remediation": {"personas": {"buyer": 'pays "at once"', "night clerk": ""}},
    }
    assert checkout.json("init") == {"written": [], "records": 1}
    assert checkout.json("new", "B")["id"] == "0002"


def test_init_with_state_folders_and_no_server(checkout):
    checkout.json("init", "--state-folders", "--action", "acme/acis@v1")
    workflow = yaml.safe_load(checkout.read(".github/workflows/acis.yml"))
    assert workflow["jobs"]["acis"]["steps"] == [{"uses": "acme/acis@v1"}]
    assert checkout.json("init")["written"] == []
    assert checkout.json("new", "A", "--category", "core")["path"].endswith("draft/CORE-001.md")


def test_the_hooks(checkout):
    hooks = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    entries = {hook["id"]: shlex.split(hook["entry"]) for hook in hooks}
    env = {"PATH": f"{Path(sys.executable).parent}:{checkout.env['PATH']}"}

    def run(id):
        return checkout.run(*entries[id], env=env)

    checkout.commit({"adr/0001-a.md": section("Accepted")})
    assert run("acis-index").returncode == run("acis-check").returncode == 0
    assert "0001" in checkout.read(".index/decisions.json")
    for branch, shown in (("fix-12", False), ("adr/0001-queue", True), ("feat/ADR-1", True)):
        checkout.git("switch", "--create", branch)
        done = run("acis-context")
        assert (done.returncode, bool(done.stdout), "Queue" in done.stdout) == (0, shown, shown)
    checkout.write({"adr/0001-b.md": section("Proposed")})
    assert run("acis-check").returncode == 0
    checkout.git("add", "adr")
    assert run("acis-check").returncode == 1
    checkout.commit(goal() | evals(1) | {"adr/0002-c.md": section("Accepted")})
    assert run("acis-check").returncode == run("acis-index").returncode == 0
    assert not checkout.git("status", "--porcelain", "docs/reviews/goals")
    env["PRE_COMMIT_FROM_REF"] = "HEAD~"
    assert run("acis-check").returncode == 1


def test_new_keeps_the_templates_language(checkout):
    template = "# ADR-NNNN — Título\n\n- **Estado**: Propuesto\n\n## Contexto\n\n## Decisión\n"
    checkout.commit({"docs/adr/template.md": template})
    assert "Propuesto" in checkout.read(checkout.json("new", "Colas")["path"])


def test_new_keeps_each_status_as_the_template_spells_it(checkout):
    template = "---\nstatus: proposed\n---\n\n# Title\n\n## Status\n\nProposed\n\n## Decision\n"
    checkout.commit({"docs/adr/template.md": template})
    assert "\nProposed\n" in checkout.read(checkout.json("new", "Queue mail")["path"])
