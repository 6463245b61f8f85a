"""One JSON object a line, naming the delivery and the job that it is about."""

import json
import logging
import re
from datetime import UTC, datetime

from tasks.adapters.queue import DELIVERY, JOB

# Nothing logs these on purpose, but a library's error may quote one.
_SECRET = re.compile(r"\b(?:gh[opsur]_|github_pat_|eyJ)[\w.-]{16,}|(?<=://)[^/\s@]+(?=@)")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        job = JOB.get()
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(),
            "level": record.levelname.lower(),
            "message": _SECRET.sub("[hidden]", super().format(record)),
            "delivery": DELIVERY.get(),
            "repository": job and job.repository,
            "job": job and f"{job.kind} {job.subject}".strip(),
        }
        return json.dumps({name: value for name, value in fields.items() if value})


def log_as_json() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("acis").setLevel(logging.INFO)
