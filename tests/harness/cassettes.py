"""A real model's answers, kept in vcrpy cassettes and served on loopback.

The bot is another process, which vcrpy cannot patch, so this server stands between the two.
To record, name an OpenAI-compatible server and say what it runs:

    RECORD_URL=http://127.0.0.1:8080/v1 RECORD_MODEL="NAME on SERVER" pytest --timeout=0 TEST
"""

import json
import os
import re
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
from vcr.cassette import Cassette
from vcr.persisters.filesystem import FilesystemPersister
from vcr.request import Request
from vcr.serializers import yamlserializer

from tests.harness.models import Call, ModelServer

FOLDER = Path(__file__).parents[2] / "cassettes"
LEAST_LIKENESS = 0.5
KEPT = ("id", "object", "created", "choices", "usage")


class RecordedModel(ModelServer):
    """Replays the answer to the most similar question of the same type, so prompts can be reworded.

    Recording asks only what has changed, and drops what is no longer asked.
    """

    def __init__(self, path, cache, upstream=None, against=None):
        super().__init__(cache, "recorded")
        self.path, self.upstream, self.against = path, upstream, against
        self.tape = list(Cassette.load(path=str(path)).data)
        self.played, self.missed = [], []
        self.lock = threading.Lock()
        self.env |= {"ACIS_MODEL_CONCURRENCY": "1", "ACIS_MODEL_SECONDS": "3600"}

    def respond(self, call):
        with self.lock:
            index = self._recorded(call) if self.upstream else self._closest(call)
            if index is None:
                self.missed.append(call.kind)
                return 400, {"error": {"message": f"{self.path.name} has no such {call.kind}"}}
            self.played.append(index)
            response = self.tape[index][1]
            return response["status"]["code"], json.loads(response["body"]["string"])

    def finish(self):
        if self.upstream:
            self._save([self.tape[index] for index in dict.fromkeys(self.played)])
        assert not self.missed, f"Record {self.path.name} again: it has no answer to {self.missed}"

    def _closest(self, call):
        fitting = [
            (likeness, -self.played.count(index), -index)
            for index, (request, _) in enumerate(self.tape)
            if (other := Call(json.loads(request.body), {})).kind == call.kind
            and (likeness := _likeness(call, other)) >= LEAST_LIKENESS
        ]
        return -max(fitting)[2] if fitting else None

    def _recorded(self, call):
        body = _without_paths(json.dumps(call.body))
        for index, (request, _) in enumerate(self.tape):
            if request.body.decode() == body and index not in self.played:
                return index
        url = f"{self.upstream}/chat/completions"
        asked = call.body | {"temperature": 0}
        real = httpx.post(url, json=asked, timeout=3600, trust_env=False)
        answer = real.json()
        if real.is_success:
            answer = {key: answer[key] for key in KEPT} | {"model": call.model}
        headers = {"recorded-against": self.against}
        response = {
            "status": {"code": real.status_code, "message": real.reason_phrase},
            "headers": {},
            "body": {"string": _without_paths(json.dumps(answer))},
        }
        self.tape.append(
            (Request("POST", "http://model/v1/chat/completions", body, headers), response)
        )
        self._save(self.tape)
        return len(self.tape) - 1

    def _save(self, tape):
        stored = {"requests": [each[0] for each in tape], "responses": [each[1] for each in tape]}
        FilesystemPersister.save_cassette(self.path, stored, yamlserializer)


def _likeness(one, other):
    if len(one.body["messages"]) != len(other.body["messages"]):
        return 0
    ours, theirs = (set(re.findall(r"\w+", call.text)) for call in (one, other))
    return len(ours & theirs) / len(ours | theirs)


def _without_paths(text):
    roots = [FOLDER.parent, tempfile.gettempdir(), Path.home()]
    pattern = "|".join(re.escape(str(root)) for root in roots)
    return re.sub(rf"(?<![\w.])({pattern})(/[\w./-]*|\b)", "PATH", text)


@pytest.fixture
def cassette(tmp_path):
    """`cassette("name")` serves `cassettes/name.yaml`. It has `env`, `calls` and `asked`."""
    upstream = os.environ.get("RECORD_URL")
    against = upstream and os.environ["RECORD_MODEL"]
    with ExitStack() as stack:

        def serve(name):
            server = RecordedModel(FOLDER / f"{name}.yaml", tmp_path / "cache", upstream, against)
            stack.callback(server.finish)
            return stack.enter_context(server)

        yield serve
