import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from mcpguard.check.project import Live
from mcpguard.errors import UsageError
from mcpguard.spec.source import Spec

README = {"README.md": "An MCP server."}


def statuses(report):
    return {row["item"]: row["status"] for row in report.sections["seps"]}


def outcome(report, rule):
    return next(check.outcome for check in report.checks if check.rule == f"project.{rule}")


def test_without_evidence_only_process_is_decided(check, spec_dir):
    rows = statuses(check(README))
    assert sum(item.startswith("SEP-") for item in rows) == (
        spec_dir / "docs/seps/index.mdx"
    ).read_text().count("| [SEP-")
    assert (rows["SEP-932"], rows["SEP-2575"], rows["DPoP"]) == ("not applicable", "unknown", "unknown")
    assert set(rows.values()) == {"not applicable", "unknown"}


@pytest.mark.parametrize(
    ("name", "text", "item", "status"),
    [
        ("README.md", "Implements SEP-973.", "SEP-973", "implemented"),
        ("README.md", "SEP-973 is not implemented.", "SEP-973", "tracked"),
        ("README.md", "SEP-991 does not apply to stdio.", "SEP-991", "not applicable"),
        ("README.md", "- [ ] DPoP", "DPoP", "tracked"),
        ("README.md", "TODO: caching of pages", "Caching", "unknown"),
        ("a.go", 'case "server/discover":', "SEP-2575", "implemented"),
        ("a_test.go", 'case "server/discover":', "SEP-2575", "unknown"),
        ("a.go", 'case "logging/setLevel":', "SEP-2575", "should-track"),
        ("a.js", 'cache.get("ttlMs")', "SEP-2549", "unknown"),
        ("a.js", "new McpServer(i, {capabilities: {logging: {}}})", "SEP-2577", "should-track"),
        ("mcpguard.toml", '[seps]\n2575 = "Not_Applicable"', "SEP-2575", "not applicable"),
        ("mcpguard.toml", '\ufeff[seps]\r\ndpop = {status = "tracked", reason = "soon"}', "DPoP", "tracked"),
        ("mcpguard.toml", '[seps]\nSEP-9999 = "tracked"', "SEP-9999", "tracked"),
    ],
)
def test_status(name, text, item, status, check, spec_dir):
    assert statuses(check(README | {name: text}))[item] == status


def test_the_running_server_is_evidence(check, spec_dir):
    assert statuses(check(README, live=Live("2025-11-25")))["SEP-2575"] == "should-track"
    assert statuses(check(README, live=Live("2026-07-28")))["SEP-2575"] == "implemented"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[seps", "cannot read"),
        ("seps = 1", "cannot read"),
        ('[seps]\n973 = "done"', "must be one of"),
        ('[seps]\nTelepathy = "tracked"', "neither a SEP nor"),
    ],
)
def test_bad_settings(text, cause, check, spec_dir):
    with pytest.raises(UsageError, match=cause):
        check(README | {"mcpguard.toml": text})


def test_the_schema_alone_has_no_index(check, spec_dir):
    report = check(README, spec=Spec(spec_dir, "package", schema_only=True))
    assert (statuses(report), outcome(report, "seps")) == ({}, "skipped")


@pytest.fixture
def github(monkeypatch):
    """A stand-in on loopback, with 101 open proposals unless ``answer`` is set."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            query = parse_qs(urlsplit(self.path).query)
            server.asked.append((query, self.headers["Authorization"]))
            numbers = range(9000, 9100) if query["page"] == ["1"] else [9100]
            page = json.dumps([{"number": n, "title": f"SEP-{n}: Idea \x1b"} for n in numbers])
            status, headers, body = server.answer or (200, {}, page)
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.answer = [], None
        monkeypatch.setenv("MCPGUARD_GITHUB_API", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("MCPGUARD_GITHUB_TOKEN", "made-up")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_open_proposals_only_on_request(check, github):
    assert outcome(check({"README.md": "See SEP-9100."}), "proposals") == "skipped"
    assert github.asked == []
    report = check({}, proposals=True)
    rows = [row for row in report.sections["seps"] if row["stage"] == "Open"]
    assert (len(rows), rows[-1]["title"], rows[-1]["status"]) == (101, "Idea \\x1b", "tracked")
    assert [(query["state"], token) for query, token in github.asked] == [(["open"], "Bearer made-up")] * 2


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((403, {"X-RateLimit-Remaining": "0"}, "{}"), "rate limit"),
        ((302, {"Location": "/elsewhere"}, ""), "status 302"),
        ((200, {}, "<html>"), "JSON"),
    ],
)
def test_a_failure_of_github_costs_only_the_proposals(answer, cause, check, github):
    github.answer = answer
    report = check({"a.go": 'const ProtocolVersion = "2025-11-25"'}, proposals=True)
    assert (outcome(report, "proposals"), len(github.asked)) == ("inconclusive", 1)
    assert cause in report.errors[0]
    assert report.sections["claims"]
