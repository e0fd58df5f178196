"""``python -m mcpguard``."""

import sys

from mcpguard.cli import main

if __name__ == "__main__":
    sys.exit(main())
