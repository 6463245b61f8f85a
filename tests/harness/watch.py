"""What fails a test besides its own assertions."""

import redis

from bot.playground.process import Stalled
from tests.harness.contract import violations

TRACEBACK = "Traceback (most recent call last)"


class Watch:
    """Follows one playground through one test."""

    def __init__(self, ground, *, allow_tracebacks=False, allow_unread=False):
        self.ground, self.github, self.bot = ground, ground.github, ground.bot
        self.allow_tracebacks, self.allow_unread = allow_tracebacks, allow_unread
        self.exchanges = []
        self.first_repo = len(ground.repos)
        self.log_start = len(self.bot.log)
        self.github.requests.clear()
        self.github.watchers[:] = [self.exchanges.append]
        self.bot.alarm = self.alarm  # a job that fails is retried, so do not wait for its end

    @property
    def log(self):
        return self.bot.log[self.log_start :].replace("\\n", "\n")  # JSON logs escape theirs

    def alarm(self):
        _, found, rest = self.log.partition(TRACEBACK)
        if found and not self.allow_tracebacks:
            return f"The bot logged a traceback{rest.partition(TRACEBACK)[0][:6000]}"
        return None

    def violations(self):
        return [*dict.fromkeys(it for each in list(self.exchanges) for it in violations(each))]

    def complaints(self):
        self.github.faults.clear()
        self.bot.settle()
        repos = [] if self.allow_unread else self.ground.repos[self.first_repo :]
        unread = [f"Unread reply on {it}" for repo in repos for it in repo.unread_replies()]
        return [*self.violations(), *unread, *filter(None, [self.alarm()])]

    def end(self):
        self.github.faults.clear()
        self.github.watchers.clear()
        self.bot.alarm = lambda: None

    def recover(self):
        """Keeps a job that never ends from failing the tests that share this bot."""
        self.bot.patience, usual = 3, self.bot.patience
        try:
            return self.bot.settle()
        except Stalled:
            counts = len(self.bot.servers), len(self.bot.workers)
        finally:
            self.bot.patience = usual
        self.bot.stop()
        for repo in self.ground.repos[self.first_repo :]:
            repo.uninstall()
        if url := self.bot.extra_env.get("ACIS_REDIS_URL"):
            redis.from_url(url).flushall()
        self.bot.start(*counts)
        return self.bot.settle()
