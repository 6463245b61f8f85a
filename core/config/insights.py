"""The `[insights]` table."""

from core.config.section import Section


class Insights(Section, frozen=True):
    pass
