"""The models and the index of real releases."""

import json
import shutil

import pytest

from mcpguard.adapters.registry import open_target
from mcpguard.adapters.typescript import node
from mcpguard.errors import UsageError
from mcpguard.wire.process import Command
from tests.support.typescript_sdk import copy_sdk, patch, typescript_sdk

OLD, NEW = "2025-11-25", "2026-07-28"
SCHEMAS = """
import { answer } from "./answer.mjs";
import { modelsOf } from "./shapes.mjs";
const { z } = await import(process.argv[2]);
const Part = z.object({ kind: z.literal("part") }).strict();
const Whole = z.object({
  share: z.number().min(0).lt(1),
  count: z.number().int().optional(),
  names: z.array(z.string().url()).max(3).default([]),
  colour: z.enum(["red", "blue"]).nullable(),
  parts: z.record(z.string(), z.preprocess((value) => value, Part)),
  inner: z.object({ size: z.coerce.number() }).passthrough(),
});
answer(modelsOf({ Whole, Part }));
"""


@pytest.mark.parametrize(
    ("version", "revision", "home"),
    [
        ("1.29.0", OLD, "dist/esm/types.js"),
        ("2.6.0", OLD, "packages/core-internal/src/wire/rev2025-11-25/buildSchemas.ts"),
        ("2.6.0", NEW, "packages/core-internal/src/wire/rev2026-07-28/buildSchemas.ts"),
    ],
)
def test_fields_have_their_bounds_and_their_lines(version, revision, home):
    subject = typescript_sdk(version)
    models, files = subject.models(revision), subject.index().files
    priority = models["ModelPreferences"].fields["costPriority"]
    assert (priority.shape.keywords, priority.required) == ({"minimum": 0, "maximum": 1}, False)
    assert models["Tool.inputSchema"].fields["type"].shape.values == ["object"]
    assert models["JSONRPCRequest"].unknown_fields == "refused"
    assert ("resultType" in models["CallToolResult"].fields) == (revision == NEW)
    for model, key in [("ModelPreferences", "costPriority"), ("Tool", "name"), ("Tool.inputSchema", "type")]:
        place = models[model].fields[key].location
        assert place.path == home
        assert files[home].split("\n")[place.line - 1][place.column - 1 :][: place.length] == key
    assert all(model.location for model in models.values())


def test_an_unsupported_revision_is_named():
    with pytest.raises(UsageError, match=f"does not support the revision {NEW}"):
        typescript_sdk().models(NEW)


def test_zod_3_and_4_give_the_same_models(tmp_path):
    for name in ("answer.mjs", "shapes.mjs"):
        shutil.copy(node.RUNTIME / name, tmp_path)
    (tmp_path / "schemas.mjs").write_text(SCHEMAS)
    zod = typescript_sdk().packages["zod"].folder
    argv = [node.find_node(), str(tmp_path / "schemas.mjs")]
    three, four = (
        json.loads(node.ask(Command([*argv, f"{zod}/{v}/index.js"]), "read")) for v in ("v3", "v4")
    )
    assert three == four
    fields = three["Whole"]["fields"]
    assert fields["share"]["shape"]["keywords"] == {"minimum": 0, "exclusiveMaximum": 1}
    assert (fields["count"]["shape"]["kind"], fields["count"]["required"]) == ("integer", False)
    assert (fields["names"]["shape"]["keywords"], fields["names"]["default"]) == ({"maxItems": 3}, [])
    assert fields["names"]["shape"]["item"]["keywords"] == {"format": "uri"}
    assert [arm["kind"] for arm in fields["colour"]["shape"]["arms"]] == ["literal", "null"]
    assert fields["parts"]["shape"]["item"] == {"kind": "model", "model": "Part"}
    assert three["Whole.inner"]["fields"]["size"]["shape"]["coerces"]
    unknown = {name: model["unknown_fields"] for name, model in three.items()}
    assert unknown == {"Whole": "stripped", "Whole.inner": "kept", "Part": "refused"}


@pytest.mark.parametrize("version", ["1.29.0", "2.6.0"])
def test_the_index_has_the_library_and_nothing_else(version):
    index = typescript_sdk(version).index()
    functions = {function.name: function for function in index.functions}
    sampling = functions["Server.createMessage"]
    assert (sampling.role, functions["Client.callTool"].role) == ("server", "client")
    assert functions["Protocol._oncancel"].role is None
    assert "sampling/createMessage" in sampling.strings
    assert "request" in sampling.calls
    assert "createMessage(" in index.files[sampling.path].split("\n")[sampling.start - 1]
    assert not [path for path in index.files if "examples/" in path or "node_modules" in path]


def test_an_edit_shows_in_the_models_and_the_index(tmp_path):
    typescript_sdk().index()
    bounded = "costPriority: z.number().min(0).max(1)"
    patch(copy_sdk(tmp_path), "sdk/dist/esm/types.js", bounded, "costPriority: z.number()")
    patch(tmp_path, "sdk/dist/esm/client/index.js", "async ping(", "async pong(")
    subject = open_target(str(tmp_path))
    assert subject.models(OLD)["ModelPreferences"].fields["costPriority"].shape.keywords == {}
    assert "Client.pong" in {function.name for function in subject.index().functions}
