"""The small shop that the demo plays in."""

FILES = {
    "README.md": "# Shop\n\nTakes orders and payments.\n",
    "docs/adr/0001-keep-orders-in-postgres.md": """\
# 1. Keep orders in Postgres

Date: 2026-03-02

## Status

Accepted

## Context

An order and its payment must change together or not at all.

## Decision

Orders live in Postgres, and each change to one is a transaction.

## Consequences

We run one more service, and can report with plain SQL.
""",
    "shop/__init__.py": "",
    "shop/coupons.py": """\
import random
import string


def coupon_code():
    return "".join(random.choice(string.ascii_uppercase) for _ in range(10))
""",
    "shop/sessions.py": """\
import random

ALPHABET = "0123456789abcdef"


def session_token():
    return "".join(random.choice(ALPHABET) for _ in range(32))


def reset_digit():
    return random.choice("0123456789")
""",
    "shop/payments.py": """\
def charge(order, gateway):
    print("charging", order.id)
    return gateway.charge(order.total)


def refund(order, gateway):
    print("refunding", order.id)
    return gateway.refund(order.total)
""",
}

INVITES = {
    "shop/invites.py": """\
import random


def invite_code(words):
    return random.choice(words)
"""
}
REVIEW_COMMENT = (
    "Use `secrets.choice` instead of `random.choice`: these values must be unguessable."
)

GIFT_CARDS = {
    "shop/gift_cards.py": """\
import random


def gift_card_pin():
    return "".join(random.choice("0123456789") for _ in range(6))
"""
}

RECORD_PATH = "docs/adr/0002-send-email-from-a-queue.md"
RECORD = """\
# 2. Send email from a queue

Date: 2026-09-14

## Status

Proposed

## Context

Checkout waits up to 4 seconds for the mail server, and fails when that is down.

## Decision

Requests put email on a queue, and a worker sends it.

## Consequences

Checkout no longer depends on the mail server. A receipt may arrive a minute late.
"""

ORDERS = {
    "shop/orders.py": """\
from datetime import datetime


def place(order):
    order.placed_at = datetime.now()


def ship(order):
    order.shipped_at = datetime.now()
"""
}

UTC_DECISION = {
    "docs/adr/0002-keep-all-times-in-utc.md": """\
---
status: Proposed
date: 2026-10-26
rules:
  - engine: ast-grep
    language: python
    pattern: datetime.now()
    rewrite: datetime.now(UTC)
    imports_required: [from datetime import UTC]
---

# 2. Keep all times in UTC

## Context

When the clocks went back, 14 orders were shipped before they were placed.

## Decision

Every time that we store or compare is in UTC.

## Consequences

Times have to be converted for display.
"""
}

OPENING_HOURS = {
    "shop/hours.py": """\
from datetime import datetime


def is_open():
    return 9 <= datetime.now().hour < 17
"""
}

LOCAL_TIME_DECISION = {
    "docs/adr/0003-let-postgres-stamp-orders.md": """\
---
status: Proposed
date: 2026-12-07
supersedes: 0002
---

# 3. Let Postgres stamp orders

## Context

Opening hours need local time, and only stored times have to be in UTC.

## Decision

Postgres stamps each order in UTC. Other code may use local time.

## Consequences

No time that we store comes from a server's own clock.
"""
}
