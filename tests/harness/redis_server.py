"""A real Redis on a free loopback port, which keeps nothing on disk."""

import subprocess
import time

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from bot.playground.process import free_port


class RedisServer:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis("127.0.0.1", self.port, retry=Retry(NoBackoff(), 0))

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        while self.process.poll() is None:
            try:
                return self.client.ping()
            except redis.ConnectionError:
                time.sleep(0.01)
        raise RuntimeError(f"redis-server exited with status {self.process.returncode}")

    def stop(self):
        self.client.close()
        self.process.kill()
        self.process.wait()

    def restart(self):
        """It comes back empty."""
        self.stop()
        self.start()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
