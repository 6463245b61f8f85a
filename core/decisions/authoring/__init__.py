"""A repository's set-up, and a new record. Importing a module declares its command."""

from core.decisions.authoring import init, new

__all__ = ["init", "new"]
