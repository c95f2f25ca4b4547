"""The weather agent's tools, for Biseo."""

from biseo import ToolContext


def get_today_weather(tool_context: ToolContext, city: str | None = None) -> str:
    """Today's weather."""
    return report(tool_context, city)


def get_tomorrow_weather(tool_context: ToolContext, city: str | None = None) -> str:
    """Tomorrow's weather."""
    return report(tool_context, city)


def report(context: ToolContext, city: str | None) -> str:
    city = city or context.state.get("last_city")
    context.state["last_city"] = city
    return f"{city}: clear, 24°C"
