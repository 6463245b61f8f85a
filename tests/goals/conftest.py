import subprocess

import pytest
from click.testing import CliRunner

from bot.cli import main


@pytest.fixture
def checkout(checkout, monkeypatch):
    """These tests run hundreds of commands, so they share this process."""
    monkeypatch.chdir(checkout.path)

    def acis(*args):
        done = CliRunner().invoke(main, args, env=checkout.env, catch_exceptions=False)
        return subprocess.CompletedProcess(args, done.exit_code, done.stdout, done.stderr)

    checkout.acis = acis
    return checkout
