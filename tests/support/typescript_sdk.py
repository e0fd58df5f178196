"""Real TypeScript SDKs, and copies of them that a test may patch."""

import shutil
from functools import cache

from mcpguard.adapters.registry import open_target

SCOPE = "@modelcontextprotocol"


@cache
def typescript_sdk(version="1.29.0"):
    """The release as a Subject. It is installed into the cache on first use."""
    return open_target(f"npm:{SCOPE}/{'sdk' if version.startswith('1.') else 'server'}@{version}")


def copy_sdk(folder, version="1.29.0"):
    """Make ``folder`` a project with the release in its ``node_modules``, for ``open_target(str(folder))``.

    The SDK's own packages are copied, and their dependencies are links into the cache.
    """
    subject = typescript_sdk(version)
    modules = subject.packages[subject.target.name].folder.parents[1]
    unused = shutil.ignore_patterns("cjs", "examples", "*.cjs", "*.cjs.map", "*.d.*")
    shutil.copytree(modules / SCOPE, folder / "node_modules" / SCOPE, ignore=unused)
    for dependency in modules.iterdir():
        if dependency.name != SCOPE:
            (folder / "node_modules" / dependency.name).symlink_to(dependency)
    return folder


def patch(folder, files, old, new):
    """Replace the one occurrence of ``old`` in each of a copy's ``files``.

    They are a pattern such as ``sdk/dist/esm/types.js`` or, for the bundles of 2.x, ``*/dist/src-*.mjs``.
    """
    found = sorted((folder / "node_modules" / SCOPE).glob(files))
    assert found, f"no file matches {files}"
    for file in found:
        text = file.read_text()
        assert text.count(old) == 1, f"{old!r} occurs {text.count(old)} times in {file.name}"
        file.write_text(text.replace(old, new))
