import pytest

from mcpguard.errors import UsageError
from tests.support.python_sdk import python_sdk


def test_a_model_says_what_its_source_declares():
    models = python_sdk().models("2025-11-25")
    cost = models["ModelPreferences"].fields["costPriority"]
    number, null = cost.shape.arms
    assert (cost.required, number.kind, number.keywords, number.coerces) == (False, "number", {}, True)
    assert null.kind == "null"
    assert (cost.location.path, cost.location.line) == ("mcp/types.py", 1461)
    assert models["Annotations"].fields["priority"].shape.arms[0].keywords == {"minimum": 0, "maximum": 1}
    assert models["Tool"].fields["name"].required and models["Tool"].unknown_fields == "kept"
    assert models["Tool"].fields["_meta"].location.text.lstrip().startswith("meta:")
    assert "theme" not in models["Icon"].fields


@pytest.mark.parametrize("revision", ["2025-11-25", "2026-07-28"])
def test_each_revision_of_2_has_its_own_models(revision):
    cost = python_sdk("2.4.1").models(revision)["ModelPreferences"].fields["costPriority"]
    assert cost.shape.arms[0].keywords == {"minimum": 0, "maximum": 1}
    assert cost.location.path == f"mcp_types/_v{revision.replace('-', '_')}/__init__.py"


def test_there_are_no_models_of_an_unsupported_revision():
    with pytest.raises(UsageError, match="does not support the revision 2026-07-28"):
        python_sdk().models("2026-07-28")


def test_the_index_has_functions_with_their_strings_calls_and_roles():
    index = python_sdk().index()
    functions = {(one.path, one.name): one for one in index.functions}
    initialize = functions["mcp/client/session.py", "ClientSession.initialize"]
    assert initialize.role == "client" and "send_request" in initialize.calls
    assert "Unsupported protocol version from the server: " in initialize.strings
    assert "async def initialize" in index.files[initialize.path].split("\n")[initialize.start - 1]
    assert functions["mcp/shared/session.py", "BaseSession._receive_loop"].role is None
    assert not any("/cli/" in path for path in index.files)
    assert python_sdk().index() is index
