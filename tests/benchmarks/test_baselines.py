import pytest

from benchmarks.baselines.mapping import Label, failures, load_labels
from benchmarks.baselines.result import Result
from mcpguard.model import Check
from mcpguard.spec import ledger

CHECKS = [
    Check(id="1", rule="a", role="server", outcome="gap", finding="general"),
    Check(id="2", rule="a", role="server", outcome="gap", finding="general"),
    Check(id="3", rule="b", role="client", outcome="gap", finding="of-the-client"),
    Check(id="4", rule="b", role="server", outcome="conforms"),
]
LABELS = {"server/a": Label("a"), "server/b": Label("b", "A note."), "client/b": Label("b")}


@pytest.mark.parametrize("status", ["failed", "warned"])
def test_a_failure_exposes_the_findings_of_its_rule_and_role(status):
    found = failures([Result("server/a", status), Result("client/b", status)], LABELS, CHECKS)
    assert [one.findings for one in found] == [("general",), ("of-the-client",)]


def test_a_pass_exposes_nothing():
    assert failures([Result("server/a", "passed")], LABELS, CHECKS) == []


def test_a_failure_with_no_label_or_no_gap_is_a_miss():
    found = failures([Result("server/new", "failed"), Result("server/b", "warned")], LABELS, CHECKS)
    assert [(one.result.id, one.findings, one.why_missed) for one in found] == [
        ("server/new", (), "The check has no label."),
        ("server/b", (), "The audit shows no gap in `b`. A note."),
    ]


def test_each_label_names_a_role_and_a_rule_of_the_ledger():
    labels = load_labels()
    assert {check.partition("/")[0] for check in labels} == {"server", "client"}
    assert {label.rule for label in labels.values()} <= {rule.id for rule in ledger.rules()}
