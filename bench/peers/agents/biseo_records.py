"""The office agent's tools as Biseo's own writes, which change records instead of the ledger."""

from biseo import ToolContext


def add_note(text: str, tool_context: ToolContext) -> str:
    """Add a note. It needs no approval."""
    return write(tool_context, text=text)


def add_reminder(tool_context: ToolContext, text: str | None = None) -> str:
    """Add a reminder. It needs no approval, and no argument."""
    return write(tool_context, text=text)


def request_leave(days: int, tool_context: ToolContext) -> str:
    """Request leave. It needs approval."""
    return write(tool_context, days=days)


def print_report() -> str:
    """Print the report."""
    raise RuntimeError("The printer is jammed.")


def write(context: ToolContext, **entry: object) -> str:
    context.records("entries").insert(entry)
    return "Written."
