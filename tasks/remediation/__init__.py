"""The job that takes a run one step further."""

from tasks.remediation import advance

__all__ = ["advance"]
