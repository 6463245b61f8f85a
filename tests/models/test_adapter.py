"""Asking a model over HTTP, and each way in which that goes wrong."""

import sys
import threading
from typing import Annotated, Literal

import click
import pytest
from msgspec import Meta, Struct

from core.errors import Refusal
from core.model import Question
from core.text import verbatim
from tasks.adapters.keys import MemoryKeys
from tests.harness.cassettes import FOLDER, RecordedModel
from tests.harness.models import Fail, Slow, Use


class Reason(Struct):
    text: Annotated[str, Meta(max_length=80)]


class Verdict(Struct):
    safe: Literal["yes", "no"]
    reasons: Annotated[list[Reason], Meta(max_length=1)]


NO = {"safe": "no", "reasons": [{"text": "It is predictable."}]}


def question(prompt="Is Math.random() safe for a password reset token?", **options):
    return Question("You review code.", prompt, Verdict, **{"max_tokens": 80} | options)


def test_an_answer_is_typed_and_says_what_it_used(model, connect):
    model.on("Verdict", NO)
    [answer] = connect(model.env).ask(question())
    assert answer.value == Verdict("no", [Reason("It is predictable.")])
    assert (answer.model, answer.tokens, answer.dollars) == ("scripted", 120, None)
    assert model.calls[0].body["max_tokens"] == 80
    assert not model.calls[0].tools


def test_a_real_model(cassette, connect):
    [answer] = connect(cassette("models-verdict").env).ask(question())
    assert isinstance(answer.value, Verdict)
    assert answer.tokens > 100


def test_second_opinions_go_to_the_second_model_if_there_is_one(model, connect):
    model.on("Verdict", NO)
    both = [question(), question(second=True)]
    assert [a.model for a in connect(model.env).ask(*both)] == ["scripted", "scripted-second"]
    assert [a.model for a in connect(model.env, ACIS_SECOND_MODEL="").ask(*both)] == [
        "scripted"
    ] * 2
    assert sorted(call.model for call in model.calls) == ["scripted"] * 3 + ["scripted-second"]


def test_questions_are_asked_at_the_same_time(model, connect):
    all_here = threading.Barrier(4, timeout=20)
    model.on("Verdict", lambda _: [all_here.wait(), NO][1])
    assert all(answer.value for answer in connect(model.env).ask(*[question()] * 4))


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        ("I cannot say.", "failed: the answer was malformed, twice"),
        ({"safe": "perhaps", "reasons": []}, "failed: the answer was malformed, twice"),
        (Slow(60, NO), "failed: no answer in 3 seconds (ACIS_MODEL_SECONDS)"),
        (Fail(401, "bad key"), "failed: the provider answered 401: bad key"),
        (Fail(500, "on fire"), "failed: the provider answered 500: on fire"),
    ],
)
def test_one_bad_answer_leaves_the_others(model, connect, reply, problem):
    model.on("Verdict", NO)
    model.on("Verdict", reply, when="the bad one")
    connect(model.env).ask(question())  # the first question loads the library
    good, bad = connect(model.env, ACIS_MODEL_SECONDS=3).ask(question(), question("the bad one"))
    assert good.value
    assert (bad.value, bad.problem) == (None, problem)


def test_a_malformed_answer_is_asked_for_again_and_paid_for(model, connect):
    model.on("Verdict", {"safe": "no"}, NO)
    [answer] = connect(model.env).ask(question())
    assert (answer.value.safe, answer.tokens) == ("no", 240)
    assert "missing required field `reasons`" in model.calls[1].text


def test_a_problem_holds_no_secret(model, connect):
    url = model.url.replace("//", "//me:hunter2@")
    model.on("Verdict", Fail(401, f"short, other-provider-key, hunter2 are wrong for {url}"))
    secrets = {"ACIS_MODEL_KEY": "short", "OPENAI_API_KEY": "other-provider-key"}
    [answer] = connect(model.env | secrets, ACIS_MODEL_URL=url).ask(question())
    assert answer.problem.endswith("401: [hidden], [hidden], [hidden] are wrong for [URL]")


def test_a_providers_key_is_not_sent_to_another_server(model, connect):
    connect(model.env, OPENAI_API_KEY="other-provider-key").ask(question())
    assert model.calls[0].headers["authorization"] == "Bearer none"


def test_tools_run_and_a_refusal_is_their_result(model, connect):
    def read(path: str) -> str:
        """Reads a file."""
        if path != "a.js":
            raise Refusal(verbatim("no such file"))
        return "Math.random()"

    model.on("Verdict", [Use("read", path="a.js"), Use("read", path="b.js")], NO)
    [answer] = connect(model.env).ask(question(tools=[read]))
    assert answer.value.safe == "no"
    assert model.calls[1].results == ["Math.random()", "Refused: no such file"]

    model.on("Verdict", Use("read", path="a.js"))
    [endless] = connect(model.env).ask(question(tools=[read], budget=500))
    assert (endless.capped, endless.tokens) == (True, 600)
    [endless] = connect(model.env).ask(question(tools=[read]))
    assert endless.problem == "failed: it reached the limit of 40 requests"


@pytest.mark.parametrize("count", [None, MemoryKeys().count], ids=["file", "keys"])
def test_the_days_tokens_are_capped_across_runs(model, connect, count):
    model.on("Verdict", NO)
    answers = [connect(model.env, count, ACIS_DAILY_TOKENS=240).ask(question())[0] for _ in "abc"]
    assert [answer.capped for answer in answers] == [False, False, True]
    assert answers[2].problem == "not run: today's spending cap (ACIS_DAILY_TOKENS) is reached"
    assert len(model.calls) == 2


def hosted(model, name):
    """A provider's own client, pointed at the scripted server."""
    unset = {"ACIS_MODEL_URL": "", "ACIS_MODEL": f"openai-chat:{name}"}
    return model.env | unset | {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "not-a-key"}


def test_a_known_model_has_a_price_and_dollars_are_capped(model, connect):
    model.on("Verdict", NO)
    [answer] = connect(hosted(model, "gpt-4o")).ask(question())
    assert answer.dollars == pytest.approx(100 * 2.5e-6 + 20 * 10e-6)
    [answer] = connect(hosted(model, "gpt-4o"), ACIS_DAILY_DOLLARS=0.0004).ask(question())
    assert "ACIS_DAILY_DOLLARS" in answer.problem


@pytest.mark.parametrize("allowed", [False, True])
def test_web_search_needs_the_operators_word(model, connect, allowed):
    model.on("Verdict", NO)
    searching = hosted(model, "gpt-4o-search-preview")
    connect(searching, ACIS_MODEL_SEARCH=allowed).ask(question(search=True))
    assert ("web_search_options" in model.calls[0].body) == allowed


def test_a_model_that_cannot_search_answers_without(model, connect):
    model.on("Verdict", NO)
    assert connect(model.env, ACIS_MODEL_SEARCH=True).ask(question(search=True))[0].value


def test_wrong_settings_are_named(model, connect):
    [answer] = connect(model.env, ACIS_MODEL="test", ACIS_MODEL_URL="").ask(question())
    assert "PROVIDER:NAME" in answer.problem
    with pytest.raises(click.UsageError, match="ACIS_DAILY_DOLLARS"):
        connect(model.env, ACIS_DAILY_DOLLARS="plenty")


def test_nothing_slow_is_loaded_before_a_question(model, checkout):
    probe = "import sys, bot.equipment as e; e.equipment(); print(*sys.modules)"
    assert "pydantic" not in checkout.run(sys.executable, "-c", probe).stdout.split()
    loaded = checkout.run(sys.executable, "-c", probe, env=model.env).stdout.split()
    assert "tasks.adapters.model" in loaded
    assert "pydantic_ai" not in loaded


def test_a_cassette_survives_a_rewording_but_answers_no_other_question(tmp_path, connect):
    with RecordedModel(FOLDER / "models-verdict.yaml", tmp_path) as tape:
        reworded = question("Is Math.random() safe enough for a reset token?")
        other = Question("You write verse.", "A sonnet on spring.", Reason)
        assert [bool(it.value) for it in connect(tape.env).ask(reworded, other)] == [True, False]
    assert tape.missed == ["Reason"]
