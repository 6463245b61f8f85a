import csv
import io
import json

import pytest

from tests.goals.files import evals, goal
from tests.insights.team import HOSTILE, record


def table(checkout, *words):
    return list(csv.DictReader(io.StringIO(checkout.acis("export", *words).stdout)))


def test_every_table_in_both_forms(team, checkout):
    checkout.commit(record(1, "Größe, in cm") | record(2, status="Accepted") | goal() | evals(2))
    team.types("rate", 1, "all=9", "risk=0")
    first, second = table(checkout)
    assert (first["title"], first["score"], first["RiskAssessment"]) == (
        "Größe, in cm",
        "76.5",
        "0.0",
    )
    assert (second["state"], second["score"]) == ("Approved", "")
    [rating] = table(checkout, "ratings")
    assert (rating["role"], rating["timestamp"]) == ("Oracle", "2030-01-01T09:00:00+00:00")
    assert [row["to"] for row in table(checkout, "transitions")] == ["Consult", "Revised"]
    assert [(row["id"], row["count"]) for row in table(checkout, "goals")] == [("no-eval", "2")]

    rows = checkout.json("export")
    assert [row["score"] for row in rows] == [76.5, None]
    assert json.loads(checkout.acis("export", "--format", "json").stdout) == rows
    checkout.acis("export", "-o", "out/all.JSON")
    assert json.loads(checkout.read("out/all.JSON")) == rows


@pytest.mark.parametrize("text", [HOSTILE, "+1+1", "-2+3", "@SUM(A1)"])
def test_a_formula_stays_text(team, checkout, text):
    checkout.commit(record(1))
    team.types("rate", 1, "all=9", f"--comments={text}")
    assert table(checkout, "ratings")[0]["comments"] == f"'{text}"
    assert checkout.json("export", "ratings")[0]["comments"] == text


def test_an_empty_repository_has_only_the_header(checkout):
    assert checkout.acis("export", "goals").stdout.splitlines() == [
        "id,about,status,severity,lens,baseline,count,target"
    ]
