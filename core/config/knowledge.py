"""The `[knowledge]` table."""

from core.config.section import Section


class Knowledge(Section, frozen=True):
    pass
