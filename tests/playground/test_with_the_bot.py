"""The harness's own dealings with the real bot."""

import pytest

from bot.playground.process import Stalled


@pytest.mark.parametrize("shared", ["shared_ground", "shared_ground_on_redis"])
def test_a_look_waits_for_the_bot(request, watch, shared, alice, bob):
    repo = watch(request.getfixturevalue(shared), shared=True).new_repo()
    pull = bob.opens_pull(repo, {"app.py": "print()\n"})
    alice.comments(pull, "/acis help")

    assert "/acis" in pull.next_reply()
    assert pull.check("acis/goals").conclusion == "success"

    with repo.webhooks_lost():
        alice.comments(pull, "/acis help")
    assert pull.replies() == []
    repo.tend()
    assert len(pull.replies()) == 1


def test_a_bot_that_cannot_start_shows_its_log(new_ground):
    with pytest.raises(Stalled, match=r"(?is)exited.*app_id"):
        new_ground({"ACIS_APP_ID": ""})
