"""A scripted model: an OpenAI-compatible server on loopback that says what a test tells it to."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@dataclass
class Call:
    """One request to the model."""

    body: dict
    headers: dict

    @property
    def kind(self):
        """The name of the answer's type. With tools, the answer is the last of them."""
        if "response_format" in self.body:
            return self.body["response_format"]["json_schema"]["name"]
        return self.tools[-1]

    @property
    def tools(self):
        return [tool["function"]["name"] for tool in self.body.get("tools", [])]

    @property
    def model(self):
        return self.body["model"]

    @property
    def text(self):
        return "\n".join(str(message.get("content") or "") for message in self.body["messages"])

    @property
    def results(self):
        """What the tools have returned so far."""
        return [each["content"] for each in self.body["messages"] if each["role"] == "tool"]


@dataclass
class Slow:
    seconds: float
    reply: object


@dataclass
class Fail:
    """The client itself tries again after a 408, 409, 429 or 5xx."""

    status: int = 400
    message: str = "scripted failure"


class Use:
    """Calls a tool. A list of these calls several in one turn."""

    def __init__(self, tool, /, **arguments):
        self.tool, self.arguments = tool, arguments


class ModelServer:
    """`env` points the command line or the bot at it, and `calls` is what it was asked."""

    def __init__(self, cache, name):
        self.calls = []
        self.stopping = threading.Event()
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["content-length"])))
                call = Call(body, {key.lower(): value for key, value in self.headers.items()})
                outer.calls.append(call)
                status, answer = outer.respond(call)
                with suppress(ConnectionError):
                    self.send_response(status)
                    self.send_header("content-type", "application/json")
                    self.send_header("retry-after-ms", "1")
                    self.end_headers()
                    self.wfile.write(json.dumps(answer).encode())

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 64

        self.server = Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"
        self.env = {"ACIS_MODEL": name, "ACIS_MODEL_URL": self.url, "XDG_CACHE_HOME": str(cache)}

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self.server.shutdown()
        self.server.server_close()

    def asked(self, kind):
        return [call for call in self.calls if call.kind == kind]


class ScriptedModel(ModelServer):
    """Each reply counts as 100 prompt and 20 output tokens. An unscripted question fails."""

    def __init__(self, cache):
        super().__init__(cache, "scripted")
        self.env |= {"ACIS_SECOND_MODEL": "scripted-second", "ACIS_SECOND_MODEL_URL": self.url}
        self.scripts = []
        self.lock = threading.Lock()

    def on(self, kind, *replies, when=""):
        """Answers questions of this type whose text holds `when`. The newest script wins.

        The replies are given in turn, and the last one repeats. Each is a dict (the answer), a
        string (sent as it is), Use, Slow, Fail, or a function from the Call to one of those.
        """
        self.scripts.insert(0, (kind, when, list(replies)))

    def reset(self):
        self.scripts.clear()
        self.calls.clear()

    def respond(self, call):
        with self.lock:
            fitting = (
                r for kind, when, r in self.scripts if kind == call.kind and when in call.text
            )
            replies = next(fitting, [Fail(400, f"no script for {call.kind}")])
            reply = replies.pop(0) if len(replies) > 1 else replies[0]
        reply = reply(call) if callable(reply) else reply
        if isinstance(reply, Slow):
            self.stopping.wait(reply.seconds)
            reply = reply.reply
        if isinstance(reply, Fail):
            return reply.status, {"error": {"message": reply.message}}
        if isinstance(reply, dict):
            reply = Use(call.kind, **reply) if call.tools else json.dumps(reply)
        message = {"content": reply} if isinstance(reply, str) else self._tool_calls(reply)
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant"} | message}
        return 200, {
            "id": "scripted",
            "object": "chat.completion",
            "created": 1,
            "model": call.model,
            "choices": [choice],
            "usage": {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120},
        }

    def _tool_calls(self, uses):
        calls = [
            {
                "id": f"call-{len(self.calls)}-{number}",
                "type": "function",
                "function": {"name": use.tool, "arguments": json.dumps(use.arguments)},
            }
            for number, use in enumerate(uses if isinstance(uses, list) else [uses])
        ]
        return {"content": None, "tool_calls": calls}


@pytest.fixture
def model(tmp_path):
    with ScriptedModel(tmp_path / "cache") as scripted:
        yield scripted
