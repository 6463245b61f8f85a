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


def test_a_wrapped_instance_is_rewritten():
    detection = Detection(r"\bexpect\((\w+)\.length\)\.toBe\(", any_spelling=True)
    rule, fix = Rule("G1", detection, Origin("", "")), r"expect(\1).toHaveLength("
    rewriter = Rewriter(rule, Remediation(rewrite=fix), Config(), Overlay({}))
    done = rewriter.file("a.js", b"expect(\n  rows.length,\n).toBe(\n  3,\n);\n")
    assert re.sub(rb"\s", b"", done.content) == b"expect(rows).toHaveLength(3,);"
