"""Holds every request and answer to GitHub's published OpenAPI description and GraphQL schema."""

import json
import re
from functools import cache
from pathlib import Path

import graphql
from jsonschema import Draft4Validator
from jsonschema.exceptions import best_match

OCTOKIT = Path(__file__).parents[2] / ".venv" / "node_modules" / "@octokit"
API_VERSION = "2022-11-28"
ERROR = {"$ref": "#/components/schemas/basic-error"}
ANYWHERE = {301, 307, 400, 401, 403, 404, 405, 409, 422, 429}  # few operations list all of theirs


@cache
def description():
    document = json.loads((OCTOKIT / "openapi/generated/api.github.com.json").read_bytes())
    # It asks that an account be a user and an enterprise at once, which its own examples are not.
    account = document["components"]["schemas"]["installation"]["properties"]["account"]
    if "allOf" in account:
        account["anyOf"] = account.pop("allOf")
    # Its list of the events that an App can subscribe to is older than `merge_group`.
    for name in ("completed", "rerequested"):
        event = document["components"]["schemas"][f"webhook-check-suite-{name}"]
        app = event["properties"]["check_suite"]["properties"]["app"]
        app["properties"]["events"]["items"].pop("enum", None)
    return document


@cache
def github_schema():
    introspection = json.loads((OCTOKIT / "graphql-schema/schema.json").read_bytes())
    return graphql.build_client_schema(introspection.get("data", introspection), assume_valid=True)


def follow(node):
    if "$ref" not in node:
        return node
    _, _, section, name = node["$ref"].split("/")
    return description()["components"][section][name]


@cache
def _named_schema(reference):
    return json_schema(follow({"$ref": reference}))


def json_schema(node):
    """OpenAPI 3.0's dialect as plain JSON Schema, with references inlined."""
    if "$ref" in node:
        return _named_schema(node["$ref"])
    schema = {key: node[key] for key in node.keys() & Draft4Validator.VALIDATORS.keys()}
    schema.pop("format", None)
    for key in schema.keys() & {"items", "additionalProperties", "not"}:
        if isinstance(schema[key], dict):
            schema[key] = json_schema(schema[key])
    for key in schema.keys() & {"allOf", "anyOf", "oneOf"}:
        schema[key] = [json_schema(option) for option in schema[key]]
    if "properties" in schema:
        schema["properties"] = {k: json_schema(v) for k, v in schema["properties"].items()}
    if "oneOf" in schema:  # GitHub's alternatives overlap
        schema["allOf"] = [*schema.get("allOf", []), {"anyOf": schema.pop("oneOf")}]
    return {"anyOf": [schema, {"type": "null"}]} if node.get("nullable") else schema


def _body_schema(holder):
    return follow(holder).get("content", {}).get("application/json", {}).get("schema")


@cache
def _validator(method, route, part):
    """For an operation's request, or its answer of some status. None if that is not described."""
    operation = description()["paths"][route][method.lower()]
    if part == "request":
        schema = json_schema(_body_schema(operation.get("requestBody", {})) or {})
        if "properties" in schema:  # GitHub ignores a misspelt field, which hides the mistake
            schema = {"additionalProperties": False} | schema
    elif str(part) in operation["responses"]:
        schema = json_schema(_body_schema(operation["responses"][str(part)]) or {})
    elif part in ANYWHERE or part >= 500:
        schema = json_schema(ERROR)
    else:
        return None
    return Draft4Validator(schema)


def _outline(value):
    """Stands for all values that differ only in IDs, times and long text, which no schema minds."""
    if isinstance(value, dict):
        return tuple((key, _outline(item)) for key, item in value.items())
    if isinstance(value, list):
        return frozenset(map(_outline, value))
    if isinstance(value, str) and len(value) < 25 and not re.search(r"[\d/ ]", value):
        return value
    return type(value)


_valid_answers = set()


def _mismatch(validator, value):
    error = best_match(validator.iter_errors(value))
    return error and f"{error.json_path}: {error.message[:300]}"


def _request_problems(exchange):
    operation = description()["paths"][exchange.route][exchange.method.lower()]
    parameters = {it["name"]: it for it in map(follow, operation.get("parameters", []))}
    for name, value in exchange.query.items():
        if parameters.get(name, {}).get("in") != "query":
            yield f"unknown query parameter {name}"
        elif value not in follow(parameters[name]["schema"]).get("enum", [value]):
            yield f"{name} cannot be {value}"
    version = exchange.headers.get("x-github-api-version")
    if version != API_VERSION and (version or exchange.caller == "acis[bot]"):
        yield f"API version {version}, not {API_VERSION}"
    if exchange.request is not None or operation.get("requestBody", {}).get("required"):
        validator = _validator(exchange.method, exchange.route, "request")
        if mismatch := _mismatch(validator, exchange.request):
            yield f"request {mismatch}"


def _answer_problems(exchange):
    key = (exchange.method, exchange.route, exchange.status)
    outline = (key, _outline(exchange.response))
    if outline in _valid_answers:
        return
    if not (validator := _validator(*key)):
        yield f"status {exchange.status} is not described"
    elif mismatch := _mismatch(validator, exchange.response):
        yield f"answer {mismatch}"
    else:
        _valid_answers.add(outline)


@cache
def _query_problems(query):
    try:
        return [error.message for error in graphql.validate(github_schema(), graphql.parse(query))]
    except graphql.GraphQLError as error:
        return [error.message]


def _problems(exchange):
    if exchange.route == "unknown":
        yield "the stand-in has no such endpoint"
    elif exchange.route == "/graphql":
        yield from _query_problems(exchange.request["query"])
        errors = exchange.response.get("errors", []) if exchange.status == 200 else []
        yield from (error["message"] for error in errors if "type" not in error)
    elif exchange.route not in (None, "git") and not exchange.route.endswith("/settings/apps/new"):
        # People may send nonsense, as long as it is refused.
        if exchange.status < 400 or exchange.caller.endswith("[bot]"):
            yield from _request_problems(exchange)
        yield from _answer_problems(exchange)


def violations(exchange):
    return [f"{exchange.method} {exchange.path}: {problem}" for problem in _problems(exchange)]


@cache
def _event_validator(name):
    body = description()["x-webhooks"][name.replace("_", "-")]["post"]["requestBody"]
    return Draft4Validator(json_schema(_body_schema(body)))


def payload_violations(delivery):
    action = "sample.collected" if delivery.event == "repository_dispatch" else None
    name = "-".join(filter(None, [delivery.event, action or delivery.payload.get("action")]))
    outline = (name, _outline(delivery.payload))
    if outline not in _valid_answers:
        if mismatch := _mismatch(_event_validator(name), delivery.payload):
            return [f"{name}: {mismatch}"]
        _valid_answers.add(outline)
    return []
