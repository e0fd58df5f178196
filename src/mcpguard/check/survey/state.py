"""What a survey has finished, kept until it is complete so that it can resume."""

import hashlib
import json
import os
import shutil
import time
from pathlib import Path

import msgspec

from mcpguard import __version__
from mcpguard.cache import cache_dir
from mcpguard.check.survey.job import Job, audits_of
from mcpguard.model import REPORT_VERSION, Report

MAX_AGE_SECONDS = 24 * 3600
"""Servers change, so an older survey starts again."""


class State:
    def __init__(self, listing: Path, *, fresh: bool) -> None:
        self._folder = cache_dir("surveys", hashlib.sha256(os.fsencode(listing.resolve())).hexdigest()[:16])
        marker = self._folder / "id"
        self.id = marker.read_text() if marker.exists() else ""
        if not self.id or fresh or time.time() - marker.stat().st_mtime > MAX_AGE_SECONDS:
            self.clear()
            self._folder.mkdir(parents=True, mode=0o700)
            self.id = os.urandom(8).hex()
            marker.write_text(self.id)

    def load(self, job: Job) -> Report | None:
        try:
            return Report.from_dict(json.loads(self._file(job).read_bytes()))
        except (OSError, ValueError, AttributeError):
            return None

    def save(self, job: Job, document: bytes) -> None:
        draft = self._file(job).with_suffix(f".{os.getpid()}")
        draft.write_bytes(document)
        draft.replace(self._file(job))

    def clear(self) -> None:
        if self.id.isalnum():
            shutil.rmtree(audits_of(self.id), ignore_errors=True)
        shutil.rmtree(self._folder, ignore_errors=True)

    def _file(self, job: Job) -> Path:
        key = msgspec.json.encode((__version__, REPORT_VERSION, job.entry, job.settings), order="sorted")
        return self._folder / f"{hashlib.sha256(key).hexdigest()[:24]}.json"
