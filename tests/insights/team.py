"""A team that works in a checkout on days of a test's choosing."""

import json
from contextlib import chdir
from datetime import UTC, datetime, timedelta

from click.testing import CliRunner

from bot.cli.local import tend
from bot.equipment import equipment
from core import engine
from core.commands import COMMANDS, Request
from tasks.adapters.checkout import Checkout

CONFIGURED = {".github/acis.toml": "[insights]\n"}
SOUND = """\
## Context

Checkout takes 4 seconds, and 3% of orders fail.

## Decision

We queue the work. We considered a faster server, which costs twice as much.

## Consequences

Receipts may be a minute late.

## Risks

- The queue may fill up. We alert at 1,000 messages.

## Success Criteria

- [x] Checkout takes under 1 second
"""
HOSTILE = (
    '=HYPERLINK("x") </script><!-- <img src=x onerror=alert(1)> @alice #1 | `a` '
    '"] --> n9["x %%{init: {}}%% direction TB [b](javascript:alert(1)) &amp; ```'
)


def record(number, title=None, status="Proposed", header="", body=SOUND, folder="docs/adr"):
    title = title or f"Decision {number}"
    text = f"# {number}. {title}\n\n{header}\n\n## Status\n\n{status}\n\n{body}"
    return {f"{folder}/{number:04}-decision.md": text}


class Team:
    def __init__(self, checkout, start="2030-01-01"):
        self.checkout = checkout
        self.now = datetime.fromisoformat(start).replace(hour=9, tzinfo=UTC)

    def waits(self, days):
        self.now += timedelta(days=days)

    def types(self, name, *words):
        command, words = COMMANDS[name], tuple(map(str, words))
        request = Request(
            command=name, words=words, actor="alice", at=self.now, cause="cli", trigger="cli"
        )
        host = Checkout(self.checkout.path, equipment(), show=id, progress=id, now=self.now)
        host.settle(lambda it: engine.run_locally(it, command, request, command.parse(words)))

    def starts(self, number, mark=9):
        self.types("rate", number, f"all={mark}")
        self.types("approve", number)
        self.types("state", number, "inprogress")

    def tends(self):
        """The files that `acis tend` wrote."""
        with chdir(self.checkout.path):
            arguments = ["--json", "--now", self.now.isoformat()]
            done = CliRunner().invoke(tend, arguments, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return json.loads(done.stdout)["written"]

    @property
    def drafts(self):
        paths = self.checkout.path.glob("**/*mprovement-*.md")
        return [path.read_text() for path in sorted(paths)]
