"""What a baseline says of one of its checks."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Result:
    id: str
    """Starts with the role under test: ``server/`` or ``client/``."""
    status: Literal["passed", "warned", "failed"]
    detail: str = ""
