"""`show` reads few records and `list` reads them all, and the two must agree."""

from tests.records.layouts import front, header


def test_show_sees_a_supersession_that_is_not_yet_indexed(checkout):
    newer = header("Status: Proposed\nSupersedes: ADR-1")
    checkout.commit({"adr/0001-old.md": header("Status: Accepted"), "adr/0002-new.md": newer})
    checkout.acis("index")
    checkout.write({"adr/0002-new.md": newer.replace("Proposed", "Accepted")})
    assert checkout.json("show", "1")["state"] == checkout.json("list")[0]["state"] == "Superseded"


def test_show_settles_a_date_by_the_other_records(checkout):
    days = ["13/01/2024", "20/01/2024", "30/01/2024", "03/04/2024"]
    checkout.write({f"adr/{n}-x.md": header(f"Date: {day}") for n, day in enumerate(days, 11)})
    assert checkout.json("show", "14")["date"] == "2024-04-03"


def test_show_refuses_an_id_that_front_matter_claims_too(checkout):
    checkout.write({"adr/0007-a.md": header(""), "adr/0008-b.md": front("id: ADR-7")})
    refused = checkout.acis("show", "7")
    assert refused.returncode == 1
    assert "`adr/0007-a.md` or `adr/0008-b.md`" in refused.stdout


def test_a_superseded_notice_above_the_title(checkout):
    notice = "> **Superseded by [ADR-0002](0002-batch.md).** The queue is gone.\n\n"
    checkout.commit(
        {
            "docs/adr/0001-queue.md": f"{notice}# ADR-0001: Queue\n\n- Status: accepted",
            "docs/adr/0002-batch.md": "# ADR-0002: Batch\n\n- Status: accepted",
        }
    )
    assert checkout.json("list")[0]["state"] == "Superseded"


def test_fields_in_a_mkdocs_admonition(checkout):
    head = "# Queue the mail\n\n!!! info\n\n    **Status**: Accepted\n\n    **Updated**: 2025-11-14"
    rest = "\n\n## Summary\n\nMail is slow.\n\n## Recommendation\n\nQueue it.\n"
    checkout.commit({"doc/decisions/queue-the-mail.md": head + rest})
    assert [it["state"] for it in checkout.json("list")] == ["Approved"]
