"""A temporary git repository, and the real command line run inside it."""

import json
import subprocess
import sys

from bot.playground.github.store import isolated_environment


class Checkout:
    def __init__(self, path):
        self.path = path
        self.env = {k: v for k, v in isolated_environment().items() if not k.startswith("ACIS_")}
        self.env |= {"NO_COLOR": "1", "COLUMNS": "200"}
        path.mkdir(parents=True)
        self.git("init", "--quiet", "--template=", "--initial-branch=main")
        with (path / ".git" / "config").open("a") as config:
            config.write("[user]\nname = alice\nemail = alice@users.noreply.example\n")

    def run(self, *command, input="", env=None):
        return subprocess.run(
            [str(part) for part in command],
            cwd=self.path,
            env=self.env | (env or {}),
            input=input,
            capture_output=True,
            encoding="utf-8",
        )

    def git(self, *args):
        done = self.run("git", *args)
        assert done.returncode == 0, done.stderr
        return done.stdout.rstrip("\n")

    def write(self, files):
        """Text or bytes, exactly as given. None deletes."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def commit(self, files=None, message="Change"):
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def acis(self, *args, input="", env=None):
        """Gives `returncode`, `stdout` and `stderr`. A traceback fails the test."""
        done = self.run(sys.executable, "-P", "-m", "bot", *args, input=input, env=env)
        assert "Traceback (most recent call last)" not in done.stderr, done.stderr
        return done

    def json(self, *args, **options):
        done = self.acis(*args, *([] if "--json" in args else ["--json"]), **options)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)
