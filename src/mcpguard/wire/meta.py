"""The metadata that each request carries in a stateless revision."""

from typing import Any

from mcpguard import __version__
from mcpguard.spec.revisions import is_stateless

PROTOCOL_VERSION = "io.modelcontextprotocol/protocolVersion"
CLIENT_CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
CLIENT_INFO = "io.modelcontextprotocol/clientInfo"
SERVER_INFO = "io.modelcontextprotocol/serverInfo"

IMPLEMENTATION = {"name": "mcpguard", "version": __version__}


def with_request_meta(message: Any, revision: str, capabilities: dict[str, Any] | None = None) -> Any:
    """A copy of a client's request with the metadata that it lacks. Anything else is returned as it is."""
    if not (is_stateless(revision) and isinstance(message, dict) and "method" in message and "id" in message):
        return message
    params = message.get("params", {})
    if not isinstance(params, dict) or not isinstance(meta := params.get("_meta", {}), dict):
        return message
    defaults = {
        PROTOCOL_VERSION: revision,
        CLIENT_CAPABILITIES: capabilities or {},
        CLIENT_INFO: IMPLEMENTATION,
    }
    return {**message, "params": {**params, "_meta": defaults | meta}}


def dig(value: Any, *path: str) -> Any:
    """What lies at a path of keys, or None where the path breaks off."""
    for key in path:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def declared_revision(message: Any) -> str | None:
    """The revision that a request's metadata names."""
    version = dig(message, "params", "_meta", PROTOCOL_VERSION)
    return version if isinstance(version, str) else None
