import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.config import Config
from core.config.decisions import Decisions
from core.decisions.reading import find_record, next_free_id, read_records
from core.errors import Refusal
from core.tree import Overlay
from tests.records.layouts import (
    ACCEPTED,
    BODY,
    DAY,
    EVERY,
    OTHER_SYNTAXES,
    SAYINGS,
    UNSTATED,
    front,
    header,
    read,
    section,
)


def records(*paths, text=ACCEPTED["nygard"], config=None):
    return read_records(Overlay({path: text.encode() for path in paths}), config or Config())


@pytest.mark.parametrize("layout", [*ACCEPTED, *OTHER_SYNTAXES])
def test_layouts(layout):
    record = read(ACCEPTED[layout]) if layout in ACCEPTED else read(OTHER_SYNTAXES[layout], layout)
    assert (record.state, str(record.date), record.title) == ("Approved", DAY, "Queue orders")
    assert (record.problem, record.doubts, record.relations) == (None, (), ())


@pytest.mark.parametrize(("saying", "state"), SAYINGS)
def test_what_a_status_says(saying, state):
    record = read(section(saying))
    assert record.state == state
    assert bool(record.doubts) == (state is None)


@pytest.mark.parametrize("case", UNSTATED)
def test_a_status_that_is_not_the_records_own_is_missing(case):
    record = read(UNSTATED[case])
    assert (record.state, [doubt.rule for doubt in record.doubts]) == (None, ["missing-status"])


def test_a_banner_tells_that_a_record_was_superseded():
    record = read(header("> This ADR has been superseded by [ADR-5](0005-y.md) and is history."))
    assert (record.state, record.relations[0].kind) == ("Superseded", "superseded_by")


def test_two_statuses_are_not_taken_for_accepted():
    record = read(f"---\nstatus: accepted\n---\n{section('Proposed')}")
    assert (record.state, record.doubts[0].rule) == ("Proposed", "two-statuses")


def test_a_team_adds_its_own_words():
    own = Config(decisions=Decisions(statuses={"On ice": "Stuck", "in progress": "InProgress"}))
    assert read(section("on-ice until May"), config=own).state == "Stuck"
    assert read(section("In Progress"), config=own).state == "InProgress"


def test_a_bom_and_crlf_change_nothing():
    for name, text in EVERY:
        assert read("\ufeff" + text.replace("\n", "\r\n"), name) == read(text, name)
        assert read(text.replace("\n", "\r"), name) == read(text, name)


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-3-15",
        "2024/03/15",
        "2024.03.15",
        "20240315",
        "15/03/2024",
        "03/15/2024",
        "3/15/24",
        "15.3.2024",
        "15.03.24",
        "15-03-2024",
        "March 15, 2024",
        "Mar. 15th 2024",
        "15 March 2024",
        "15th of March, 2024",
        "15-MAR-24",
        "Friday, 15 Mar 2024",
        "2024-Mar-15",
        "15 mars 2024",
        "15 marca 2024",
        "15 Mart 2024",
        "15–03–2024",
        "2024 - 03 - 15",
        "15 марта 2024 г.",
        "2024년 3월 15일",
        "[2024-03-15]",
        "2024-03-15 21:30:00",
        "~~2023-01-01~~ 2024-03-15",
        "2024-03-15 (updated 2025-01-01)",
    ],
)
def test_date_spellings(spelling):
    assert str(read(header(f"Status: Accepted\nDate: {spelling}")).date) == DAY


@pytest.mark.parametrize(
    ("spelling", "message"),
    [
        ("03/04/2024", "The date 03/04/2024 is ambiguous. Write it as 2024-04-03 or 2024-03-04."),
        ("2024-02-30", "The date 2024-02-30 does not exist. Write it as YYYY-MM-DD."),
    ],
)
def test_an_unclear_date_is_not_guessed(checkout, spelling, message):
    checkout.write({"adr/0004-x.md": front(f"status: accepted\ndate: {spelling}")})
    [record], [finding] = checkout.json("list"), checkout.json("check")["findings"]
    assert (record["state"], record["date"]) == ("Approved", None)
    assert (finding["line"], finding["message"]) == (3, message)


@pytest.mark.parametrize(("third", "meant"), [("30/01/2024", "2024-04-03"), ("01/30/2024", "None")])
def test_a_folder_whose_dates_agree_settles_an_ambiguous_one(third, meant):
    days = ["13/01/2024", "20/01/2024", third, "03/04/2024"]
    files = {f"adr/{n}-x.md": header(f"Date: {day}").encode() for n, day in enumerate(days)}
    assert str(read_records(Overlay(files), Config())[-1].date) == meant


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("ADR-0004 — Queue orders", "Queue orders"),
        ("[ADR-4] Queue orders", "Queue orders"),
        ("ADR #4: Queue orders", "Queue orders"),
        ("0004 - Queue orders", "Queue orders"),
        ("ADR: Queue orders", "Queue orders"),
        ("Decision 4: Queue orders", "Queue orders"),
        ("FORGE-004: Queue orders", "Queue orders"),
        ("DR-0004：Queue orders", "Queue orders"),
        ("**4. Queue orders**", "Queue orders"),
        ("State: keep it on the server", "State: keep it on the server"),
        ("12-factor apps", "12-factor apps"),
        ("3 tiers, not 2", "3 tiers, not 2"),
        ("ADR tooling", "ADR tooling"),
        ("Use C#", "Use C#"),
        ("ADR-0004", "queue"),
    ],
)
def test_titles(heading, title):
    assert read(f"# {heading}\n{BODY}").title == title


@pytest.mark.parametrize(
    ("path", "folder", "id"),
    [
        ("doc/ADR/0004-x.md", "doc/ADR", "0004"),
        ("adrs/adr004_x.markdown", "adrs", "adr004"),
        ("adr/adr-mb-001.md", "adr", "adr-mb-001"),
        ("adr/ODH-ADR-0007-x.md", "adr", "ODH-ADR-0007"),
        ("adr/billing/0004-x.md", "adr/billing", "0004"),
        ("adr/0004-x/README.md", "adr", "0004"),
        ("adr/0009-template-engine.md", "adr", "0009"),
        ("adr/20240315-x.md", "adr", "20240315-x"),
        ("adr/2024-03-15-x.md", "adr", "2024-03-15-x"),
        ("adr/use-jinja-templates.md", "adr", "use-jinja-templates"),
        ("T4CT1CS/decisions/_archive/2026-02/FORGE-002.md", "T4CT1CS/decisions", "FORGE-002"),
    ],
)
def test_ids_and_folders(path, folder, id):
    [record] = records(path, text=header("Status: Accepted"))
    assert (record.folder, record.id) == (folder, id)


def test_fields_keep_their_spelling():
    record = read(
        front(
            "id: 0010\nstatus: Draft\ncategory: INFRA\npriority: High\nestimate: 3 days\n"
            "deciders: [Al B, '@cy']\nsupersedes: 0008\nparent: FORGE-001\nrelated:\n  - ADR-2"
        )
    )
    assert (record.id, record.category, record.priority) == ("0010", "INFRA", "High")
    assert (record.estimate, record.people) == ("3 days", ("Al B", "@cy"))
    assert [(each.kind, each.target, each.line) for each in record.relations] == [
        ("supersedes", "0008", 8),
        ("parent", "FORGE-001", 9),
        ("related", "ADR-2", 11),
    ]


@pytest.mark.parametrize(
    ("text", "relations"),
    [
        (section("Accepted\n\nSupersedes [2. X](0002-x.md)"), ["supersedes docs/adr/0002-x.md"]),
        (section("Accepted. Amends ADR 2 and ADR 3."), ["amends ADR 2", "amends ADR 3"]),
        (section("Superseded by 0005"), ["superseded_by 0005"]),
        (section("Superseded by ADR-5 (see ADR-6)"), ["superseded_by ADR-5", "related ADR-6"]),
        (section("Accepted\n\nSuperseded by ADR-5"), ["superseded_by ADR-5"]),
        (header("Supersedes: ADR-2, in part"), ["amends ADR-2"]),
        (header("Supersedes: ADR-2 for the editor"), ["amends ADR-2"]),
        (header("Supersedes: ADR-2 D3"), ["amends ADR-2"]),
        (header("Supersedes: ADR-2's logging advice"), ["amends ADR-2"]),
        (header("Supersedes: ADR-2, decision 3"), ["amends ADR-2"]),
        (header("Supersedes: the retry limit of ADR-2"), ["amends ADR-2"]),
        (header("Supersedes: ADR-2. Its limits remain in force"), ["amends ADR-2"]),
        (header("Supersedes: ADR-2 Use a queue"), ["supersedes ADR-2"]),
        (header("Supersedes: ADR-2 (use a queue for mail)"), ["supersedes ADR-2"]),
        (header("Supersedes: ADR-2: use a queue"), ["supersedes ADR-2"]),
        (header("Supersedes: the decision in ADR-2, because it was slow"), ["supersedes ADR-2"]),
        (header("Supersedes: ADR-2 and ADR-3 in full"), ["supersedes ADR-2", "supersedes ADR-3"]),
        (header("Supersedes: ADR-0000"), ["supersedes ADR-0000"]),
        (header("Supersedes: none (but see ADR-2)"), []),
        (header("Supersedes:\n\n- ADR-2\n- ADR-3"), ["supersedes ADR-2", "supersedes ADR-3"]),
        (header("Related: #12, [ADR-9](https://example.org/9), `a/0001-b.md`"), []),
        (
            header("See [it](./0002-x.md#why), not `[a](0003-y.md)`."),
            ["related docs/adr/0002-x.md"],
        ),
    ],
)
def test_relations(text, relations):
    assert [f"{each.kind} {each.target}" for each in read(text).relations] == relations


def test_templates_indexes_and_notes_are_not_records():
    names = "README.md index.md template.md adr-template.md 0000-template.md NNNN-title.md"
    names += " _templates/DECISION.md bundles/BUNDLE-001/decision.md 0004-diagram.png"
    assert records(*(f"adr/{name}" for name in names.split()), "docs/0001-guide.md") == ()
    assert records("adr/glossary.md", "adr/0000-index.md", text="# Terms\n\nText.") == ()
    assert records("adr/PROGRESS.md", text="# Progress\n\nStatus: Done") == ()


@pytest.mark.parametrize(
    "aside",
    [
        "<Callout>Deprecated calls are listed in the wiki.</Callout>",
        '<Callout title="Open questions">\nNone\n</Callout>',
        '- Kafka <Badge text="rejected" />',
    ],
)
def test_a_badge_is_a_status_only_if_it_says_nothing_else(aside):
    assert read(f"# Queue\n\n{aside}\n\nAccepted, {DAY}.\n").state == "Approved"
    assert read(f"# Queue\n\n{aside}\n").state is None


def test_a_state_that_has_ended_outweighs_a_status():
    assert read("---\nstate: rejected\nstatus: done\n---\n# Queue\n").state == "Rejected"
    assert (
        read("# Queue\n\n<Badge>Accepted</Badge>\n<Badge>Deprecated</Badge>\n").state
        == "Deprecated"
    )


def test_state_is_the_status_where_status_means_something_else():
    assert read("---\nstate: accepted\nstatus: published\n---\n# Queue\n").state == "Approved"


def test_configured_folders_and_exclusions():
    config = Config(exclude=("vendor/",), decisions=Decisions(folders=("./rfcs/", "vendor/rfcs")))
    found = records("rfcs/1-a.md", "adr/2-b.md", "vendor/rfcs/3-c.md", config=config)
    assert [record.path for record in found] == ["rfcs/1-a.md"]


def test_an_id_is_found_in_any_spelling():
    known = records("adr/0004-a.md", "adr/0005-b.md", "x/adr/0005-c.md", "x/adr/FORGE-012.md")
    for name in ("4", "0004", "ADR-4", "adr 004", "./adr/0004-a.md", "0004-a"):
        assert find_record(known, name).path == "adr/0004-a.md"
    assert find_record(known, "12").id == find_record(known, "forge-12").id == "FORGE-012"
    with pytest.raises(Refusal, match=r"adr/0005-b\.md.* or .*x/adr/0005-c\.md"):
        find_record(known, "5")
    with pytest.raises(Refusal, match="Did you mean `FORGE-012`"):
        find_record(known, "FROGE-012")


def test_the_next_id_follows_the_folders_style():
    known = records("adr/ADR-009-a.md", "decisions/FORGE-002.md", "decisions/INFRA-007.md")
    assert next_free_id(known, "adr") == "ADR-010"
    assert next_free_id(known, "adr", taken=["12"]).endswith("13")
    assert next_free_id(known, "decisions", "FORGE-002") == "FORGE-003"
    assert next_free_id(known, "adrs") == "0001"


PIECES = [
    "Status",
    "Date",
    "Accepted",
    "Superseded by ",
    "Related",
    "ADR-2",
    "2024-03-15",
    "# ",
    "a",
]
PIECES += [*'\n\n\n|:*[]()`<>-_ ,\t"', "---\n", "```", "~~", "<!--", "](0002-x.md)", "→", "1/2/03"]


@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from(["md", "rst", "adoc"]))
def test_no_text_makes_a_record_vanish(pieces, extension):
    assert read("".join(pieces), f"0004-x.{extension}").id


@pytest.mark.parametrize("lead", ["", "## Status\n", "Related: ", "---\nstatus: "])
def test_repetitive_text_is_read_in_linear_time(lead):
    for piece in [*dict.fromkeys(PIECES), "Status: a\n", "## Status\n", "| a ", "\n ", "1"]:
        began = time.process_time()
        read(lead + piece * (60_000 // len(piece)) + "\n---\n")
        assert time.process_time() - began < 1, piece


def test_a_notice_of_supersession_overrules_a_status_that_was_left_as_accepted():
    record = read(header("> This ADR has been superseded by ADR-5.\n\nStatus: Accepted"))
    assert (record.state, [it.rule for it in record.doubts]) == ("Superseded", ["two-statuses"])


@pytest.mark.parametrize(
    ("field", "state", "doubts"),
    [
        ("superseded_by: ADR-7", "Superseded", ["two-statuses"]),
        ("superseded-by: [0007]", "Superseded", ["two-statuses"]),
        ("supersededBy:\n  - 0007-use-kafka.md", "Superseded", ["two-statuses"]),
        ("superseded_by: use-kafka", "Approved", ["unclear-successor"]),
        ("superseded_by: https://example.org/7", "Approved", ["unclear-successor"]),
        ("superseded_by: ADR-7 for the retries", "Approved", ["unclear-successor"]),
        ("superseded_by: Not yet. See ADR-7.", "Approved", []),
        ("superseded_by: ADR-0000", "Approved", []),
        ("superseded_by: ADR-7 (in part)", "Approved", []),
        *(
            (f"superseded_by: {blank}", "Approved", [])
            for blank in ("", "null", "~", "[]", '""', "N/A", "none", "adr-xxxx", "# as in ADR-7")
        ),
    ],
)
def test_a_successor_beside_an_accepted_status(field, state, doubts):
    record = read(front(f"status: accepted\n{field}"))
    assert (record.state, [it.rule for it in record.doubts]) == (state, doubts)


@pytest.mark.parametrize(
    ("folder", "status", "state", "doubts"),
    [
        ("deprecated", "Accepted", "Deprecated", ["misfiled-record"]),
        ("Superseded/2024-03", "Accepted", "Superseded", ["misfiled-record"]),
        ("rejected", "Proposed", "Rejected", ["misfiled-record"]),
        ("accepted", "Proposed", "Proposed", ["misfiled-record"]),
        ("deprecated", "Superseded by ADR-7", "Superseded", []),
        ("proposed", "Accepted", "Approved", []),
        ("active", "Proposed", "Proposed", []),
        ("archive", "Accepted", "Approved", []),
    ],
)
def test_a_folder_named_for_a_state(folder, status, state, doubts):
    record = read(section(status), f"{folder}/0004-queue.md")
    assert (record.state, [it.rule for it in record.doubts]) == (state, doubts)


def test_superseding_one_point_of_a_record_amends_it():
    record = read(header("Status: Proposed\nSupersedes: the retry limit (ADR-2, point 4)"))
    assert [(it.kind, it.target) for it in record.relations] == [("amends", "ADR-2")]


@pytest.mark.parametrize(
    "value",
    [
        "ADR-2: Use the REST API",
        "ADR-2 (Exception handling)",
        "ADR-2: S3 for uploads",
        "ADR-2 gRPC between services",
        "ADR-2 (Use Next.js for the shop)",
        "ADR-2 (Use UTF-8 everywhere)",
        "ADR-2 (see ADR-3 for the reasons)",
        "ADR-2 wholesale",
        "ADR-2 upon acceptance",
        "ADR-2 due to its cost",
        "ADR-2, which remains as history",
        "all of ADR-2",
        "the decisions in ADR-2",
        "ADR-2 und ADR-3",
        "[[ADR-2 use a queue]]",
        "\n\n- ADR-2\n- ADR-3 for the editor",
    ],
)
def test_a_full_supersession_stays_full(value):
    relations = read(header(f"Supersedes: {value}")).relations
    assert ("supersedes", "ADR-2") in [(it.kind, it.target) for it in relations]


def test_in_asciidoc():
    text = (
        "= 4. Queue\n\n== Status\n\nAccepted\n\nSupersedes link:0002-mail.adoc[ADR-2 send mail]\n"
    )
    assert "supersedes" in [it.kind for it in read(text, "0004-queue.adoc").relations]


@pytest.mark.parametrize(
    ("status", "meant"),
    [
        ("Proposed (under review) → Accepted expected in May", "Proposed"),
        ("Proposed (draft), later Accepted or Rejected", "Proposed"),
        ("Accepted (amended) — now deprecated APIs are banned", "Approved"),
    ],
)
def test_a_remark_after_brackets_is_no_new_status(status, meant):
    assert read(section(status)).state == meant


def test_a_notice_above_the_title_outranks_a_sentence_below_it():
    assert (
        read("> Superseded by ADR-7.\n\n" + header("Accepted, 2024-03-15.")).state == "Superseded"
    )


def kinds(text):
    return [it.kind for it in read(text).relations]


@pytest.mark.parametrize(
    ("status", "kind"),
    [
        ("Accepted\n\nSupersedes [2. Move REST → gRPC](0002-move-rest-grpc.md)", "supersedes"),
        ("Superseded by [7. Move REST → gRPC](0007-move-rest-grpc.md)", "superseded_by"),
        ("Superseded → ADR-0007", "superseded_by"),
    ],
)
def test_an_arrow_hides_no_supersession(status, kind):
    assert kinds(section(status)) == [kind]


@pytest.mark.parametrize(
    "value",
    [
        "ADR-0002 (S3 for uploads)",
        "ADR-0002 (EC2 hosts)",
        "ADR-0002 K8s on bare metal",
        "ADR-0002 (Retry everything except payments)",
        "ADR-0002 in March 2026",
        "ADR-0002 in PR #41",
        "ADR-0002 for all services",
        "ADR-0002, none of which remains in force",
    ],
)
def test_a_title_or_an_occasion_names_no_part(value):
    assert kinds(header(f"Status: Accepted\nSupersedes: {value}")) == ["supersedes"]
