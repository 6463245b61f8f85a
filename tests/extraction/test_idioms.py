"""Every entry of the catalogue is held to its own examples."""

import pytest

from core.goals.extraction.catalogue import FILES, idioms
from core.goals.extraction.hunk import fires
from core.goals.extraction.vocabulary import data
from core.rules.detect import detector
from core.rules.scope import LANGUAGES
from tests.extraction.reading import read

ASIDES = [
    "Why was this changed?",
    "Could you add a test for this? It is not covered, and I don't want it to break again.",
    "I think this should be moved to the caller instead, to avoid doing the work twice.",
    "We don't need this any more, please remove it.",
]


IDIOMS = {
    f"{it.languages}: {it.name} {it.pattern}": it
    for language in LANGUAGES
    for it in idioms(language)
}


def test_names_are_unique():
    names = [name for file in FILES for name in data(file).keys() - {"languages"}]
    assert len(names) == len(set(names))


@pytest.mark.parametrize("name", IDIOMS)
def test_an_idiom_is_found_when_named_and_only_then(name):
    idiom = IDIOMS[name]
    grammar = "cpp" if idiom.grammars[0] == "c" else idiom.grammars[0]
    path = f"{'tests' if idiom.tests else 'shop'}/cart.{LANGUAGES[grammar].split()[0]}"
    draft = read(path, idiom.bad, idiom.comment)
    assert draft
    own = draft if idiom.names else idiom.draft()
    assert detector(own.detection)
    assert fires(own, path, idiom.bad)
    assert not fires(own, path, idiom.good)
    assert not fires(draft, path, idiom.good)
    assert not read(path, idiom.good, idiom.comment)
    assert [aside for aside in ASIDES if read(path, idiom.bad, aside)] == []


CALLS = [
    (languages, old, entry)
    for languages, calls in data("calls").items()
    for old, successors in calls.items()
    for entry in successors.split()
]


def test_a_successor_alone_names_the_call_that_it_replaces():
    wrong = []
    for languages, old, entry in CALLS:
        path = (
            f"cart.{ {'c': 'cpp', 'js': 'js'}.get(languages) or LANGUAGES[languages].split()[0] }"
        )
        line = f"x = {'new ' * (old.isalpha() and old[0].isupper())}{old}(a);"
        if old in ("send", "keyCode"):
            line = f"x = y.{old}(a);"
        draft = read(path, line, f"`{entry.removeprefix('=')}`?")
        if not draft or (draft.rewrite is not None) != entry.startswith("="):
            wrong.append((old, entry))
    assert not wrong, str(wrong)


@pytest.mark.parametrize(
    "language", ["python", "ruby", "go", "rust", "typescript", "java", "kotlin"]
)
def test_a_comment_at_the_end_of_the_line_hides_no_instance(language):
    path = f"cart.{LANGUAGES[language].split()[0]}"
    mark = "#" if language in ("python", "ruby") else "//"
    hidden = [
        it.name
        for it in idioms(language)
        if it.regex and not (it.names or it.reads_comments or it.bad[-1].isspace())
        if fires(it.draft(), path, it.bad) and not fires(it.draft(), path, f"{it.bad} {mark} why")
    ]
    assert hidden == []
