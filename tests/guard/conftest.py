import functools

import pytest

from tests.guard.rig import rigged


@pytest.fixture
def guarded(spec, tmp_path):
    """``async with guarded(route, revision, **settings) as rig``."""
    return functools.partial(rigged, spec, tmp_path)
