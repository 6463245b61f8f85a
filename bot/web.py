"""The web process: it verifies a delivery, marks its subject, and answers."""

import asyncio
import hmac
import logging

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import ValidationError

from bot.settings import Settings
from core.plan import Job
from handlers import jobs_for
from tasks.adapters import metrics
from tasks.adapters.queue import Queue

MAX_DELIVERY_BYTES = 25 * 1024 * 1024  # GitHub sends none larger
CANARY_SECONDS = 5
log = logging.getLogger("acis")


class Intake:
    """Deliveries that arrive while one write to the queue is under way share the next."""

    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self._waiting: dict[Job, str] = {}
        self._next_write: asyncio.Task[None] | None = None
        self._turn = asyncio.Lock()

    async def mark(self, jobs: list[Job], delivery: str) -> None:
        self._waiting |= dict.fromkeys(jobs, delivery)
        self._next_write = self._next_write or asyncio.create_task(self._write())
        await asyncio.shield(self._next_write)

    async def _write(self) -> None:
        async with self._turn:
            batch, self._waiting, self._next_write = self._waiting, {}, None
            await asyncio.to_thread(self._queue.accept, batch)


def web_app(settings: Settings, queue: Queue) -> FastAPI:
    app, intake = FastAPI(openapi_url=None), Intake(queue)
    secret = settings.webhook_secret.get_secret_value().encode()

    async def webhook(request: Request) -> PlainTextResponse:
        body = await _body(request)
        if body is None:
            return PlainTextResponse("A delivery is at most 25 MB.", 413, {"Connection": "close"})
        signature = request.headers.get("x-hub-signature-256", "").encode()
        if not hmac.compare_digest(
            signature, b"sha256=" + hmac.digest(secret, body, "sha256").hex().encode()
        ):
            return PlainTextResponse("The signature does not match ACIS_WEBHOOK_SECRET.", 401)
        if not (event := request.headers.get("x-github-event")):
            return PlainTextResponse("The X-GitHub-Event header is missing.", 400)
        try:
            jobs = [job for job in jobs_for(event, body) if settings.allows(job.repository)]
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"])) or "body"
            return PlainTextResponse(f"Not a JSON {event} payload: {where}: {first['msg']}", 400)
        try:
            if jobs:
                await intake.mark(jobs, request.headers.get("x-github-delivery", "")[:100])
        except Exception as error:
            log.warning("The queue cannot be reached: %r", error)
            return PlainTextResponse(
                "The queue cannot be reached. The next catch-up covers this.", 503
            )
        return PlainTextResponse("Queued." if jobs else "Nothing to do.", 202)

    async def counted(request: Request) -> PlainTextResponse:
        response = await webhook(request)
        metrics.DELIVERIES.labels(response.status_code).inc()
        return response

    app.add_route("/webhook", counted, ["POST"])
    metrics.PENDING.set_function(queue.pending)

    @app.get("/metrics")
    def prometheus() -> Response:
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    @app.get("/ready")
    def ready() -> JSONResponse:
        try:
            silent = queue.silent_queues(CANARY_SECONDS)
        except Exception as error:
            return JSONResponse({"ready": False, "queue": type(error).__name__}, 503)
        return JSONResponse({"ready": not silent, "silent": silent}, 503 if silent else 200)

    @app.get("/health")
    async def health() -> dict[str, bool]:
        return {"alive": True}

    @app.get("/status")
    def status() -> dict[str, int]:
        return {"pending": queue.pending()}

    return app


async def _body(request: Request) -> bytes | None:
    if int(request.headers.get("content-length", 0)) > MAX_DELIVERY_BYTES:
        return None
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_DELIVERY_BYTES:
            return None
    return bytes(body)
