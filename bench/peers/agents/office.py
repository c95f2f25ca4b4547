"""The tools that faults happen to. They are the same functions in every framework."""

from . import ledger


async def add_note(text: str) -> str:
    """Add a note. It needs no approval."""
    return await ledger.write(text=text)


async def add_reminder(text: str | None = None) -> str:
    """Add a reminder. It needs no approval, and no argument."""
    return await ledger.write(text=text)


async def request_leave(days: int) -> str:
    """Request leave. It needs approval."""
    return await ledger.write(days=days)


async def print_report() -> str:
    """Print the report."""
    raise RuntimeError("The printer is jammed.")
