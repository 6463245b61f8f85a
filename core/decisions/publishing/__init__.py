"""Bringing the default branch up to date with the ledger."""
