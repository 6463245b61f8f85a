"""Reading one comment, for the tests that need no repository."""

from datetime import UTC, datetime

from core.facts import ReviewComment
from core.goals.extraction.derive import derive

NOW = datetime(2030, 1, 31, tzinfo=UTC)


def comment_on(path, code, body, **place):
    """The code is added by the pull request, and the comment is on its last line."""
    hunk = "@@ -0,0 +1 @@\n" + "\n".join(f"+{line}" for line in code.split("\n"))
    return ReviewComment(
        id=1, author="alice", body=body, at=NOW, path=path, **{"hunk": hunk} | place
    )


def read(path, code, body, **place):
    return derive(comment_on(path, code, body, **place))
