"""A thousand records, in processor time, which a busy machine does not stretch. `-s` shows it."""

import os

from tests.insights.team import SOUND, record


def test_index_patterns_and_both_dashboards_take_under_five_seconds(checkout):
    body = SOUND + "\n## Notes\n\n" + "- Some `code`, and [a link](0001-decision.md).\n" * 40
    files = (record(number, status="Accepted", body=body) for number in range(1, 1001))
    checkout.commit({path: text for file in files for path, text in file.items()})

    def seconds(command):
        before = os.times()
        assert checkout.acis(command).returncode == 0
        return sum(os.times()[2:4]) - sum(before[2:4])

    tending, building = seconds("tend"), seconds("dashboard")
    print(f"tend {tending:.2f} s, dashboard {building:.2f} s")
    assert tending + building < 5
    assert "| 1000 | 0 |" in checkout.read("intelligence/decision-quality.md")
    assert "Decision 1000" in checkout.read("acis-dashboard/index.html")
