"""A real model's recorded answers about the sample shop. It is small, and often wrong."""

import json

from bot.playground.sample import RECORD, RECORD_PATH
from core.panel import PANEL_PATH
from tests.discovery.script import SOURCE, TOPIC, manifest_in


def test_discovery(shop, cassette):
    tape = cassette("discovery-sessions")
    shop.env |= tape.env | {"ACIS_SECOND_MODEL": ""}
    topic = "where session tokens should get their randomness: random or secrets"
    result = shop.json("discovery", topic, "--depth=shallow", "--scope=shop/sessions.py")
    assert result["no_answer"] == {}
    assert len(tape.asked("Notes")) == 3
    assert json.loads(shop.read(result["written"][0]))["generated_by"] == ["recorded"]
    assert shop.acis("check", "--base", "HEAD").returncode == 0


def test_both_ceos(shop, model, cassette):
    """The real model finds nothing pending in the shop, so the decision is a scripted one."""
    tape = cassette("discovery-ceos")
    model.on("Decisions", {"decisions": [SOURCE]})
    shop.commit({PANEL_PATH: "members.ceo-beta.second = true\n"})
    shop.env |= tape.env | model.env
    shop.env |= {"ACIS_SECOND_MODEL": "recorded", "ACIS_SECOND_MODEL_URL": tape.url}
    assert shop.json("discovery", TOPIC, "--depth=shallow")["no_answer"] == {}
    ceos = manifest_in(shop)["decisions"]["pending"][0]["ceos"]
    assert [ceo["model"] for ceo in ceos.values()] == ["recorded", "recorded"]
    assert [len(ceo["advice"]) for ceo in ceos.values()] == [7, 7]


def test_consult(shop, cassette):
    shop.commit({RECORD_PATH: RECORD})
    result = shop.json("consult", "2", env=cassette("discovery-consult").env)
    assert (result["no_answer"], result["state"]) == ({}, "Revised")
