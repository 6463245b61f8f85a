"""With `any_spelling`, a regex finds the same code however a formatter lays it out."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.config import Config
from core.goals.goal import Remediation
from core.goals.remediation.rewriting.rewrite import Rewriter
from core.rules.detect import detector
from core.rules.rule import Detection, Origin, Rule
from core.rules.source import Source
from core.tree import Overlay


def lines(pattern, code, any_spelling=True):
    finder, source = detector(Detection(pattern, any_spelling=any_spelling)), Source("a.js", code)
    return [(it.line, it.end_line) for it in finder.find(source) if finder.may_fire(source)]


@pytest.mark.parametrize(
    ("pattern", "code", "place"),
    [
        (r"\bcheck\(len\(", "check(\n    len(\n        rows))", (1, 2)),
        (r"\bcheck\(.*, null\)", "check(\n\trow,\n\tnull,\n)", (1, 4)),
        (r"\bcheck\(.*,\s*null[,)]", "check(row,\r\n      null )", (1, 2)),
        (r"\Qf(a, b.c)\E;", "f(\n  a,\n  b.c,\n);", (1, 4)),
        (r"\.bind\(this\)", "pay.bind( this )", (1, 1)),
        (r"=\{true\}", "<Box open={ true } />", (1, 1)),
        (r"\[0\]\.", "rows[ 0 ].id", (1, 1)),
    ],
)
def test_padded_and_wrapped_code_is_found_only_with_the_flag(pattern, code, place):
    assert lines(pattern, code) == [place]
    assert lines(pattern, code, any_spelling=False) == []


@pytest.mark.parametrize(
    ("pattern", "code"),
    [
        (r"\(a\)\s+b", "(a)\nb"),
        (r"\(a\)[^;]*b", "(a)\nb"),
        (r"\(a\)[^-x]*b", "(a)\nb"),
        (r"\(a\)[\s;]b", "(a)\nb"),
        (r"\(a\)\Wb", "(a)\nb"),
        (r"\{a\}", "{\na\n}"),
    ],
)
def test_no_other_line_break_is_crossed(pattern, code):
    assert lines(pattern, code) == []


ATOMS = [r"\(", r"\)", r"\{", r"\]", ",", " ", "a", r"\s", "[^a]", "[,)]", "[(,]", "."]
PATTERNS = st.lists(st.tuples(st.sampled_from(ATOMS), st.sampled_from(["", "", "?", "*", "+"])))


@given(PATTERNS, st.text("a(){], \n", max_size=20))
def test_the_flag_loses_no_file(parts, code):
    pattern = "a" + "".join(atom + times for atom, times in parts[:6])
    assert lines(pattern, code) or not lines(pattern, code, any_spelling=False)


def rewritten(path, code, pattern, fix):
    rule = Rule("G1", Detection(pattern, any_spelling=True), Origin("", ""))
    return Rewriter(rule, Remediation(rewrite=fix), Config(), Overlay({})).file(path, code.encode())


@pytest.mark.parametrize(
    ("pattern", "fix", "before", "after"),
    [
        (r"\bstr\((.+)\)", r"\1", 'x = str(\n    "n",\n)', 'x = "n"'),
        (r"\bold\((.+)\)", r"2 * \1", "x = old(\n    f(a) + b,\n)", "x = 2 * (f(a) + b)"),
        (r"\bold\((.+), (.+)\)", r"now(\2, \1)", "old(\n    f(a),\n    b,\n)", "now(b, f(a))"),
        (r"\bold\((.*, )0\)", r"now(\g<1>1)", "old(\n    a, 0\n)", "now(a, 1)"),
    ],
)
def test_a_group_holds_none_of_the_layout(pattern, fix, before, after):
    assert rewritten("a.py", before, pattern, fix).content.decode() == after


@pytest.mark.parametrize(
    ("pattern", "fix", "code", "obstacle"),
    [
        (r"\bold\((.+)\)", r"now(\1, True)", "old(\n    f(a),\n    b,\n)", "grouping"),
        (r"\bold\((.+)\)", r"now(\1, True)", "old(f(a),\n    b)", "grouping"),
        (r"= \((.+)\)", r"= \1", "x = (\n    a,\n)", "grouping"),
        (r"\bold\((.+)\)", r"\1 + 1", "x = old(\n    a  # why\n)", "comment"),
        (r"\.old\((.+)\)", r".now(\1)", "x.old(\n    a  # why\n)", "comment"),
    ],
)
def test_a_wrapped_instance_that_would_be_garbled_is_left(pattern, fix, code, obstacle):
    done = rewritten("a.py", code, pattern, fix)
    assert (done.content.decode(), done.obstacle) == (code, obstacle)


def test_a_wrapped_instance_is_rewritten():
    goal = r"\bexpect\((\w+)\.length\)\.toBe\(", r"expect(\1).toHaveLength("
    done = rewritten("a.js", "expect(\n  rows.length,\n).toBe(\n  3,\n);\n", *goal)
    assert re.sub(rb"\s", b"", done.content) == b"expect(rows).toHaveLength(3,);"
