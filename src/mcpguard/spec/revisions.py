"""What differs between revisions in how a connection works."""

LEGACY = "2025-11-25"
"""The last revision with an ``initialize`` handshake."""

MODERN = "2026-07-28"
"""The first stateless revision."""

FULL = (LEGACY, MODERN)
"""The revisions that the ledger covers. The others get schema checks alone."""


def is_stateless(revision: str) -> bool:
    """Whether requests carry their own metadata, in place of a handshake."""
    return revision == "draft" or revision >= MODERN


def barrier_method(revision: str) -> str:
    """A harmless request that every server of the revision must answer."""
    return "server/discover" if is_stateless(revision) else "ping"
