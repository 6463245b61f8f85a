import pytest

from core.rules.metric import Metric, compare, from_command, script
from tasks.adapters import sandbox


@pytest.mark.parametrize(
    ("comparison", "expected", "tolerance", "passing", "failing"),
    [
        ("eq", 0, 0, "  0\n", "1"),
        ("eq", 0.3, 0.1, "0.4", "0.41"),
        ("eq", "ok", 0, "ok\n", "not ok"),
        ("eq", "3.1", 0, "3.1", "3.10"),
        ("lte", 5, 0, "5", "6"),
        ("lte", 5, 1, "6", "6.1"),
        ("gte", 80, 2, "78%", "77.9"),
        ("lt", 10, 0, "9.9", "10"),
        ("gt", 0, 0, "1", "0"),
        ("contains", "PASS", 0, "All tests PASS", "FAIL"),
        ("not_contains", "ERROR", 0, "Success", "an ERROR"),
    ],
)
def test_comparisons(comparison, expected, tolerance, passing, failing):
    metric = Metric(
        "m", command="x", expected_value=expected, comparison=comparison, tolerance=tolerance
    )
    readings = [compare(metric, output) for output in (passing, failing)]
    assert [(one.passed, one.error) for one in readings] == [(True, None), (False, None)]


@pytest.mark.parametrize("output", ["", "nan", "inf", "1\n2", "1,5", "3 files"])
def test_output_that_cannot_be_compared_is_an_error(output):
    reading = compare(Metric("m", command="x", expected_value=0), output)
    assert not reading.passed
    assert "not a number" in reading.error


@pytest.mark.parametrize(
    ("command", "value"),
    [
        ("grep -r old . | wc -l", "1"),
        ("grep -r new . | wc -l  # finding nothing is no failure", "0"),
        ("grep -c new a.txt", "0"),
        ("ls *.txt | xargs grep -n new | wc -l", "0"),
        ("ls *.txt | xargs grep -E 'new(' | wc -l", None),
        ("ls *.txt | xargs grep -E 'new(' 2>/dev/null | wc -l", None),
        ("echo gone.txt | xargs grep -s old | wc -l", None),
        ("ls *.txt | xargs grep -l old | xargs false | wc -l", None),
        ("yes 7 | head -1", "7"),
        ("grep -r old missing/ | wc -l", None),
        ("cat missing | wc -l", None),
        ("no-such-program | wc -l", None),
        ("echo 0; exit 1", None),
        ("echo 0; false", None),
        ("false | wc -l", None),
        ("no-such-program; echo 0", None),
        ("echo $(grep -r old missing/ | wc -l)", None),
        ("grep -c old missing || echo 0", None),
        ("grep new -c a.txt", "0"),
        ("grep --include='*.txt' -c new a.txt", "0"),
        ("(exit 3) | grep -c new", None),
        ("set -e; LC_ALL=C grep -c new a.txt 2>&1", "0"),
        ("grep new a.txt | grep -c newer", "0"),
        ("echo 'warning: slow' >&2; echo 0", "0"),
    ],
)
def test_a_failure_anywhere_in_a_pipeline_is_not_zero(tmp_path, command, value):
    (tmp_path / "a.txt").write_text("old\n")
    metric = Metric("m", command=command, expected_value=0)
    reading = from_command(metric, *sandbox.run(script(metric), tmp_path, local=True))
    assert (reading.value, bool(reading.error)) == (value, value is None)


@pytest.mark.parametrize(
    ("command", "lacking", "outcome"),
    [
        ("! grep -r new .", None, "passes"),
        ("! grep -r new missing", None, "error"),
        ('test -z "$(no-such-program -l .)"', None, "error"),
        ("bash noisy.sh", None, "passes"),
        ("grep new a.txt", "new", "passes"),
        ("cd . && cat a.txt | grep 'new|er'", "new", "passes"),
        ("rm -r build; true", None, "passes"),
        ("! ls legacy.py", None, "passes"),
        ("no-such-program || true", None, "passes"),
        ("false | grep new", "new", "error"),
        ("false > log 2>&1; grep new log", "new", "error"),
        ("(false | grep new)", "new", "error"),
        ("test -f report || exit 1; grep new report", "new", "error"),
        ("grep new missing", "new", "error"),
        ("grep old a.txt; false", "new", "error"),
        ("test -f missing && grep new a.txt", "new", "error"),
        ("echo DeprecationWarning >&2", "Deprecation", "fails"),
    ],
)
def test_nothing_found_is_not_nothing_looked_at(tmp_path, command, lacking, outcome):
    (tmp_path / "a.txt").write_text("old\n")
    (tmp_path / "noisy.sh").write_text("cat optional.cfg; true\n")
    comparison = "not_contains" if lacking else "eq"
    metric = Metric("m", command=command, expected_value=lacking, comparison=comparison)
    reading = from_command(metric, *sandbox.run(script(metric), tmp_path, local=True))
    assert ("error" if reading.error else "passes" if reading.passed else "fails") == outcome
