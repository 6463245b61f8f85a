"""The real bot, as subprocesses that know the stand-in only through their environment."""

import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path

import httpx

from .github.hub import GitHub
from .github.store import isolated_environment


class Stalled(Exception):
    """The bot died, or did not finish in time. The message ends with its log."""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Bot:
    patience = 90.0  # seconds

    def __init__(self, github: GitHub, home: Path, env: Mapping[str, str]) -> None:
        self.github, self.home, self.extra_env = github, home, dict(env)
        self.ports: list[int] = []
        self.servers: list[subprocess.Popen[bytes]] = []
        self.workers: list[subprocess.Popen[bytes]] = []
        self.alarm: Callable[[], str | None] = lambda: None  # a reason to stop waiting
        self._crashing = threading.Lock()
        self.log_path = home / "bot.log"
        self.http = httpx.Client(trust_env=False, verify=False, timeout=30)
        home.mkdir()
        self.log_path.touch()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.ports[0]}"

    @property
    def log(self) -> str:
        return self.log_path.read_text(errors="replace")

    def environment(self, name: str = "serve-0") -> dict[str, str]:
        """Each process has its own data folder, as it would on its own host."""
        inherited = {k: v for k, v in isolated_environment().items() if not k.startswith("ACIS_")}
        return {
            **inherited,
            "ACIS_APP_ID": str(self.github.app.id),
            "ACIS_PRIVATE_KEY": self.github.private_key,
            "ACIS_WEBHOOK_SECRET": self.github.webhooks.secret,
            "ACIS_API_URL": self.github.url,
            "ACIS_GIT_URL": self.github.url,
            "ACIS_DATA_DIR": str(self.home / name),
            "ACIS_HOST": "127.0.0.1",
            "PYTHONUNBUFFERED": "1",
            **self.extra_env,
        }

    def _spawn(self, command: str, index: int, **env: str) -> subprocess.Popen[bytes]:
        with self.log_path.open("ab") as log:
            return subprocess.Popen(
                [sys.executable, "-P", "-m", "bot", command],
                env=self.environment(f"{command}-{index}") | env,
                cwd=self.home,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def start(self, servers: int = 1, workers: int = 0) -> None:
        """More than one server, or any worker, needs ACIS_REDIS_URL."""
        self.ports += [free_port() for _ in range(len(self.ports), servers)]
        ports = self.ports[:servers]
        self.servers = [
            self._spawn("serve", i, ACIS_PORT=str(port)) for i, port in enumerate(ports)
        ]
        self.workers = [self._spawn("worker", index) for index in range(workers)]
        self.wait_until(lambda: all(map(self._is_up, ports)), "start")
        self.github.webhooks.urls = [f"http://127.0.0.1:{port}/webhook" for port in ports]

    def stop(self) -> None:
        """Until the next start, deliveries are lost."""
        self.github.webhooks.urls = []
        processes, self.servers, self.workers = self.servers + self.workers, [], []
        for process in processes:
            process.terminate()
        for process in processes:
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()

    def restart(self) -> None:
        counts = len(self.servers) or 1, len(self.workers)
        self.stop()
        self.start(*counts)

    def crash_worker(self, index: int = 0) -> None:
        """Kills a worker outright, and starts another in its place."""
        with self._crashing:  # two at once would start two, and lose track of one
            self.workers[index].kill()
            self.workers[index].wait()
            self.workers[index] = self._spawn("worker", index)

    def settle(self) -> None:
        """Waits until every delivery has been answered and no job is marked or running."""
        self.wait_until(self._is_idle, "finish its work")

    def _is_up(self, port: int) -> bool:
        try:
            return self.http.get(f"http://127.0.0.1:{port}/health").is_success
        except httpx.TransportError:
            return False

    def _is_idle(self) -> bool:
        webhooks = self.github.webhooks
        delivered = webhooks.finished
        if delivered != webhooks.queued:
            return False
        try:
            status = self.http.get(f"{self.url}/status") if self.servers else None
        except httpx.TransportError:
            return False
        busy = status and (status.is_error or status.json()["pending"])
        return not busy and delivered == webhooks.queued

    def wait_until(self, done: Callable[[], object], what: str = "get there") -> None:
        began = time.monotonic()
        while not done():
            waited = time.monotonic() - began
            if any(process.poll() is not None for process in self.servers + self.workers):
                raise Stalled(f"A process of the bot exited. Its log ends:\n{self.log[-4000:]}")
            if waited > self.patience:
                late = f"The bot did not {what} in {self.patience:.0f} s."
                raise Stalled(f"{late} Its log ends:\n{self.log[-4000:]}")
            if waited > 0.5 and (reason := self.alarm()):
                raise Stalled(reason)
            time.sleep(min(0.005 + waited / 20, 0.1))
