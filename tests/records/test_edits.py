import pytest

from core.config import Config
from core.decisions.publishing.edits import with_fields, with_links_following, with_status
from core.decisions.record import State
from tests.records.layouts import ACCEPTED, EVERY, front, header, read, section

PATH = "docs/adr/0004-queue.md"
LOG = "| Date | Status |\n|---|---|\n| 2025-03-01 | Proposed |\n| 2025-03-04 | {} |"
FIELDS = {"ratings": {"Clarity": 9}, "score": 90.5, "lastTransition": "2024-03-15T10:00:00Z"}


def as_windows_saves(content):
    return b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n")


@pytest.mark.parametrize(("name", "text"), EVERY, ids=range(len(EVERY)))
def test_every_layout_takes_every_state(name, text):
    path, before, successor = f"docs/adr/{name}", read(text, name), read(header(""), "0009-z.md")
    for state in State:
        content, saved = (
            with_status(path, each, state, Config(), successor=successor)
            for each in (text.encode(), as_windows_saves(text.encode()))
        )
        after = read(content, name)
        assert (after.state, after.digest, after.problem) == (state, before.digest, None)
        assert (after.title, after.date) == (before.title, before.date)
        assert saved == as_windows_saves(content)


@pytest.mark.parametrize(
    ("before", "state", "after"),
    [
        ("Proposed", "Approved", "Accepted"),
        ("**PROPOSED** (trial)", "Rejected", "**REJECTED** (trial)"),
        ("✅ accepted", "Deprecated", "deprecated"),
        ("Vorgeschlagen", "Approved", "Akzeptiert"),
        ("2024-01-02 提议", "Approved", "2024-01-02 提议 → 通过"),
        ("Accepted.", "Superseded", "Superseded by [ADR-0009](0009-z%20y.md)."),
        ("Superseded by [5. Y](0005-y.md)", "Approved", "Accepted"),
        ("Proposed (awaiting review)", "Approved", "Proposed (awaiting review) → Accepted"),
        ("Accepted by Raj. Yes.", "Deprecated", "Accepted by Raj → Deprecated. Yes."),
        ("Accepted (4 May 2024) → Deprecated", "Rejected", "Accepted (4 May 2024) → Rejected"),
        ("Accepted (4 May 2024) → Deprecated", "Approved", "Accepted (4 May 2024)"),
        ("- [x] Draft\n- [ ] Accepted", "Approved", "- [x] Draft → Accepted\n- [ ] Accepted"),
        (LOG.format("Accepted"), "Deprecated", LOG.format("Accepted → Deprecated")),
        ("On hold", "InProgress", "InProgress"),
    ],
)
def test_only_the_status_changes_and_in_its_own_words(before, state, after):
    successor = read(header(""), "0009-z y.md")
    new = with_status(PATH, section(before).encode(), State(state), Config(), successor=successor)
    assert new.decode() == section(after)


def test_mixed_line_ends_stay_mixed():
    text = b"# T\r\n\nStatus: Proposed\r\nDate: 2024-03-15\n"
    assert with_status(PATH, text, State.APPROVED, Config()) == text.replace(
        b"Proposed", b"Accepted"
    )


@pytest.mark.parametrize("layout", ["nygard", "madr 4", "toml", "rule first", "yaml list"])
def test_the_bots_fields_leave_the_digest_alone(layout):
    content = with_fields(PATH, ACCEPTED[layout].encode(), FIELDS)
    again = with_fields(PATH, content, FIELDS | {"ratings": {"Clarity": 8, "Alignment": 7.5}})
    assert read(content).front_matter["score"] == 90.5
    assert read(again).front_matter["ratings"] == {"Clarity": 8, "Alignment": 7.5}
    assert read(content).digest == read(again).digest == read(ACCEPTED[layout]).digest
    assert with_fields(PATH, content, FIELDS) == content


def test_a_field_that_the_team_uses_otherwise_is_left():
    text = front("score: high").encode()
    assert with_fields(PATH, text, {"score": 90}) == text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (section("Accepted"), section("Accepted, but only for orders")),
        (section("Accepted"), section("Accepted\n\nSupersedes ADR-2")),
        (section("Accepted"), section("Accepted").replace("queue", "drop")),
        (front("rules: [{pattern: a}]"), front("rules: [{pattern: b}]")),
        (front("score: 90"), front("score: and we also drop the tests")),
        (header("[a](0002-x.md)"), header("[a](0003-x.md)")),
        (header("```\na\n```"), header("```\nb\n```")),
    ],
)
def test_any_other_edit_changes_the_digest(before, after):
    assert read(before).digest != read(after).digest


def test_links_follow_a_move():
    old, new = "docs/adr/active/AB-1.md", "docs/adr/_archive/2026-02/AB-1.md"
    text = "[b](B-2.md#why) ![c](../../c.png) [d](https://example.org) `[e](e.md)`\n[f]: /f.md\n"
    moved = with_links_following(old, text.encode(), {old: new})
    assert moved.decode() == text.replace("B-2", "../../active/B-2").replace("../c", "../../c")
    assert read(moved, new[9:]).digest == read(text, old[9:]).digest


def written(status, new):
    content = with_status("docs/adr/0004-queue.md", section(status).encode(), new, Config())
    return content.decode()


def test_no_prose_hides_between_arrows():
    edit = "Accepted → Superseded by [Billing is exempt from this](https://x.example) → Accepted"
    before, after = read(section("Accepted")), read(section(edit))
    assert (before.digest, before.state) != (after.digest, after.state)


@pytest.mark.parametrize(
    ("status", "kept"),
    [
        ("Proposed by J. Smith on 2024-03-15", "J. Smith on 2024-03-15"),
        ("Proposed (awaiting review. Ask Raj)", "(awaiting review. Ask Raj)"),
        ("**Proposed 2024-03-15.** Mail was getting lost.", "Mail was getting lost."),
    ],
)
def test_the_arrow_splits_no_name_or_sentence(status, kept):
    assert kept in written(status, State.APPROVED)


def test_going_back_leaves_no_stray_date():
    status = "Accepted (2024-03-15) → Deprecated (2024-05-01)"
    assert "(2024-03-15) (2024-05-01)" not in written(status, State.APPROVED)
