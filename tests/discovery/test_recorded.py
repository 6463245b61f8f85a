"""A real model's recorded answers about the sample shop. It is small, and often wrong."""

import json

from bot.playground.sample import RECORD, RECORD_PATH


def test_discovery(shop, cassette):
    tape = cassette("discovery-sessions")
    shop.env |= tape.env | {"ACIS_SECOND_MODEL": ""}
    topic = "where session tokens should get their randomness: random or secrets"
    result = shop.json("discovery", topic, "--depth=shallow", "--scope=shop/sessions.py")
    assert result["no_answer"] == {}
    assert len(tape.asked("Notes")) == 3
    assert json.loads(shop.read(result["written"][0]))["generated_by"] == ["recorded"]
    assert shop.acis("check", "--base", "HEAD").returncode == 0


def test_consult(shop, cassette):
    shop.commit({RECORD_PATH: RECORD})
    result = shop.json("consult", "2", env=cassette("discovery-consult").env)
    assert (result["no_answer"], result["state"]) == ({}, "Revised")
