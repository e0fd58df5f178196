import json

import pytest

from mcpguard.check.project import check_project


@pytest.fixture
def check(tmp_path, spec):
    """Checks a project made of the given files."""

    def check(files, *revisions, spec=spec, **options):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            text = content if isinstance(content, str | bytes) else json.dumps(content, indent=2)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return check_project(tmp_path, spec, revisions, **options)

    return check
