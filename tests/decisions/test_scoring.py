from datetime import UTC, datetime
from fractions import Fraction

import pytest

from core.config import read_config
from core.config.decisions import WEIGHTS
from core.decisions.marks import read_marks, split_off_id
from core.decisions.record import Record
from core.decisions.scoring import Rating, Role, tally
from core.errors import Invalid
from core.tree import Overlay

EXAMPLE = "9 9 9 8 10 9 9 10 10 10"
IN_ORDER = dict(zip(WEIGHTS, map(int, EXAMPLE.split()), strict=True))
NINES = dict.fromkeys(WEIGHTS, 9)


def typed(comment):
    line, _, below = comment.partition("\n")
    name, words = split_off_id(line.split(), below, required=False)
    return name, read_marks(words, below)


def rating(text, role="Oracle", actor="alice", digest="now"):
    marks = typed(text)[1]
    return Rating(
        rater=Role(role),
        actor=actor,
        timestamp=datetime(2026, 1, 1, tzinfo=UTC),
        cause="cli",
        ratings=marks.scores,
        blockers=marks.blockers,
        digest=digest,
    )


def tallied(*ratings, category=None, toml=""):
    record = Record(
        path="adr/1.md", folder="adr", id="1", title="", digest="now", category=category
    )
    config = read_config(Overlay({".github/acis.toml": toml.encode()}))
    return tally(ratings, record, config.decisions)


@pytest.mark.parametrize(
    ("ratings", "category", "score"),
    [
        ([rating(EXAMPLE)], None, 90.5),
        ([rating(EXAMPLE)], "FORGE", 90.9),
        ([rating(EXAMPLE)], "infra", 90.0),
        ([rating("all=8"), rating("all=10", "Designer", "bob")], None, 87.5),
        ([rating("all=10"), rating("all=5", "Designer"), rating("all=0", "Strategist")], None, 65),
        ([rating("all=8"), rating("all=10", actor="bob"), rating("all=1", "Designer")], None, 60),
        ([rating("all=10 clarity=0")], None, 85),
        ([rating("clarity=8")], None, 80),
        ([rating("all=10"), rating("risk=2", "Designer", "bob")], None, 95.5),
        ([rating("all=9 risk=1"), rating("risk=9")], None, 90),
        ([rating("all=0")], None, 0),
        ([], None, None),
    ],
)
def test_scores(ratings, category, score):
    assert tallied(*ratings, category=category).score == score


@pytest.mark.parametrize("category", [None, "FORGE", "INFRA"])
def test_all_nines_is_exactly_ninety_and_passes(category):
    result = tallied(rating("all=9"), rating("all=9", "Designer"), category=category)
    assert result.exact == Fraction(90)
    assert not result.short


def test_a_score_just_short_is_not_shown_as_enough():
    result = tallied(rating("all=9 doc=8.8"))
    assert (result.score, result.band, result.short) == (89.96, "minor revisions", True)


@pytest.mark.parametrize(
    ("mark", "band"),
    [(9, "approve"), (8, "minor revisions"), (7, "conditional"), (6, "rework"), (5.9, "reject")],
)
def test_bands(mark, band):
    assert tallied(rating(f"all={mark}")).band == band


@pytest.mark.parametrize(
    ("other", "disputes"),
    [
        ("all=10 doc=7", []),
        ("all=10 doc=6", ["Documentation"]),
        ("all=8", ["the verdict"]),
        ("risk=7", []),
    ],
)
def test_disagreement(other, disputes):
    assert list(tallied(rating("all=10"), rating(other, actor="bob")).disputes) == disputes


def test_a_rating_outlives_a_revision_and_is_marked():
    [opinion] = tallied(rating("all=9", digest="before"), rating("risk=7")).opinions
    assert opinion.earlier == set(WEIGHTS) - {"RiskAssessment"}


def test_a_team_sets_its_own_weights():
    toml = "[decisions.weights]\ndefault = {docs = 0}\nsec = {risk = 1.17}"
    assert tallied(rating("all=10 doc=0"), toml=toml).score == 100
    assert tallied(rating("all=10 risk=0"), category="SEC", toml=toml).score == 41.5
    with pytest.raises(Invalid, match="did you mean Clarity"):
        tallied(toml="[decisions.weights.default]\nclarty = 1")


TABLE = "\n".join(f"| {name} | {mark} | 3 of 4 |" for name, mark in IN_ORDER.items())


@pytest.mark.parametrize(
    ("comment", "name", "scores"),
    [
        (EXAMPLE, None, IN_ORDER),
        (EXAMPLE.replace(" ", ", "), None, IN_ORDER),
        (EXAMPLE.replace(" ", ","), None, IN_ORDER),
        (f"\n{EXAMPLE}", None, IN_ORDER),
        (f"{EXAMPLE}.", None, IN_ORDER),
        (f"{EXAMPLE} looks good", None, IN_ORDER),
        (f"7 {EXAMPLE}", "7", IN_ORDER),
        (f"0007 {EXAMPLE}", "0007", IN_ORDER),
        ("7 all=9", "7", NINES),
        ("FORGE-002 all=9", "FORGE-002", NINES),
        ("risk=7 ALL=9", None, NINES | {"RiskAssessment": 7}),
        ("all = 9, Risk: 7/10", None, NINES | {"RiskAssessment": 7}),
        ("risk-assessment=8.5 docs=0", None, {"RiskAssessment": 8.5, "Documentation": 0}),
        (f"\n| Dimension | Score | Notes |\n|--|--|--|\n{TABLE}\n| Overall | 92 |", None, IN_ORDER),
        (
            "\n| Dimension | Weight | Score |\n| **Risk Assessment** | 15% | 7/10 |",
            None,
            {"RiskAssessment": 7},
        ),
        ("\nClarity\t8\nFeasibility\t-", None, {"Clarity": 8}),
    ],
)
def test_ways_to_type_scores(comment, name, scores):
    found, marks = typed(comment)
    assert (found, marks.scores) == (name, scores)


@pytest.mark.parametrize(
    ("comment", "blockers"),
    [
        ("all=9\nFine.\nblocker: no rollback\n- **Blocker:** cost", ("no rollback", "cost")),
        ("all=9 Fine. Blocker: 2 owners, no rollback", ("2 owners, no rollback",)),
        ("all=9\nFine.\nBlockers: none.", ()),
    ],
)
def test_blockers(comment, blockers):
    marks = typed(comment)[1]
    assert (marks.comments, marks.blockers) == ("Fine.", blockers)


@pytest.mark.parametrize(
    ("comment", "cause"),
    [
        ("9 9 9", "3 scores"),
        ("9", "1 score,"),
        ("0007 9 9 9 9 9 9 9 9 9", "9 scores"),
        ("9 9 9 9 9 9 9 9 9 11", "`11` is not a score"),
        ("all=-1", "`-1` is not a score"),
        ("all=90%", "is not a score"),
        ("all=nan", "is not a score"),
        ("clarty=9", "Did you mean `clarity`"),
        ("c=9", "no single dimension"),
        ("all=9 but risk=2", "Put every score first"),
    ],
)
def test_mistakes_are_named(comment, cause):
    with pytest.raises(Invalid, match=cause):
        typed(comment)
