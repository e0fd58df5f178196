"""Keeping the user's credentials out of what is written, even where a server repeats them."""

import base64
import json
import os
from itertools import takewhile
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from mcpguard.check.live.endpoint import Endpoint
from mcpguard.masking import MASK, is_secret_flag, is_secret_name, path_secrets

_TELLING = 8
"""This many leading characters of a secret give it away, as in a message that was cut short."""
_SHORTEST = 4


class Secrets:
    def __init__(self, endpoint: Endpoint) -> None:
        values = [value for value in _values(endpoint) if len(value) >= _SHORTEST]
        spellings = {one for value in values for one in (value, json.dumps(value)[1:-1], quote(value, ""))}
        self._secrets = sorted(spellings, key=len, reverse=True)

    def hide(self, value: Any) -> Any:
        """A copy of a JSON value without the secrets."""
        if not self._secrets:
            return value
        if isinstance(value, dict):
            return {self.hide(key): self.hide(part) for key, part in value.items()}
        if isinstance(value, list | tuple):
            return [self.hide(part) for part in value]
        return self._hide_text(value) if isinstance(value, str) else value

    def _hide_text(self, text: str) -> str:
        spans = []
        for secret in self._secrets:
            start = -1
            while (start := text.find(secret[:_TELLING], start + 1)) >= 0:
                pairs = zip(secret, text[start : start + len(secret)], strict=False)
                spans.append((start, start + len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))))
        parts, done = [], 0
        for start, end in sorted(spans):
            if start >= done:
                parts += [text[done:start], MASK]
            done = max(done, end)
        return "".join(parts) + text[done:]


def _values(endpoint: Endpoint) -> list[str]:
    target = endpoint.target
    if not isinstance(target, str):
        named = [value for name, value in (os.environ | target.env).items() if is_secret_name(name)]
        flagged = [b for a, b in zip(target.argv, target.argv[1:], strict=False) if is_secret_flag(a)]
        return [value for value in (*named, *flagged) if len(value) >= _TELLING and value[0] not in "/-"]
    parts = urlsplit(target)
    values = [value for name, value in parse_qsl(parts.query) if is_secret_name(name)]
    values += (target[secret.start : secret.end] for secret in path_secrets(target))
    if parts.username is not None:
        user, password = unquote(parts.username), unquote(parts.password or "")
        values += [password or user, base64.b64encode(f"{user}:{password}".encode()).decode()]
    for name, value in endpoint.headers.items():
        if name.endswith("authorization"):
            values += value.split(maxsplit=1)[-1:]
        elif name == "cookie":
            values += (pair.partition("=")[2] for pair in value.split(";"))
        elif is_secret_name(name) or len(value) >= _TELLING:
            values.append(value)
    return values
