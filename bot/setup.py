"""`acis setup`: registers the App through GitHub's manifest flow, and keeps what comes back."""

import json
import os
import secrets
from html import escape
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, quote, urlsplit

import click

from bot.manifest import manifest
from bot.settings import ENV_FILE
from core.errors import Refusal, Unavailable
from tasks.adapters.github.client import Client

FORM = """<!doctype html><meta charset="utf-8"><title>Register ACIS</title>
<form method="post" action="{action}"><input type="hidden" name="manifest" value="{manifest}">
<p>GitHub will show you what this App may do before it creates it.</p>
<button autofocus>Continue to GitHub</button></form>"""
DONE = """<!doctype html><meta charset="utf-8"><title>ACIS is registered</title>
<p>The App is registered. Go back to your terminal for the next step.</p>"""


def register(url: str, org: str | None, name: str | None, github: str, port: int) -> None:
    if not url.startswith(("https://", "http://")):
        raise click.UsageError("--url must be the public address of this bot, as https://HOST.")
    try:
        # Made first, so that the key, which GitHub gives only once, has somewhere to go.
        descriptor = os.open(ENV_FILE, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except OSError as error:
        raise click.UsageError(
            f"Cannot create {ENV_FILE}: {error.strerror}. Run this in a folder that has none."
        ) from None
    wanted = manifest() | {"url": url, "hook_attributes": {"url": f"{url}/webhook"}}
    wanted["name"] = name or f"ACIS {org or secrets.token_hex(3)}"[:34]
    owner = f"/organizations/{quote(org, safe='')}" if org else ""
    api_url = _api_url(github)
    try:
        code = _code_from_browser(f"{github}{owner}/settings/apps/new", wanted, port)
        app = Client(api_url).call("POST", f"/app-manifests/{quote(code, safe='')}/conversions")
    except BaseException as error:
        ENV_FILE.unlink()
        if isinstance(error, Refusal | Unavailable | OSError):
            raise click.ClickException(f"{error} Run `acis setup` again.") from None
        raise
    values = {"APP_ID": str(app["id"]), "PRIVATE_KEY": app["pem"], "API_URL": api_url}
    values |= {"WEBHOOK_SECRET": app["webhook_secret"], "GIT_URL": github}
    with os.fdopen(descriptor, "w") as file:
        file.writelines(f"ACIS_{key}={json.dumps(value)}\n" for key, value in values.items())
    click.echo(f"Registered {app['name']}. Its keys are in {ENV_FILE}, which only you can read.")
    click.echo("1. Start it: `acis serve`, or `docker compose up`.")
    click.echo(f"2. Install it on your repositories: {app['html_url']}/installations/new")


def _api_url(github: str) -> str:
    scheme, host = urlsplit(github)[:2]
    hosted = host == "github.com" or host.endswith(".ghe.com")
    return f"{scheme}://api.{host}" if hosted else f"{github}/api/v3"


def _code_from_browser(action: str, wanted: dict[str, object], port: int) -> str:
    state = secrets.token_urlsafe(24)
    codes: list[str] = []

    class Pages(BaseHTTPRequestHandler):
        timeout = 2  # browsers open connections that they never use

        def do_GET(self) -> None:
            asked = dict(parse_qsl(urlsplit(self.path).query))
            if not secrets.compare_digest(asked.get("state", "").encode(), state.encode()):
                self.send_error(403, "Open the address that `acis setup` printed")
                return
            codes.extend(filter(None, [asked.get("code")]))
            fields = json.dumps(wanted | {"redirect_url": here})
            form = FORM.format(action=escape(f"{action}?state={state}"), manifest=escape(fields))
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write((DONE if codes else form).encode())

        def log_message(self, format: str, *args: object) -> None:
            """The request line holds the code, which can be exchanged for the App's key."""

    with HTTPServer(("127.0.0.1", port), Pages) as server:
        here = f"http://127.0.0.1:{server.server_port}/"
        click.echo(f"Open {here}?state={state} in your browser.")
        while not codes:
            server.handle_request()
    return codes[0]
