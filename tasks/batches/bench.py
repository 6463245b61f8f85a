"""What merging needs of git, beyond what a single run does."""

import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from core.goals.batches.conflicts import Hunk, Lines
from tasks.remediation.bench import HostBench

MARKER_SIZE = 61  # so that no line of a file is taken for one


class BatchBench(HostBench):
    def commits(self, base: str, head: str) -> Sequence[tuple[str, str, str]]:
        rows = self._git.entries("log", "-z", "--reverse", "--format=%P %H %B", f"{base}..{head}")
        return [(parent, id, said) for parent, id, said in (row.split(" ", 2) for row in rows)]

    def merge(self, ours: bytes, base: bytes, theirs: bytes) -> Sequence[Lines | Hunk]:
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, name) for name in Hunk._fields]
            for file, content in zip(files, (ours, base, theirs), strict=True):
                file.write_bytes(content)
            options = ("--diff3", f"--marker-size={MARKER_SIZE}", *map(os.fspath, files))
            self._git.run("merge-file", *options, allow=range(128))
            text = files[0].read_bytes().decode(errors="surrogateescape")
        parts = re.split(rf"(?m)^[<|=>]{{{MARKER_SIZE}}}(?: .*|\r)?\n", text)
        lines = [re.findall(r".*\n", part) for part in parts]
        pieces: list[Lines | Hunk] = [lines[0]]
        for at in range(1, len(lines), 4):
            pieces += [Hunk(*lines[at : at + 3]), lines[at + 3]]
        return pieces
