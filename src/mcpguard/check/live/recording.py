"""``--record``: the walk's exchange, in the format that ``lint`` reads."""

import os
from pathlib import Path
from typing import Any

from msgspec import UNSET, to_builtins
from msgspec.structs import replace

from mcpguard.check.lint_reader import LOG_VERSION
from mcpguard.check.live.secrets import Secrets
from mcpguard.errors import UsageError
from mcpguard.masking import mask, mask_headers, mask_url, mask_value
from mcpguard.wire.framing import encode
from mcpguard.wire.transcript import Event


class Recording:
    def __init__(self, path: Path, secrets: Secrets) -> None:
        self.failure: str | None = None
        self._path = path
        self._secrets = secrets
        try:
            self._file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        except OSError as error:
            raise UsageError(f"cannot write {path}: {error.strerror}") from error

    def add(self, event: Event, connection: str) -> None:
        if self.failure:
            return
        http = event.http
        if http:
            headers, path = http.headers and mask_headers(http.headers), http.path and mask_url(http.path)
            http = replace(http, headers=headers, path=path)
        shell = replace(event, message=UNSET, text=event.text and mask(event.text), http=http)
        line: dict[str, Any] = {"log_version": LOG_VERSION, "connection": connection, **to_builtins(shell)}
        if event.message is not UNSET:
            line["message"] = mask_value(event.message)
        data = encode(self._secrets.hide(line)) + b"\n"
        try:
            while data:
                data = data[os.write(self._file, data) :]
        except OSError as error:
            self.failure = f"cannot write {self._path}: {error.strerror}"

    def close(self) -> None:
        os.close(self._file)
