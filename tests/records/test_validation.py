import pytest

from core.config import Config
from core.decisions.reading import changed_records, read_records
from core.decisions.validation import validate
from core.ledger import Ledger
from core.snapshot import Snapshot
from core.tree import Change, Overlay
from tests.records.layouts import front, header, section

GOOD = section("Accepted")


def tree(files, base=None):
    encoded = {
        f"adr/{name}": text.encode() if isinstance(text, str) else text
        for name, text in files.items()
    }
    return Overlay(encoded, base)


def change(base, edits):
    return Change(tree(base), tree(edits, tree(base)), frozenset(tree(edits).edits))


def findings(base, edits=None, merged_since=None):
    snapshot = Snapshot(
        main=tree(base | (merged_since or {})),
        change=edits and change(base, edits),
        config=Config(),
        ledger=Ledger(Overlay({})),
        facts=None,
        model=None,
        now=None,
    )
    return validate(snapshot)


def rules(*arguments, **options):
    return [(it.rule, it.level, it.path[4:]) for it in findings(*arguments, **options)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (front("status: [accepted\ndate: x"), "front matter cannot be read. Line 2"),
        (front("status: accepted\ntitle: a: b"), "Line 3: mapping values are not allowed"),
        ("---\nstatus: accepted\n\n# No end\n", "no closing line"),
        (front("a: " + "[" * 30), "over 20 levels"),
        (front("a: &a [1]\nb: [" + "*a, " * 30 + "]"), "20 aliases"),
        (front("a: !!python/object/apply:os.getcwd []"), "could not determine a constructor"),
        ("+++\nstatus = accepted\n+++\n", "Invalid value"),
        ("# T\n\ncafé\n".encode("cp1252"), "not UTF-8 text, from line 3"),
        (GOOD.encode("utf-16"), "not UTF-8"),
        (" \n", "is empty"),
        (
            section("<<<<<<< HEAD\nAccepted\n=======\nRejected\n>>>>>>> b"),
            "merge conflict on line 7",
        ),
        (GOOD + "x" * 1_000_000, "the limit is 1,000,000"),
    ],
    ids=range(12),
)
def test_a_broken_record_is_a_finding_and_the_others_are_still_read(content, cause):
    files = {"1-broken.md": content, "2-fine.md": GOOD, "3-odd.md": section("Simmering")}
    for broken, odd in (findings(files), findings({}, files)):
        assert (broken.rule, broken.level) == ("unreadable-record", "failure")
        assert cause in broken.message
        assert (odd.rule, odd.level, odd.line) == ("unknown-status", "warning", 7)


def test_an_id_that_merged_meanwhile_is_taken():
    [found] = findings({"0001-a.md": GOOD}, {"0002-b.md": GOOD}, merged_since={"002-c.md": GOOD})
    assert (found.rule, found.level, found.path) == ("duplicate-id", "failure", "adr/0002-b.md")
    assert "adr/002-c.md has it too; the next free ID is 0003" in found.message


def test_folders_and_prefixes_number_separately_but_state_folders_do_not():
    assert rules({"a/1-x.md": GOOD, "b/1-x.md": GOOD, "AB-1.md": GOOD, "CD-1.md": GOOD}) == []
    assert rules({"20240315-a.md": GOOD, "20240315-b.md": GOOD}) == []
    assert len(rules({"draft/AB-1.md": GOOD, "_archive/2026-02/AB-1.md": GOOD})) == 2


def test_a_translation_is_no_second_record():
    names = ("1-a.md", "1-a.zh.md", "1-a_pt-BR.md", "2-b.en.md", "2-b.ja.md", "3-c.ru.md")
    files = dict.fromkeys(names, GOOD)
    assert rules(files) == rules({"1-a.md": GOOD}, files) == []
    listed = [record.path for record in read_records(tree(files), Config())]
    assert listed == ["adr/1-a.md", "adr/2-b.en.md", "adr/3-c.ru.md"]


def test_an_original_that_displaces_a_record_is_a_change_to_it():
    displacing = change({"1-a.ru.md": GOOD}, {"1-a.md": section("Draft")})
    [(old, new)] = changed_records(displacing, Config())
    assert (old.path, new.path) == ("adr/1-a.ru.md", "adr/1-a.md")


def test_a_change_answers_only_for_what_it_changed():
    base = {"1-a.md": GOOD, "1-b.md": GOOD, "2-c.md": section("Superseded by ADR-9")}
    assert rules(base, {"3-d.md": GOOD}) == []
    assert rules(base, {"1-a.md": GOOD + "More."}) == [("duplicate-id", "warning", "1-a.md")]
    assert rules(base, {"2-c.md": base["2-c.md"] + "[x](8-x.md)"}) == [
        ("broken-reference", "warning", "2-c.md"),
        ("broken-reference", "failure", "2-c.md"),
    ]


def test_a_reference_to_nothing_is_found_on_its_line():
    text = header("Status: Proposed\nRelated: ADR-1, JIRA-7, [t](0000-template.md)\nAmends: ADR-7")
    [found] = findings({"1-a.md": GOOD}, {"2-b.md": text})
    assert (found.line, found.level) == (5, "failure")
    assert found.message.startswith("There is no decision ADR-7.")


def test_deleting_a_record_that_others_refer_to_fails_and_moving_it_does_not():
    base = {"active/1-a.md": GOOD, "active/2-b.md": section("Accepted. Amends [it](1-a.md)")}
    assert rules(base, {"active/1-a.md": None}) == [
        ("reference-removed", "failure", "active/2-b.md")
    ]
    assert rules(base, {"active/1-a.md": None, "_archive/2026-02/1-a.md": GOOD}) == []


def test_a_supersession_cycle_fails_and_both_ends_of_one_supersession_do_not():
    base = {
        "1-a.md": section("Superseded by ADR-2"),
        "2-b.md": section("Accepted. Supersedes ADR-1"),
        "3-c.md": section("Accepted. Supersedes ADR-2"),
    }
    assert rules(base) == []
    closing = {"1-a.md": section("Superseded by ADR-2\n\nSupersedes ADR-3")}
    assert set(rules(base, closing)) == {("supersession-cycle", "failure", "1-a.md")}


def test_a_long_chain_of_supersessions_is_no_cycle():
    chain = {f"{n}-x.md": front(f"status: accepted\nsupersedes: {n - 1}") for n in range(1, 2000)}
    assert rules(chain | {"0-x.md": GOOD}) == []


def test_moves_and_renumberings_are_one_change():
    queue, cache = "# 2. Queue\n\nA.", "# 3. Cache\n\nB."
    base = {"draft/1-a.md": GOOD, "2-queue.md": queue, "3-cache.md": cache, "7-old.md": "# Old"}
    edits = dict.fromkeys(base) | {
        "active/1-a.md": GOOD + "More.",
        "3-queue.md": queue.replace("2", "3"),
        "4-cache.md": cache.replace("3", "4"),
        "8-new.md": "# New",
    }
    pairs = changed_records(change(base, edits), Config())
    assert [tuple(each and each.id for each in pair) for pair in pairs] == [
        ("2", "3"),
        ("3", "4"),
        ("7", None),
        (None, "8"),
        ("1", "1"),
    ]
