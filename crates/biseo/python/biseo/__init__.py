"""What a Python tool may import from Biseo. A simple tool needs none of it."""

from ._artifacts import Artifact
from ._channel import BiseoError
from ._context import ToolContext
from ._dates import Period, Resolved, When
from ._memory import MemoryEntry
from ._records import Filter, Records
from ._reply import Ask, Choice, Refuse, Reply

__all__ = [
    "Artifact",
    "Ask",
    "BiseoError",
    "Choice",
    "Filter",
    "MemoryEntry",
    "Period",
    "Records",
    "Refuse",
    "Reply",
    "Resolved",
    "ToolContext",
    "When",
]
