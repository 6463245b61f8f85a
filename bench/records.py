"""Validation and the site, on 1,000 records."""

import itertools
import json
import os
import re
import shutil
from pathlib import Path

from bench.timing import ACIS, HOME, commit, race, row, run
from bot.playground import sample

PROJECT = HOME / "records"
COUNT = 1000


def texts():
    """Those under $BENCH_RECORDS, else the demo's own."""
    found = Path(os.environ.get("BENCH_RECORDS", os.devnull)).rglob("*[0-9]*.md")
    return [file.read_text("utf-8-sig") for file in sorted(found)] or [sample.RECORD]


def numbered(count):
    renumber = re.compile(r"(?m)^# (?:ADR[- ]?)?\d+[.:]? ")
    return {
        f"docs/adr/{n:05}-record.md": renumber.sub(f"# {n}. ", text, 1)
        for n, text in zip(range(1, count + 1), itertools.cycle(texts()))
    }


def records():
    shutil.rmtree(PROJECT, ignore_errors=True)
    commit(PROJECT, numbered(COUNT))
    assert len(json.loads(run(ACIS, "list", "--json", cwd=PROJECT))) == COUNT

    # The two have rules of their own, so all that can agree is how many records they read.
    seconds, (_, linted) = race(
        lambda: run(ACIS, "check", "--json", cwd=PROJECT, allow=(0, 1)),
        lambda: run(HOME / "node_modules/.bin/adr", "lint", "--json", cwd=PROJECT, allow=(0, 1)),
    )
    assert json.loads(linted)["checked"] == COUNT
    row("Validate 1,000 records, no cache", seconds[0], "`adr lint` of `@adrkit/cli`", seconds[1])

    viewer = (HOME / "viewer/bin/adr-viewer", "--adr-path", "docs/adr", "--output", HOME / "v.html")
    seconds, _ = race(
        lambda: run(ACIS, "dashboard", "--output", ".git/site", cwd=PROJECT),
        lambda: run(*viewer, cwd=PROJECT),
    )
    row("Site for 1,000 records", seconds[0], "adr-viewer", seconds[1])
