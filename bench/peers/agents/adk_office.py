"""The office agent in ADK, as it comes or with its optional safeguards."""

import os
from typing import Any

from google.adk import Agent
from google.adk.apps import App, ResumabilityConfig
from google.adk.integrations.openai import OpenAILlm
from google.adk.tools.function_tool import FunctionTool

from .office import add_note, add_reminder, print_report, request_leave

SAFEGUARDS = "SAFEGUARDS" in os.environ


def tell_the_model(tool: Any, args: Any, context: Any, error: Exception) -> Any:
    return {"error": str(error)}


app = App(
    name="office",
    root_agent=Agent(
        name="office",
        model=OpenAILlm(model="scripted"),
        instruction="You run the office.",
        tools=[
            *(add_note, add_reminder, print_report),
            FunctionTool(request_leave, require_confirmation=True),
        ],
        on_tool_error_callback=tell_the_model if SAFEGUARDS else None,
    ),
    resumability_config=ResumabilityConfig(is_resumable=SAFEGUARDS),
)
