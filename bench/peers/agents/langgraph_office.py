"""The office agent in LangGraph, as it comes or with its optional safeguards."""

import os
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import (
    HumanInTheLoopMiddleware,
    ToolCallLimitMiddleware,
    ToolErrorMiddleware,
)

from .office import add_note, add_reminder, print_report, request_leave
from .shell import model, serve


def middleware() -> list[Any]:
    guarded: Any = {"request_leave": True}
    if "SAFEGUARDS" not in os.environ:
        return [HumanInTheLoopMiddleware(guarded)]
    return [
        HumanInTheLoopMiddleware(guarded, interrupt_mode="per_call"),
        ToolCallLimitMiddleware(tool_name="add_note", run_limit=1),
        ToolCallLimitMiddleware(tool_name="request_leave", run_limit=1),
        ToolErrorMiddleware(lambda error, request: str(error)),
    ]


serve(
    lambda checkpointer: create_agent(
        model(),
        [add_note, add_reminder, request_leave, print_report],
        system_prompt="You run the office.",
        middleware=middleware(),
        checkpointer=checkpointer,
    )
)
