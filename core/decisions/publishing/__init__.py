"""Bringing the default branch up to date with the ledger."""

from core.decisions.publishing.publication import PART, edited_in_checkout, published, publishes

__all__ = ["PART", "edited_in_checkout", "published", "publishes"]
