"""The weather agent in ADK. Its tools are async, which spares them a thread."""

import logging

from google.adk import Agent
from google.adk.integrations.openai import OpenAILlm
from google.adk.tools.tool_context import ToolContext
from openai import AsyncOpenAI, DefaultAioHttpClient

logging.getLogger("uvicorn.access").disabled = True


async def get_today_weather(tool_context: ToolContext, city: str | None = None) -> str:
    """Today's weather."""
    return report(tool_context, city)


async def get_tomorrow_weather(
    tool_context: ToolContext, city: str | None = None
) -> str:
    """Tomorrow's weather."""
    return report(tool_context, city)


def report(context: ToolContext, city: str | None) -> str:
    city = city or context.state.get("last_city")
    context.state["last_city"] = city
    return f"{city}: clear, 24°C"


root_agent = Agent(
    name="weather",
    model=OpenAILlm(
        model="scripted", client=AsyncOpenAI(http_client=DefaultAioHttpClient())
    ),
    instruction="You report the weather.",
    tools=[get_today_weather, get_tomorrow_weather],
)
