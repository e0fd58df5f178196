"""``python runtime PROGRAM ARGUMENT...`` runs a module of this package from outside any installation."""

import importlib
import sys
from pathlib import Path

if __name__ == "__main__":
    here = Path(__file__).parent
    sys.path = [str(here.parent), *(entry for entry in sys.path if Path(entry) != here)]
    importlib.import_module(here.name)
    del sys.path[0]
    importlib.import_module(f"{here.name}.{sys.argv[1]}").main(*sys.argv[2:])
