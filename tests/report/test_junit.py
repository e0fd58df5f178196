from xml.etree.ElementTree import fromstring

from mcpguard.report.compare import against_baseline
from mcpguard.report.formats import render
from tests.support.reports import HOSTILE, filled_with, report_of, sample


def parsed(report):
    return fromstring(render(report, "junit").encode())


def results(root):
    return {
        case.get("name"): next((child.tag for child in case if child.tag != "system-out"), "passed")
        for case in root.iter("testcase")
    }


def test_the_four_outcomes_stay_distinct():
    root = parsed(report_of({"a/1": "gap", "b": "conforms", "c": "inconclusive", "d": "skipped"}))
    assert results(root) == {
        "the run completed": "error",
        "a/1": "failure",
        "b": "passed",
        "c": "error",
        "d": "skipped",
    }
    assert [root.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["5", "1", "2", "1"]


def test_a_finding_is_explained_once():
    first, second, _ = (failure.text for failure in parsed(sample()).iter("failure"))
    assert "sdk/types.py:1461" in first
    assert second == "Finding model-preferences-bounds: see the case cost"


def test_only_gaps_beyond_the_baseline_fail():
    report = against_baseline(report_of({"a/1": "gap", "a/2": "gap"}), report_of({"a/1": "gap"}))
    assert results(parsed(report)) == {"the run completed": "passed", "a/1": "skipped", "a/2": "failure"}


def test_hostile_text_stays_text():
    root = parsed(filled_with(HOSTILE))
    assert [element.tag for element in root.iter()] == [e.tag for e in parsed(filled_with("x")).iter()]
    assert "<script>window.ran=1</script>" in next(root.iter("failure")).get("message")
