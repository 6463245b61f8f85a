"""Dates, as people spell them."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from core.decisions.reading.document import pattern
from core.decisions.reading.words import month_named

_MONTH = r"[^\W\d_]{3,10}+"
_NTH = r"(?:st|nd|rd|th|er|º)?"
_BETWEEN = r"(?:--?|[/._‐‑–]|\. | ?[年년月월] ?)"
DATE = (
    r"(?<!\d)(?:"
    rf"(?P<y1>(?:19|20)\d\d){_BETWEEN}(?P<m1>\d\d?){_BETWEEN}(?P<d1>\d\d?)"
    r"|(?P<y2>20\d\d)(?P<m2>[01]\d)(?P<d2>[0-3]\d)"
    r"|(?P<first>\d\d?)(?P<by>[-/]|\. ?)(?P<second>\d\d?)(?P=by)(?P<y3>(?:19|20)?\d\d)"
    rf"|(?P<d4>\d\d?){_NTH}[-./ ]{{0,2}}(?:of |de )?(?P<m4>{_MONTH})"
    rf"[-.,/ ]{{0,3}}(?:del? )?(?P<y4>\d{{4}}|(?<=-)\d\d)"
    rf"|\b(?P<m5>{_MONTH})[-./ ]{{1,2}}(?P<d5>\d\d?){_NTH}[-,/ ]{{1,2}}(?P<y5>\d{{4}})"
    rf"|(?P<y6>\d{{4}})[-/ ](?P<m6>{_MONTH})[-/ ](?P<d6>\d\d?)"
    r")(?!\d)"
)
Readings = tuple[
    date, ...
]  # none if there is no such day; if ambiguous, day first then month first


def dates_in(text: str) -> Iterator[tuple[str, Readings]]:
    """Each date as it is written, with what it can mean."""
    for found in pattern(DATE).finditer(text):
        parts = {name.rstrip("123456"): part for name, part in found.groupdict().items() if part}
        year = int(parts["y"]) + (2000 if len(parts["y"]) == 2 else 0)
        if "by" in parts:
            first, second = int(parts["first"]), int(parts["second"])
            orders = [(year, second, first), (year, first, second)]
            if len(parts["y"]) == 2 and "." not in parts["by"] and first > 12:
                orders.append((2000 + first, second, year - 2000))
            readings = _real(orders)
            # Where dates are written with dots, the day comes first.
            yield found[0], readings[:1] if "." in parts["by"] else readings
        elif month := int(parts["m"]) if parts["m"].isdecimal() else month_named(parts["m"]):
            yield found[0], _real([(year, month, int(parts["d"]))])
        elif parts["m"].isdecimal():
            yield found[0], ()


def _real(candidates: list[tuple[int, int, int]]) -> Readings:
    days = []
    for candidate in dict.fromkeys(candidates):
        with suppress(ValueError):
            days.append(date(*candidate))
    return tuple(days)
