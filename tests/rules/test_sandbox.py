import socket
import time

import pytest

from tasks.adapters import sandbox

pytestmark = pytest.mark.skipif(bool(sandbox.unavailable()), reason="bubblewrap does not work here")


@pytest.fixture
def work(tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / ".git").write_text("gitdir: elsewhere\n")
    return tmp_path / "work"


def run(command, folder, **options):
    return sandbox.run(command, folder, local=False, **options)


def test_a_command_works_in_its_folder(work):
    ran = run('cat > made; echo "$GIVEN"; exit 3', work, stdin=b"in", env={"GIVEN": "a b"})
    assert (ran.status, ran.stdout, (work / "made").read_text()) == (3, "a b\n", "in")


def test_it_cannot_reach_a_server_on_loopback(work):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"exec 3<>/dev/tcp/127.0.0.1/{server.getsockname()[1]}"
        assert run(connect, work).status != 0
        assert run(connect, work, network=True).status == 0


def test_it_cannot_read_a_secret_or_another_repository(work, checkout, monkeypatch):
    checkout.commit({"a.txt": "planted"})
    (work.parent / "key.pem").write_text("planted")
    (work / "link").symlink_to(work.parent / "key.pem")
    monkeypatch.setenv("ACIS_PRIVATE_KEY", "planted")
    look = f"env; cat /proc/[0-9]*/environ link ../key.pem {work.parent}/key.pem {checkout.path}/*"
    assert "planted" not in run(look, work).stdout
    assert "HOME=/tmp" in run(look, work).stdout


def test_it_cannot_redirect_git(work):
    run("echo forged > .git; rm -f .git; mv .git other", work)
    assert (work / ".git").read_text() == "gitdir: elsewhere\n"


@pytest.mark.parametrize("timeout", [0.3, 60])
def test_nothing_outlives_the_command(work, timeout):
    beating = "setsid sh -c 'while :; do echo >> beats; sleep 0.02; done' &"
    ran = run(f"{beating} until [ -s beats ]; do :; done; sleep 1", work, timeout=timeout)
    assert ("stopped after 0.3 s" in str(ran.problem)) == (timeout < 1)
    time.sleep(0.1)
    (work / "beats").unlink(missing_ok=True)
    time.sleep(0.2)
    assert not (work / "beats").exists()


@pytest.mark.parametrize(
    ("cap", "limit", "command", "cause"),
    [
        ("MAX_OUTPUT_BYTES", 1000, "seq 1000; sleep 30", "printing over"),
        ("MAX_DISK_BYTES", 5_000_000, "head -c 90M /dev/zero | split -b 1M; sleep 30", "disk"),
        ("MAX_PROCESSES", 10, "for n in {1..20}; do sleep 30 & done; wait", "processes"),
        (
            "MAX_MEMORY_BYTES",
            60_000_000,
            "for n in {1..6}; do (head -c 15000000 /dev/zero; sleep 30) | tail -n1 & done; wait",
            "60 MB",
        ),
    ],
)
def test_caps(work, monkeypatch, cap, limit, command, cause):
    monkeypatch.setattr(sandbox, cap, limit)
    ran = run(command, work, timeout=20)
    assert ran.status is None
    assert cause in ran.problem.plain


def test_without_bubblewrap_nothing_is_run(work, monkeypatch):
    monkeypatch.setenv("PATH", str(work))
    monkeypatch.setattr(sandbox, "unavailable", sandbox.unavailable.__wrapped__)
    assert "install bubblewrap" in run("echo > ran", work).problem.plain
    assert not (work / "ran").exists()
