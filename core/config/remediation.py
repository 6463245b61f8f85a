"""The `[remediation]` table."""

from core.config.section import Section


class Remediation(Section, frozen=True):
    pass
