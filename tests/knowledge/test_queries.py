import posixpath
import re
from itertools import product

import pytest

from tests.goals.files import evals, goal
from tests.knowledge.records import FOLLOWER, GRAPHQL_AGAIN, LINKED, QUEUE, SHOP, record

HANDOFF = ("--from", "oracle", "--to", "fixer", "--context", "Agreed.", "--next", "Write the job.")
AGENTS = {".github/acis.toml": '[knowledge]\nagents_file = "AGENTS.md"\n'}


@pytest.fixture
def rated(checkout):
    checkout.commit(SHOP | LINKED | FOLLOWER)
    words = ("all=9", "feasibility=7", "Restores look slow.", "blocker: Who pays?")
    for done in (
        checkout.acis("rate", "5", *words, "--as", "oracle"),
        checkout.acis("action", "new", "5", "Write the job"),
    ):
        assert done.returncode == 0, done.stdout + done.stderr
    return checkout


def test_similar_ranks_the_rejected_original_first(checkout):
    checkout.commit(SHOP | GRAPHQL_AGAIN)
    first, *rest = checkout.json("similar", "5")
    assert (first["id"], first["state"]) == ("0002", "Rejected")
    assert all(it["similarity"] < first["similarity"] / 3 for it in rest)
    assert checkout.json("similar", "retrying", "emailed", "receipts")[0]["id"] == "0003"
    assert checkout.json("similar", "5", "--min-score", "90") == []
    assert checkout.acis("similar", "77").returncode == 1


def test_search_needs_every_word_and_puts_titles_first(checkout):
    checkout.commit(SHOP | LINKED)
    assert [it["id"] for it in checkout.json("search", "JSON")] == ["0004", "0005"]
    [hit] = checkout.json("search", "cold storage", "orders")
    assert checkout.read(hit["path"]).splitlines()[hit["line"] - 1] == hit["text"]
    assert checkout.json("search", "storage cold") == checkout.json("search", ".*") == []
    assert checkout.acis("search").returncode == 2


def test_search_marks_where_it_cuts_a_line(checkout):
    checkout.commit({"docs/adr/0001-a.md": f"# 1. A\n\n{'before ' * 30}needle{' after' * 30}\n"})
    [hit] = checkout.json("search", "needle")
    assert (hit["text"][0], "needle" in hit["text"], hit["text"][-1]) == ("…", True, "…")


def test_a_context_shows_no_stray_markup(checkout):
    goal = '{"id": "g", "detection": {"pattern": "var"}, "remediation": {"replacement": "a `let`"}}'
    checkout.commit(
        {
            "docs/adr/0001-a.md": "# 1. A\n\n## Decision\n\nUse [B](https://b.example/c).\n",
            "docs/reviews/goals/g.json": goal,
            "a.js": "var a\n",
        }
    )
    assert checkout.json("context", "1")["summary"] == "Use B."
    assert "Instead: a `let`." in checkout.acis("context", "a.js").stdout


def test_a_context_at_three_levels(rated):
    minimal, standard, full = (
        rated.json("context", "ADR-5", "--level", level)
        for level in ("Minimal", "standard", "full")
    )
    assert list(minimal) == ["decision"]
    assert (minimal["decision"]["title"], minimal["decision"]["score"]) == (
        "Archive old orders",
        87,
    )
    assert standard["summary"] == "Orders move to cold storage after a year."
    assert standard["ratings"]["lowest"] == "Feasibility (7/10)"
    assert [(it["role"], it["summary"]) for it in standard["consultations"]] == [
        ("Oracle", "Restores look slow.")
    ]
    assert standard["blockers"] == ["alice: Who pays?"]
    assert standard["size"] == {"related": 4, "complexity": 12, "bundle": True}
    assert "related" not in standard
    assert {it["decision"]["id"]: it["relation"] for it in full["related"]} == {
        "0001": "parent",
        "0003": "amends",
        "0004": "related",
        "0006": "related",
    }
    assert "QuantifiedProblem" in [it["id"] for it in full["patterns"]]
    assert [it["title"] for it in full["actions"]] == ["Write the job"]
    assert full["history"][-1]["toState"] == minimal["decision"]["state"]
    [child] = rated.json("context", "1", "--level", "full")["related"]
    assert (child["relation"], child["decision"]["score"]) == ("child", 87)
    assert "`acis bundle 0005`" in rated.acis("context", "5").stdout


def test_complexity_alone_brings_the_offer(checkout):
    [(path, text)] = LINKED.items()
    checkout.commit(SHOP | {path: f"---\ncross-cutting: true\n---\n{text}"})
    checkout.write({f"docs/actions/ready/0005-A{n}.md": "# Do\n" for n in (1, 2)})
    assert checkout.json("context", "5")["size"] == {"related": 3, "complexity": 22, "bundle": True}


def test_the_context_of_a_path(checkout):
    checkout.commit(SHOP | goal(detection={"search_paths": ["shop"]}))
    for spelling in (
        "shop/orders/db.py",
        "shop/orders/",
        "db.py",
        checkout.path / "shop/orders/db.py",
    ):
        known = checkout.json("context", spelling)
        assert [it["decision"]["id"] for it in known["decisions"]] == ["0001"]
        assert [(it["id"], it["blocks"]) for it in known["rules"]] == [("no-eval", True)]
    told = checkout.acis("context", "shop/orders/new.py", "--level", "full").stdout
    assert "`no-eval` (blocks): Never eval input. Add nothing that matches `\\beval\\(`" in told
    assert "> Orders live in Postgres" in told
    assert checkout.acis("context", "app.py").stdout == "No decision or rule governs `app.py`.\n"
    assert checkout.acis("context", "../other.py").returncode == 2


def test_the_context_of_a_branch(checkout):
    checkout.commit(SHOP)
    for branch in ("feature/adr-3-queue", "bob/0003-queue"):
        assert "Send email from a queue" in checkout.acis("context", "--branch", branch).stdout
    for branch in ("main", "fix-3", ""):
        done = checkout.acis("context", "--branch", branch)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_handoff_fills_in_the_rest(rated):
    refused = rated.acis("handoff", "5", "--from", "oracle", "--context", " ")
    assert (refused.returncode, "add `--to`, `--context`, `--next`" in refused.stderr) == (2, True)
    assert "has no action" in rated.acis("handoff", "5", *HANDOFF, "--action", "x").stdout

    extras = ("--action", "0005-A1", "--blocker", "No bucket", "--deliverable", "A schema")
    made = rated.json("handoff", "5", *HANDOFF, *extras)
    page = rated.read(made["path"])
    for part in (
        "**FROM**: oracle\n- **TO**: fixer",
        "**DECISION**: [0005](../docs/adr/0005-archive-old-orders.md)",
        "**ACTION**: 0005-A1: Write the job",
        "> Agreed.\n\n## Next Steps\n\n> Write the job.",
        "- [x] A schema",
        "Score: 87.0; lowest is Feasibility (7/10)",
        "- Oracle (alice), 87.0: Restores look slow.",
        "- No bucket\n- alice: Who pays?",
        "- Parent 0001: Store orders in Postgres (Approved)",
    ):
        assert part in page
    again = rated.json("handoff", "--decision", "5", *HANDOFF)
    assert rated.json("context", "5", "--level", "full")["handoffs"] == [made["id"], again["id"]]
    assert rated.read(made["path"]) == page


def test_a_handoff_has_the_sections_of_the_teams_template(checkout):
    template = "# Handoff\n\n## Context\n\n[Where we are]\n\n## On call\n\n[Who]\n"
    checkout.commit(SHOP | {"docs/adr/_templates/HANDOFF-TEMPLATE.md": template})
    page = checkout.read(checkout.json("handoff", "1", *HANDOFF)["path"])
    assert page.endswith("## On call\n\n[Who]\n")
    assert "[Where we are]" not in page


def test_a_bundle_holds_the_decision_and_its_neighbours(rated):
    folder, files = "docs/adr/bundles/BUNDLE-001", rated.json("bundle", "5")["files"]
    assert [path.removeprefix(f"{folder}/")[:12] for path in files] == [
        "README.md",
        *(f"context/000{number}" for number in (1, 3, 4, 6)),
        "decision.md",
    ]
    assert "Restores look slow." in rated.read(f"{folder}/README.md")
    assert "(context/0004-log-as-json.md)" in rated.read(f"{folder}/decision.md")
    for path in files:
        for target in re.findall(r"\]\((.+?)\)", rated.read(path)):
            assert (rated.path / posixpath.dirname(path) / target).exists()
    assert len(rated.json("list")) == 6

    rated.write(dict.fromkeys(FOLLOWER))
    assert rated.json("bundle", "5")["id"] == "BUNDLE-001"
    assert len(list((rated.path / folder / "context").iterdir())) == 3
    assert rated.json("bundle", "1")["id"] == "BUNDLE-002"


def test_the_rules_are_kept_in_agents_md_only_if_asked(checkout):
    ours = "\ufeff# Agents\r\n\r\nBe brief."
    checkout.commit(goal() | evals(1) | {"AGENTS.md": ours})
    checkout.acis("tend")
    assert checkout.read("AGENTS.md") == ours

    checkout.commit(AGENTS)
    checkout.acis("tend")
    written = checkout.read("AGENTS.md")
    assert written.startswith(f"{ours}\r\n\r\n<!-- acis:rules -->\r\n")
    assert "- `no-eval`: Never eval input." in written
    assert "AGENTS.md" not in checkout.json("tend")["written"]

    checkout.commit(
        {"AGENTS.md": f"{written}After.\r\n"} | goal("no-exec", detection={"pattern": "exec"})
    )
    checkout.acis("tend")
    assert "`no-exec`" in checkout.read("AGENTS.md")
    assert checkout.read("AGENTS.md").endswith("<!-- /acis:rules -->\r\nAfter.\r\n")

    damaged = written.replace("<!-- /acis:rules -->", "Mine.")
    checkout.commit({"AGENTS.md": damaged})
    checkout.acis("tend")
    assert checkout.read("AGENTS.md") == damaged
    assert "agents-file" in [it["rule"] for it in checkout.json("check")["findings"]]


def test_the_list_of_rules_is_published_by_a_pull_request_that_passes(new_repo, owner):
    everywhere = goal("no-fixme", engine=None, detection={"pattern": "FIXME"})
    repo = new_repo(goal() | everywhere | evals(1) | AGENTS)
    [pull] = repo.pulls("acis/publish")
    assert "`no-eval`: Never" in pull.file("AGENTS.md")
    assert "`no-fixme`: see" in pull.file("AGENTS.md")
    assert pull.check("acis/goals").conclusion == "success"
    owner.merges(pull)
    assert not repo.pulls("acis/publish")


def test_a_decision_governs_what_its_rules_cover(checkout):
    [(path, text)] = QUEUE.items()
    rules = "---\nrules:\n  - pattern: smtplib\n    search_paths: [shop]\n---\n"
    checkout.commit(SHOP | {path: rules + text})
    known = checkout.json("context", "shop/cart.py")
    assert [it["decision"]["id"] for it in known["decisions"]] == ["0003"]
    assert [(it["pattern"], it["source"]) for it in known["rules"]] == [("smtplib", path)]
    assert checkout.json("context", "3")["rules"] == known["rules"]


def test_one_word_finds_a_long_record(checkout):
    words = " ".join(map("".join, product("bcdfghjklmnp", "aeiou", "rstvw", "aeiou")))
    checkout.commit(SHOP | record(9, "Long", "Accepted", words, "We keep Liquibase."))
    assert [it["id"] for it in checkout.json("similar", "liquibase")] == ["0009"]


def test_the_context_of_a_folder_that_is_yet_to_be_made(checkout):
    checkout.commit(SHOP)
    assert checkout.json("context", "terraform/")["path"] == "terraform"


def test_context_takes_the_absolute_path_of_a_file_yet_to_be_written(checkout):
    checkout.commit(goal() | {"app/old.py": ""})
    assert "no-eval" in checkout.acis("context", checkout.path / "app/new.py").stdout
