from tests.decisions.samples import says
from tests.knowledge.records import CRITERIA, GRAPHQL_AGAIN, LINKED, SHOP, record


def suggestions(pull):
    _, _, rest = pull.summary.partition("**Suggestions**")
    return [line[2:] for line in rest.splitlines() if line.startswith("- ")]


def test_a_new_record_is_told_of_a_rejected_one_and_of_its_weak_marks(new_repo, alice, bob):
    pull = bob.opens_pull(new_repo(SHOP), GRAPHQL_AGAIN)
    resembles, missing = suggestions(pull)
    assert "0002: Replace the REST API with GraphQL" in resembles
    assert "which was rejected" in resembles
    assert missing.startswith("Say how you will know that it worked")
    notices = pull.check("acis/decisions").annotations
    assert [it["annotation_level"] for it in notices] == ["notice", "notice"]

    says(alice, pull, "/rate all=9 testability=2 risk=5 clarity=7 alignment=6")
    assert suggestions(pull) == [
        resembles,
        f"Testability is rated 2. {missing}",
        "RiskAssessment is rated 5. Grade each risk, and give its mitigation.",
    ]

    says(alice, pull, "/rate all=9")
    says(alice, pull, "/approve")
    assert not suggestions(pull)
    assert pull.check("acis/decisions").conclusion == "success"


def test_nothing_is_said_where_there_is_nothing_to_say(new_repo, bob):
    repo = new_repo(SHOP)
    code = bob.opens_pull(repo, {"app.py": "print()\n"})
    assert code.summary is None
    assert not code.check("acis/decisions").annotations

    [(path, text)] = GRAPHQL_AGAIN.items()
    aware = f"{text}{CRITERIA}\nUnlike [2](0002-replace-the-rest-api-with-graphql.md).\n"
    assert not suggestions(bob.opens_pull(repo, {path: aware}))


def test_a_similar_decision_that_was_rated_well_is_an_example(checkout):
    about = ("Product pages load slowly from the catalogue.", "Cache catalogue pages in Varnish.")
    risks = f"{CRITERIA}\n## Risks\n\nStale prices.\n"
    checkout.commit(SHOP | record(5, "Cache product pages", "Proposed", *about, risks))
    checkout.acis("rate", "5", "all=10", "--as", "oracle")
    checkout.acis("approve", "5")
    checkout.commit()
    checkout.write(record(6, "Cache category pages", "Proposed", *about, CRITERIA))

    findings = checkout.json("check", "--base", "HEAD")["findings"]
    assert [(it["rule"], it["level"]) for it in findings] == [
        ("resembles", "notice"),
        ("example", "notice"),
    ]
    assert "0005: Cache product pages, which stands" in findings[0]["message"]
    assert "scored 100.0. Do as it does: Add a Risks section" in findings[1]["message"]
    assert checkout.json("patterns", "6")["recommendations"] == [it["message"] for it in findings]


def test_a_check_of_everything_advises_without_comparing(checkout):
    checkout.commit(SHOP | GRAPHQL_AGAIN)
    assert [it["rule"] for it in checkout.json("check")["findings"]] == ["pattern"]
    checkout.write({".github/acis.toml": "[knowledge]\nrecommendations = 0\n"})
    assert checkout.json("check")["findings"] == []


def test_a_bundle_is_offered_and_a_handoff_made_on_a_pull_request(new_repo, alice, bob):
    repo, [(path, text)] = new_repo(SHOP), LINKED.items()
    pull = bob.opens_pull(repo, LINKED)
    assert "bundle" not in pull.summary
    bob.pushes(pull, {path: f"{text}\nAnd [2](0002-replace-the-rest-api-with-graphql.md).\n"})
    assert "0005 has 4 related decisions" in pull.summary
    assert "with 4 related decisions" in says(bob, pull, "/acis bundle")
    assert "cold storage" in repo.file("docs/adr/bundles/BUNDLE-001/decision.md", "acis/ledger")

    asked = '/acis handoff --from bob --to @alice --context "Ask @owner" --next "Rate it"'
    reply = says(bob, pull, f"{asked}\n<script>x</script>\n# Notes")
    assert "0005 is handed to @alice" in reply
    [name] = (it for it in repo.files("acis/ledger") if it.startswith("handoffs/"))
    page = repo.file(name, "acis/ledger")
    assert "> \\<script\\>x\\</script\\>\n> \\# Notes" in page
    assert "@owner" not in page


def test_a_hostile_title_stays_text(new_repo, bob):
    [(path, text)] = GRAPHQL_AGAIN.items()
    title = "GraphQL <img src=x> @alice [a](b) | =1+1"
    old = text.replace("5. Adopt a GraphQL layer", f"9. {title}").replace("Proposed", "Rejected")
    pull = bob.opens_pull(new_repo({"docs/adr/0009-old.md": old}), {path: text})
    pull.repo.settle()
    for command in ("similar", "search graphql", "context 9 --level full"):
        says(bob, pull, f"/acis {command}")
    bodies = [comment.body for comment in pull.bot_comments()]
    assert sum("GraphQL \\<img" in body or "GraphQL @\u200balice" in body for body in bodies) == 4
    assert not any(" <img" in body or "@alice [" in body or "[a](b)" in body for body in bodies)


def test_a_record_with_no_status_is_a_precedent_and_a_placeholder_is_placed(new_repo, bob):
    shop = {path: text.replace("## Status\n\nRejected\n", "") for path, text in SHOP.items()}
    [(path, text)] = GRAPHQL_AGAIN.items()
    text += f"\nTODO: who?\n{CRITERIA}"
    pull = bob.opens_pull(new_repo(shop), {path: text.replace("\n", "\r\n")})
    assert "which has no status. If it replaces" in suggestions(pull)[0]
    lines = [it["start_line"] for it in pull.check("acis/decisions").annotations]
    assert text.split("\n").index("TODO: who?") + 1 in lines
