"""The schema's constraints, its errata, and the naming of what a message breaks."""

import json
import random

import jsonschema_rs
import pytest

from mcpguard.model import Constraint
from mcpguard.spec import download, errata
from mcpguard.spec.revisions import FULL, LEGACY, MODERN
from mcpguard.spec.schema import Schema
from mcpguard.spec.source import Spec
from mcpguard.spec.validation import MAX_BREACHES, pointer

TEXT = {"type": "text", "text": "ok"}
TOOL = {"name": "a", "inputSchema": {"type": "object"}}
CACHED = {"resultType": "complete", "ttlMs": 0, "cacheScope": "public"}


def result(body, **envelope):
    return {"jsonrpc": "2.0", "id": 1, "result": body, **envelope}


def broken(schema, message, sender="server", answers=None, **options):
    found = schema.problems(message, sender, answers, **options)
    return [(each.constraint.path, each.constraint.keyword, each.pointer) for each in found]


def published_accepts(spec, revision, name, value):
    return jsonschema_rs.is_valid(
        {"$defs": spec.raw_schema(revision)["$defs"], "$ref": f"#/$defs/{name}"}, value
    )


@pytest.mark.parametrize(
    ("path", "keyword"),
    [
        ("ModelPreferences.costPriority", "maximum"),
        ("Icon.theme", "enum"),
        ("Icon.src", "format"),
        ("Icon.sizes[]", "type"),
        ("Tool.name", "required"),
        ("Tool.inputSchema.type", "const"),
        ("Annotations.audience[]", "enum"),
        ("CallToolResult.content[]", "anyOf"),
        ("GetPromptRequestParams.arguments.*", "type"),
        ("CompleteResult.completion.values", "required"),
    ],
)
def test_a_path_starts_at_the_definition_that_states_it(spec, path, keyword):
    assert all(Constraint(path, keyword) in spec.schema(revision).constraints for revision in FULL)


def test_every_stated_property_has_its_constraints(spec):
    for revision in spec.revisions:
        schema = spec.schema(revision)
        for name, body in schema.definitions.items():
            for key, inner in body.get("properties", {}).items():
                stated = inner.keys() & {"const", "enum", "format", "minimum", "maximum", "anyOf"}
                stated |= {"required"} if key in body.get("required", ()) else set()
                assert {
                    Constraint(f"{name}.{key}", keyword) for keyword in stated
                } <= schema.constraints.keys()
        assert not any(each.path.startswith("Tool.icons[].") for each in schema.constraints)


def test_the_specifications_examples_are_valid(spec, spec_dir):
    schema = spec.schema(MODERN)
    examples = sorted(spec_dir.glob(f"schema/{MODERN}/examples/*/*.json"))
    assert len(examples) > 80
    for file in examples:
        node = schema.node(file.parent.name)
        assert schema.validators.breaches(node, json.loads(file.read_text())) == [], file


def test_the_copy_in_the_package_gives_the_same_checks(spec, spec_dir, tmp_path):
    packaged = Spec(download.package(tmp_path / "package"), "package", schema_only=True)
    assert packaged.revisions == list(FULL)
    assert any(packaged.raw_schema(revision) != spec.raw_schema(revision) for revision in FULL)
    for revision in FULL:
        assert packaged.schema(revision).definitions == spec.schema(revision).definitions


@pytest.mark.parametrize(
    ("erratum", "revision", "name", "value"),
    [
        ("number-became-integer", LEGACY, "ElicitResult", {"action": "accept", "content": {"a": 1.5}}),
        ("json-value", MODERN, "JSONObject", {"a": [None]}),
        (
            "error-id",
            LEGACY,
            "JSONRPCErrorResponse",
            {"jsonrpc": "2.0", "id": None, "error": {"code": 1, "message": ""}},
        ),
    ],
)
def test_an_erratum_admits_what_the_published_schema_refuses(
    spec, monkeypatch, erratum, revision, name, value
):
    def accepts():
        schema = Schema(revision, spec.raw_schema(revision))
        return schema.validators.accepts(schema.node(name), value)

    assert not published_accepts(spec, revision, name, value)
    assert accepts()
    monkeypatch.setattr(
        "mcpguard.spec.schema.ERRATA", [each for each in errata.ERRATA if each.name != erratum]
    )
    assert not accepts()


def test_the_older_name_of_the_listen_results_meta(spec):
    text = json.dumps(spec.raw_schema(MODERN))
    older = json.loads(text.replace("SubscriptionsListenResultMetaObject", "SubscriptionsListenResultMeta"))
    older["$defs"].pop("SubscriptionsListenResultResponse", None)
    assert Schema(MODERN, older).definitions == spec.schema(MODERN).definitions


def test_integers_stay_where_the_prose_demands_them(spec):
    error = {"jsonrpc": "2.0", "id": 1, "error": {"code": 1.5, "message": ""}}
    assert broken(spec.schema(LEGACY), error) == [("Error.code", "type", "/error/code")]
    ping = {"jsonrpc": "2.0", "id": 1.5, "method": "ping"}
    assert broken(spec.schema(LEGACY), ping) == [("PingRequest.id", "type", "/id")]
    listed = result({"tools": [], **CACHED, "ttlMs": 1.5})
    assert broken(spec.schema(MODERN), listed, answers="tools/list") == [
        ("ListToolsResult.ttlMs", "type", "/result/ttlMs")
    ]


def test_ordered_leniency_excuses_the_receiver_alone(spec):
    found = spec.schema(MODERN).problems(result({"tools": [], "ttlMs": -1}), "server", "tools/list")
    assert {each.pointer: each.excused for each in found} == {
        "/result/resultType": True,
        "/result/ttlMs": True,
        "/result/cacheScope": False,
    }
    assert errata.ordered_leniency(LEGACY, Constraint("Result.resultType", "required")) is None


@pytest.mark.parametrize(
    ("answers", "body", "expected"),
    [
        ("tools/list", {"tools": [TOOL]}, []),
        (
            "tools/list",
            {"tools": [TOOL, {"inputSchema": {"type": "object"}}]},
            [("Tool.name", "required", "/result/tools/1/name")],
        ),
        (
            "tools/list",
            {"tools": [], "nextCursor": None},
            [("ListToolsResult.nextCursor", "type", "/result/nextCursor")],
        ),
        (
            "tools/call",
            {"content": [{**TEXT, "text": 1}]},
            [("TextContent.text", "type", "/result/content/0/text")],
        ),
        (
            "tools/call",
            {"content": [{"type": "film"}]},
            [("CallToolResult.content[]", "anyOf", "/result/content/0")],
        ),
        (
            "tools/call",
            {"content": [{**TEXT, "annotations": {"priority": 2}}]},
            [("Annotations.priority", "maximum", "/result/content/0/annotations/priority")],
        ),
        ("tools/call", {"tools": []}, [("CallToolResult.content", "required", "/result/content")]),
        ("vendor/method", {"tools": 1}, []),
    ],
)
def test_a_result_is_held_to_its_requests_definition(spec, answers, body, expected):
    assert broken(spec.schema(LEGACY), result(body), answers=answers) == expected


def test_the_kind_of_result_chooses_the_definition(spec):
    modern, legacy = spec.schema(MODERN), spec.schema(LEGACY)
    assert (
        broken(modern, result({"resultType": "input_required", "requestState": "s"}), answers="tools/call")
        == []
    )
    assert broken(modern, result({"resultType": "complete", "requestState": "s"}), answers="tools/call") == [
        ("CallToolResult.content", "required", "/result/content")
    ]
    assert ("Task.taskId", "required", "/result/task/taskId") in broken(
        legacy, result({"task": {}}), answers="tools/call"
    )


def test_a_format_is_checked_on_request(spec):
    image = result({"content": [{"type": "image", "mimeType": "image/png", "data": "no base64"}]})
    assert broken(spec.schema(LEGACY), image, answers="tools/call") == []
    assert broken(spec.schema(LEGACY), image, answers="tools/call", formats=True) == [
        ("ImageContent.data", "format", "/result/content/0/data")
    ]


def test_only_one_revision_has_batches(spec, spec_dir):
    batch = [{"jsonrpc": "2.0", "id": 1, "method": "ping"}, {"jsonrpc": "1.0", "id": 2, "method": "ping"}]
    assert broken(spec.schema("2025-03-26"), batch) == [("JSONRPCRequest.jsonrpc", "const", "/1/jsonrpc")]
    assert broken(spec.schema(LEGACY), batch) == [("JSONRPCMessage", "type", "")]


def test_a_detail_does_not_repeat_free_text(spec):
    (problem,) = spec.schema(LEGACY).problems(result({"content": "sk-secret"}), "server", "tools/call")
    assert problem.detail == "CallToolResult.content must be of type array; found string"


def test_breaches_are_counted_up_to_a_limit(spec):
    assert (
        len(broken(spec.schema(LEGACY), result({"tools": [{}] * 500}), answers="tools/list")) == MAX_BREACHES
    )


def test_a_breach_is_named_exactly_when_the_validator_refuses(spec):
    deep = []
    for _ in range(2000):
        deep = [deep]
    odd = [None, True, -1, 1.5, 10**30, "", "\ud800", [], [None], {}, {"type": []}, deep]
    rng = random.Random(7)
    for revision in spec.revisions:
        schema = spec.schema(revision)
        for _ in range(300):
            annotations = {"priority": 1, "audience": ["user"]}
            block = {**TEXT, "annotations": annotations}
            message = result({"content": [block], "resultType": "complete"})
            holder = rng.choice([message, message["result"], block, annotations])
            holder[rng.choice([*holder, "error", "method"])] = rng.choice(odd)
            valid = schema.validators.accepts(schema.form(message, "server", "tools/call"), message)
            assert valid == (not schema.problems(message, "server", "tools/call"))


def test_a_number_too_large_for_a_float_is_a_number(spec):
    block = json.loads('{"type": "text", "text": "", "annotations": {"priority": 1e999}}')
    found = broken(spec.schema(LEGACY), result({"content": [block]}), answers="tools/call")
    assert [keyword for _, keyword, _ in found] == ["maximum"]


@pytest.mark.parametrize("key", ["", "7", "007", "+7", "a/b~", "\0", "9" * 30])
def test_a_breach_is_found_under_any_key(spec, key):
    message = result({"resultType": "input_required", "inputRequests": {key: None}})
    assert broken(spec.schema(MODERN), message, answers="tools/call") == [
        ("InputRequiredResult.inputRequests.*", "anyOf", pointer(["result", "inputRequests", key]))
    ]
