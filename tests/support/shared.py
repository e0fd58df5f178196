"""Where the optional material beside the checkout lies."""

import os
from pathlib import Path

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"

if os.environ.get("MCPGUARD_SPEC_DIR"):
    SPEC_DIR = Path(os.environ["MCPGUARD_SPEC_DIR"])
elif (SHARED / "mcp-spec").is_dir():
    SPEC_DIR = SHARED / "mcp-spec"
    os.environ["MCPGUARD_SPEC_DIR"] = str(SPEC_DIR)
else:
    SPEC_DIR = None
