import base64

import pytest

from bot.playground.views import Refused


@pytest.fixture
def clone(repo, checkout, app_token):
    """A checkout that talks to the repository as the App."""
    login = base64.b64encode(f"x-access-token:{app_token}".encode()).decode()
    checkout.git("config", "http.extraHeader", f"Authorization: Basic {login}")
    checkout.git("remote", "add", "origin", repo.git_url)
    checkout.git("pull", "origin", "main")
    return checkout


def last_sender(repo):
    return repo.github.webhooks.log[-1].payload["sender"]


def test_a_push_is_the_tokens_or_else_the_owners(repo, clone):
    clone.git("push", "origin", f"{clone.commit({'a.txt': 'a'})}:refs/heads/topic")
    assert (last_sender(repo)["login"], last_sender(repo)["type"]) == ("acis[bot]", "Bot")

    clone.git("config", "--unset", "http.extraHeader")
    clone.git("push", "origin", f"{clone.commit({'a.txt': 'b'})}:refs/heads/topic")
    assert last_sender(repo)["login"] == "owner"


def test_custom_refs_are_kept_quietly_and_pull_refs_are_read_only(repo, clone, bob, events):
    pull = bob.opens_pull(repo, {"a.txt": "a\n"})
    events()

    clone.git("push", "origin", "HEAD:refs/acis/began")
    refused = clone.run("git", "push", "--force", "origin", "HEAD:refs/pull/1/head")

    assert "hidden ref" in refused.stderr
    assert repo.git("rev-parse", "refs/acis/began", "refs/pull/1/head").split() == [
        repo.head(),
        pull.head,
    ]
    assert events() == []


def test_any_commit_can_be_fetched_by_its_id(repo, clone, stranger):
    pull = stranger.opens_pull(repo, {"a.txt": "a\n"}, fork=True)
    abandoned = pull.head
    stranger.rebases(pull)

    clone.git("fetch", "origin", abandoned)
    assert "not our ref" in clone.run("git", "fetch", "origin", "1" * 40).stderr


def test_a_ruleset_refuses_a_whole_atomic_push(repo, clone, owner, bob):
    repo.protect("acis/*", "required_signatures")
    repo.protect("main")
    clone.commit({"a.txt": "a"})

    refused = clone.run(
        "git", "push", "--atomic", "origin", "HEAD:refs/heads/acis/ledger", "HEAD:refs/heads/free"
    )

    assert "GH013" in refused.stderr
    assert "verified signatures" in refused.stderr
    assert repo.branches == ["main"]
    with pytest.raises(Refused, match="through a pull request"):
        bob.pushes(repo, {"a.txt": "a\n"})
    assert owner.pushes(repo, {"a.txt": "a\n"}) == repo.head()


def test_a_commit_that_the_api_made_counts_as_signed(repo, clone, as_app):
    repo.protect("*", "required_signatures")
    clone.git("push", "origin", f"{clone.commit({'a.txt': 'a'})}:refs/acis/unsigned")
    copy = {"tree": clone.git("rev-parse", "HEAD^{tree}"), "parents": [repo.head()]}

    signed = as_app("POST", "git/commits", copy | {"message": "Signed"})["sha"]
    clone.git("fetch", "origin", signed)
    clone.git("push", "origin", f"{signed}:refs/heads/topic")

    assert repo.file("a.txt", "topic") == "a"
    clone.git("push", "origin", ":refs/heads/topic")
    assert repo.branches == ["main"]


def test_pushing_a_head_to_its_base_merges_the_pull_request(repo, owner, bob):
    pull = bob.opens_pull(repo, {"a.txt": "a\n"})
    owner.force_pushes(repo, pull.head)
    assert pull.merged


def test_a_repository_is_copied_with_its_branches(new_repo, checkout):
    checkout.commit({"a.txt": "a\n"})
    checkout.git("switch", "--create", "trunk")
    head = checkout.commit({"b.txt": "b\n"})
    checkout.write({"uncommitted.txt": "c\n"})

    repo = new_repo(checkout.path)

    assert (repo.default_branch, repo.head(), repo.branches) == ("trunk", head, ["main", "trunk"])


@pytest.mark.parametrize("kind", ["detached", "shallow", "uncommitted", "subfolder", "plain"])
def test_other_sources_give_their_files(new_repo, checkout, tmp_path, bob, kind):
    source = checkout.path / "inner" if kind == "subfolder" else checkout.path
    files = {"a.txt": "a\r\n", ".gitignore": "built\n", "built": "x"}
    checkout.write({source / name: text for name, text in files.items()})
    if kind == "plain":
        (source / ".git").rename(tmp_path / "moved")
    elif kind != "uncommitted":
        checkout.commit()
        checkout.git("switch", "--detach", checkout.commit())
    if kind == "shallow":
        source = tmp_path / "shallow"
        checkout.git("clone", "--depth=1", checkout.path.as_uri(), source)

    repo = new_repo(source)

    assert repo.files() == [".gitignore", "a.txt"]
    assert bob.opens_pull(repo, {"b.txt": "b\n"}).file("a.txt") == "a\r\n"
