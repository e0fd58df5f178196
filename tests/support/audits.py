"""The full audit of each real SDK, made once for a test run and shared by its workers."""

import json

from filelock import FileLock

import mcpguard
from mcpguard.report.formats import render
from tests.support.subjects import SUBJECTS


def full_audit(name, tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    file = (base.parent if base.name.startswith("popen-") else base) / f"audit-{name}.json"
    with FileLock(file.with_suffix(".lock")):
        if not file.exists():
            file.write_text(render(mcpguard.audit(SUBJECTS[name]), "json"))
    return mcpguard.Report.from_dict(json.loads(file.read_text()))
