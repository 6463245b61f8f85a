"""What fails a test besides its own assertions."""

from tests.harness.contract import violations


class Watch:
    """Follows one playground through one test."""

    def __init__(self, ground):
        self.ground = ground
        self.exchanges = []
        self.first_repo = len(ground.repos)
        self.log_start = len(ground.bot.log)
        ground.github.requests.clear()
        ground.github.watchers[:] = [self.exchanges.append]

    def complaints(self, *, tracebacks_allowed, unread_allowed):
        github, bot = self.ground.github, self.ground.bot
        github.faults.clear()
        bot.settle()
        github.watchers.clear()
        found = [*dict.fromkeys(it for exchange in self.exchanges for it in violations(exchange))]
        if not unread_allowed:
            repos = self.ground.repos[self.first_repo :]
            found += [f"Unread reply on {it}" for repo in repos for it in repo.unread_replies()]
        log = bot.log[self.log_start :]
        if "Traceback (most recent call last)" in log and not tracebacks_allowed:
            start = log.rfind("\n", 0, log.index("Traceback (most recent call last)")) + 1
            found.append("The bot logged a traceback:\n" + log[start:][:8000].replace("\\n", "\n"))
        return found
