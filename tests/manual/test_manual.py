"""The manual says what the product does."""

import re
import shlex
from pathlib import Path

import click
import pytest

from bot.cli import main
from bot.playground import sample
from core.commands import COMMANDS
from core.config import CONFIG_PATH, Config, read_config
from core.tree import Overlay
from tests.manual import reference

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "tests/harness/README.md"]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text())


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_references_are_what_the_code_declares():
    for name, page in reference.pages().items():
        assert (ROOT / "docs" / name).read_text() == page, "Run script/reference."


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []


@every_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor


@every_page
def test_examples_of_settings_are_valid(page):
    for example in blocks(page, "toml"):
        if re.search(rf"(?m)^\[?({'|'.join(Config.__struct_fields__)})\b", example):
            assert read_config(Overlay({CONFIG_PATH: example.encode()}))


@every_page
def test_examples_of_commands_are_understood(page, checkout, monkeypatch):
    monkeypatch.chdir(checkout.path)
    for example in blocks(page, "sh"):
        for line in re.findall(r"(?m)(?:^|script/|\) )acis (.*)", example.replace("\\\n", "")):
            name, *words = shlex.split(line.partition(" > ")[0], comments=True)
            command = main.commands[name]
            command.make_parser(click.Context(command)).parse_args(words)
    for name in re.findall(r"`/acis ([a-z][\w-]*)", page.read_text()):
        assert "comment" in COMMANDS[name].doors


def test_the_first_goal_is_counted_and_gates(checkout):
    goal = blocks(ROOT / "docs/goals.md", "json")[0]
    checkout.commit({"docs/reviews/goals/no-math-random.json": goal, "a.ts": "Math.random()\n"})
    assert checkout.json("measure")[0]["count"] == 1
    checkout.write({"b.ts": "const token = Math.random()\n"})
    assert checkout.acis("check", "--base", "HEAD").returncode == 1


def test_the_readmes_exchange_is_real(new_repo, owner, alice, bob):
    repo = new_repo(sample.FILES)
    pull = bob.opens_pull(repo, sample.INVITES)
    alice.comments_on_line(pull, "shop/invites.py", 5, sample.REVIEW_COMMENT)
    said = [sample.REVIEW_COMMENT, pull.summary, "/acis remediate"]
    alice.comments(pull, "/acis remediate")
    said += pull.replies()
    owner.merges(repo.pulls(head="acis/PR1-G1-random-choice")[0])
    said += [bob.opens_pull(repo, sample.GIFT_CARDS).check("acis/goals").annotations[0]["message"]]

    def words(text):
        return " ".join(re.findall(r"\w+", re.sub(r"\(http\S+\)", "", text)))

    quoted = re.findall(r"(?m)^> \*\*.*?\*\* (.*)", (ROOT / "README.md").read_text())
    assert len(quoted) >= 5
    for line in quoted:
        assert any(words(line) in words(text) for text in said), line
