"""Findings as SARIF 2.1.0, for code scanning and editors."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from core.plan import Finding

LEVELS = {"failure": "error", "warning": "warning", "notice": "note"}


def sarif(findings: Sequence[Finding]) -> dict[str, Any]:
    rules = [{"id": rule} for rule in dict.fromkeys(finding.rule for finding in findings)]
    tool = {"driver": {"name": "ACIS", "rules": rules}}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": tool, "results": [_result(finding) for finding in findings]}],
    }


def _result(finding: Finding) -> dict[str, Any]:
    # GitHub refuses a result that has no location.
    file = {"uri": quote(finding.path, errors="surrogateescape") or "."}
    place = {"artifactLocation": file, "region": {"startLine": max(finding.line, 1)}}
    return {
        "ruleId": finding.rule,
        "level": LEVELS[finding.level],
        "message": {"text": finding.message},
        "locations": [{"physicalLocation": place}],
    }
