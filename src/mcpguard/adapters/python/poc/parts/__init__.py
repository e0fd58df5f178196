"""Definitions that PoCs are given copies of. MCPGuard reads these files, and never imports them.

A PoC gets those that it names, without annotations and comments, and with ``if uses(WORD):`` decided.
"""


def uses(word: str) -> bool:
    """Whether the PoC has this name in its own part, or looks at log entries of this kind."""
    raise NotImplementedError
