"""A year of work, tended late, twice over, and for weeks not at all."""

import json
import random
import re
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import fmean

from core.insights.timeline import average
from tests.goals.files import evals, goal, resolution
from tests.insights.team import SOUND, record

HOME = "T4CT1CS/decisions"
STARTS = [3, 20, 29, 55, 88, 100, 185, 200, 212, 250, 300]  # days; May and June stay quiet
OUTAGES = [range(50, 95), range(230, 262)]


def story(team, checkout, facts):
    """What people do on each day. `facts` gets what a review should say of it."""
    days = defaultdict(list)

    def note(kind, value):
        facts[f"{team.now:%Y-%m}"][kind].append(value)

    def plan(number, start):
        def propose():
            link = f"\nSee [the first]({link_to_first(checkout)}).\n" if number > 1 else ""
            checkout.write(record(number, body=SOUND + link, folder=f"{HOME}/active"))
            team.types("rate", number, f"all={9 + number % 2}")
            note("scores", 90 + 10 * (number % 2))

        def approve():
            team.types("approve", number)
            team.types("state", number, "inprogress")
            note("Approved", number)

        def end():
            state = "Completed" if number % 4 else "Rejected"
            team.types("state", number, state, "It is over")
            note(state, number)
            note("stays", 3 + number)

        for day, act in [(start, propose), (start + 2, approve), (start + 5 + number, end)]:
            days[day].append(act)

    for number, start in enumerate(STARTS, 1):
        plan(number, start)
    days[10].append(lambda: checkout.write(evals(1)))
    return days


def link_to_first(checkout):
    [first] = checkout.path.glob(f"{HOME}/**/0001-decision.md")
    return f"../{first.relative_to(checkout.path / HOME)}"


def broken_links(checkout):
    return [
        (page.name, target)
        for page in checkout.path.glob("**/*.md")
        for target in re.findall(r"\]\(([^):]+)\)", page.read_text())
        if not (page.parent / target).exists()
    ]


def test_a_year(team, checkout):
    readme = {"README.md": f"Start with [this]({HOME}/active/0001-decision.md).\n"}
    exempt = resolution(expires="2030-07-20", text="s0")
    checkout.commit(goal() | evals(3) | exempt | readme)
    facts, runs, chance = defaultdict(lambda: defaultdict(list)), [], random.Random(1)
    days, reviews = story(team, checkout, facts), Counter()
    for day in range(370):
        for act in days[day]:
            act()
        down = any(day in outage for outage in OUTAGES)
        if day in (3, 10, 369) or (day > 3 and not down and chance.random() < 0.15):
            runs.append(team.now)
            reviews.update(path for path in team.tends() if "/insights/" in path)
            assert team.tends() == []
            assert broken_links(checkout) == []
        team.waits(1)

    for number in range(1, len(STARTS) + 1):
        steps = json.loads(checkout.read(f".index/states/{HOME}/{number:04}.json"))["transitions"]
        ended, archived = (datetime.fromisoformat(step["timestamp"]) for step in steps[-2:])
        assert [step["toState"] for step in steps].count("Archived") == 1
        assert archived == min(run for run in runs if run >= ended + timedelta(days=30))
        assert (
            checkout.path / HOME / f"_archive/{archived:%Y-%m}/{number:04}-decision.md"
        ).exists()

    assert not {"2030-05", "2030-06", "2030-12"} & facts.keys()
    assert reviews == {f"intelligence/insights/{month}.md": 1 for month in facts}
    for month, fact in facts.items():
        review = checkout.read(f"intelligence/insights/{month}.md")
        for state in ("Approved", "Completed", "Rejected"):
            listed = re.findall(rf"(?m)^\| (\d+): .* \| {state} \|", review)
            assert list(map(int, listed)) == fact[state]
            assert (f"{state}: {len(fact[state])}." in review) == bool(fact[state])
        assert f"Rated: {len(fact['scores'])}." in review
        assert not fact["scores"] or f"average {round(fmean(fact['scores']), 1)} " in review
        stays = (
            rf"\| InProgress \| {len(fact['stays'])} \| .* \| {max(fact['stays'], default=0)}\.0"
        )
        assert bool(re.search(stays, review)) == bool(fact["stays"])

    history = json.loads(checkout.read("docs/reviews/goals/no-eval.json"))["progress"]["history"]
    checks = [datetime.fromisoformat(it["timestamp"]) for it in history if it["phase"] == "VERIFY"]
    assert len(checks) >= 4
    assert all(b - a >= timedelta(days=30) for a, b in pairwise(checks))
    assert history[-1]["timestamp"][:10] == min(
        str(it)[:10] for it in runs if str(it) > "2030-07-21"
    )
    assert "| no-eval | 2 | 0 | 0 |" in checkout.read("intelligence/insights/2030-01.md")
    assert "| no-eval | 0 | 1 | 0 |" in checkout.read("intelligence/insights/2030-07.md")
    assert "Archived" in checkout.read("T4CT1CS/intelligence/decision-quality.md")


def test_a_late_review_tells_how_the_month_ended(team, checkout):
    checkout.commit(record(1) | record(2))
    team.starts(1)
    team.types("state", 1, "completed")
    team.types("undo", 1)
    team.types("rate", 2, "all=6")
    team.types("state", 2, "stuck", "No budget")
    team.waits(35)
    team.types("state", 2, "revised")
    team.types("rate", 2, "all=10")
    team.tends()
    review = checkout.read("intelligence/insights/2030-01.md")
    assert "Approved: 1. Rated: 2. Stuck at the month's end: 1." in review
    assert "average 75.0 " in review
    assert "| 0002: Decision 2 | 2030-01-01 | No budget |" in review
    assert not (checkout.path / "intelligence/insights/2030-02.md").exists()


def test_an_average_rounds_as_a_score_does():
    assert [average([90.5, 90]), average([90, 90, 89.9]), average([None])] == [90.3, 89.96, None]


def test_the_clock_alone_changes_nothing(team, checkout):
    checkout.commit(record(1) | record(2, status="Accepted"))
    assert "intelligence/decision-quality.md" in team.tends()
    team.waits(400)
    assert team.tends() == []
