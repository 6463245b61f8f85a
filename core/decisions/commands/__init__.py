"""What people can ask about a decision. Importing a module declares its commands."""

from core.decisions.commands import action, browse, rate, state

__all__ = ["action", "browse", "rate", "state"]
