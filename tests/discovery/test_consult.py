"""A model's rating of a record."""

from bot.playground.sample import FILES, RECORD, RECORD_PATH
from core.config.decisions import WEIGHTS
from tests.harness.models import Fail

AS_ORACLE = {".github/acis.toml": '[decisions.roles]\noracle = "model"\n'}


def rating(score):
    return {name: {"score": score, "reason": f"@bob, see {name}."} for name in WEIGHTS}


def test_a_model_rates_and_a_person_approves(model, new_repo, alice, bob):
    model.on("Rating", rating(10))
    pull = bob.opens_pull(new_repo(FILES | AS_ORACLE), {RECORD_PATH: RECORD})
    bob.comments(pull, "/acis consult")
    asking, rated = pull.replies()
    assert asking == "Asking the model to rate 0002."
    assert "A model (scripted) rated 0002 **100.0** as Oracle." in rated
    assert "@bob" not in rated
    assert "Send email from a queue" in model.calls[0].text
    assert pull.check("acis/decisions").conclusion is None
    assert "scripted (Oracle, a model)" in pull.summary

    bob.comments(pull, "/acis consult")
    assert "already rated this text" in pull.next_reply()
    bob.comments(pull, "/acis consult --as designer")
    assert "is not the Designer" in pull.next_reply()

    alice.comments(pull, "/approve")
    pull.next_reply()
    assert pull.check("acis/decisions").conclusion == "success"


def test_a_model_with_no_role_is_not_asked(model, new_repo, bob):
    pull = bob.opens_pull(new_repo(FILES), {RECORD_PATH: RECORD})
    bob.comments(pull, "/acis consult")
    assert "The model holds no role." in pull.next_reply()
    assert model.calls == []


def test_a_rating_of_text_that_has_since_changed_is_not_kept(shop, model):
    shop.commit({RECORD_PATH: RECORD})
    model.on("Rating", lambda _: shop.write({RECORD_PATH: f"{RECORD}More.\n"}) or rating(10))
    assert "changed while the model was reading it" in shop.acis("consult", "2").stdout
    assert shop.json("show", "2")["score"] is None


def test_only_a_whole_rating_in_range_is_stored(shop, model):
    shop.commit({RECORD_PATH: RECORD})
    for reply in (Fail(), rating(11)):
        model.on("Rating", reply)
        done = shop.acis("consult", "2")
        assert (done.returncode, shop.git("status", "--short")) == (1, "")
        assert "No rating as Oracle; failed" in done.stdout
    assert "ACIS_MODEL" in shop.acis("consult", "2", env={"ACIS_MODEL": ""}).stdout

    model.on("Rating", rating(9))
    assert shop.json("consult", "2")["score"] == 90
    assert shop.json("show", "2")["state"] == "Revised"


def test_people_are_told_how_to_ask_the_model_and_not_to_argue_with_it(model, new_repo, alice, bob):
    model.on("Rating", rating(8))
    repo = new_repo(FILES | {".github/acis.toml": '[decisions.roles]\ndesigner = "model"\n'})
    pull = bob.opens_pull(repo, {RECORD_PATH: RECORD})
    assert "from the model, as Designer: `/acis consult`." in pull.summary
    alice.comments(pull, "/rate all=9")
    bob.comments(pull, "/acis consult")
    assert not [reply for reply in pull.replies() if "@alice" in reply]
