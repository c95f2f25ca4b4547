"""The weather agent in LangGraph. Its tools are async, which spares them a thread."""

import os
from typing import Annotated, Any, NotRequired, TypedDict

from langchain.agents import create_agent
from langchain.tools import ToolRuntime
from langchain_core.messages import AnyMessage, ToolMessage
from langgraph.channels import DeltaChannel
from langgraph.graph.message import _messages_delta_reducer, add_messages
from langgraph.types import Command

from .shell import model, serve


class State(TypedDict):
    messages: Annotated[list[AnyMessage], add_messages]
    last_city: NotRequired[str]


class DeltaState(TypedDict):
    messages: Annotated[list[AnyMessage], DeltaChannel(_messages_delta_reducer)]
    last_city: NotRequired[str]


async def get_today_weather(runtime: ToolRuntime, city: str | None = None) -> Any:
    """Today's weather."""
    return report(runtime, city)


async def get_tomorrow_weather(runtime: ToolRuntime, city: str | None = None) -> Any:
    """Tomorrow's weather."""
    return report(runtime, city)


def report(runtime: ToolRuntime, city: str | None) -> Any:
    city = city or runtime.state.get("last_city")
    result = ToolMessage(f"{city}: clear, 24°C", tool_call_id=runtime.tool_call_id)
    return Command(update={"last_city": city, "messages": [result]})


serve(
    lambda checkpointer: create_agent(
        model(),
        [get_today_weather, get_tomorrow_weather],
        system_prompt="You report the weather.",
        state_schema=DeltaState if "DELTA_CHANNEL" in os.environ else State,
        checkpointer=checkpointer,
    )
)
