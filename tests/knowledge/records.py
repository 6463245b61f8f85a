"""A small shop's decisions."""


def record(number, title, status, context, decision, more=""):
    text = f"# {number}. {title}\n\n## Status\n\n{status}\n\n## Context\n\n{context}\n\n"
    text += f"## Decision\n\n{decision}\n\n## Consequences\n\nSomeone has to run it.\n{more}"
    return {f"docs/adr/{number:04}-{title.lower().replace(' ', '-')}.md": text}


CRITERIA = "\n## Success Criteria\n\n- Under 200 ms.\n"
POSTGRES = record(
    1,
    "Store orders in Postgres",
    "Accepted",
    "Orders need transactions, and reports join them with customers.",
    "Orders live in Postgres, and only `shop/orders/` talks to it.",
)
GRAPHQL = record(
    2,
    "Replace the REST API with GraphQL",
    "Rejected",
    "Mobile clients make several requests for each screen and fetch fields that they never show.",
    "Put a GraphQL gateway with one schema in front of the services, and retire the endpoints.",
)
QUEUE = record(
    3,
    "Send email from a queue",
    "Accepted",
    "Checkout waits for the mail server, and fails when that is down.",
    "A worker sends receipts from a queue and retries them.",
)
LOGGING = record(
    4,
    "Log as JSON",
    "Accepted",
    "Nobody can search the logs of our services.",
    "Each service writes one JSON object a line, with the request's ID.",
)
SHOP = POSTGRES | GRAPHQL | QUEUE | LOGGING | {"shop/orders/db.py": "x = 1\n", "app.py": "\n"}
GRAPHQL_AGAIN = record(
    5,
    "Adopt a GraphQL layer for the apps",
    "Proposed",
    "Our mobile app over-fetches: drawing a screen takes many REST requests.",
    "We introduce a single GraphQL schema, served by a gateway, and phase out the old endpoints.",
)
LINKED = record(
    5,
    "Archive old orders",
    "Proposed\n\nParent: ADR-1\n\nAmends [ADR-3](0003-send-email-from-a-queue.md)",
    "The table grows by 2 GB a month. See [the logs](0004-log-as-json.md).",
    "Orders move to cold storage after a year.",
)
FOLLOWER = record(6, "Restore on demand", "Proposed\n\nRelated: ADR-5", "Audits.", "A button.")
