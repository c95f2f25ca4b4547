//! Folders written for Google ADK, with it installed and without.

use biseo::Effect;
use biseo::source::Toolbox;
use serde_json::json;

use super::{Folder, assert_says};
use crate::desk::{Desk, bare_agent};

const AGENT: &str = r#"
import os
from dataclasses import dataclass
from dotenv import load_dotenv
from google.adk import Agent
from google.adk.agents import LlmAgent, SequentialAgent
from google.adk.planners import BuiltInPlanner
from google.adk.tools import FunctionTool, agent_tool, google_search
from google.genai import types
from . import tools
from shop.tools import leave

load_dotenv()

@dataclass
class Answer:
    city: str

odd = LlmAgent(
    name="odd",
    instruction=lambda context: "Hello",
    tools=[google_search, agent_tool.AgentTool(agent=Agent(name="inner")), leave],
    before_model_callback=lambda **_: None,
    planner=BuiltInPlanner(thinking_config=types.ThinkingConfig(include_thoughts=True)),
    sub_agents=[SequentialAgent(name="steps", sub_agents=[])],
)

root_agent = Agent(
    name="weather",
    model=os.environ["MODEL"],
    description="The weather.",
    instruction="Report on {last_city?}.",
    tools=[tools.get_weather, FunctionTool(func=tools.installed)],
    sub_agents=[odd],
    output_schema=Answer,
    output_key="answer",
    include_contents="default",
)
"#;

const TOOLS: &str = r#"
import sys
from typing import Optional
from google.adk.tools.tool_context import ToolContext

def get_weather(city: Optional[str], tool_context: ToolContext) -> dict:
    """The weather in a city."""
    city = city or tool_context.state.get("last_city")
    tool_context.state["last_city"] = city
    return {"status": "success", "city": city, "for": tool_context._invocation_context.user_id}

def installed() -> bool:
    return hasattr(sys.modules["google.adk"], "__file__")

def leave(context: ToolContext):
    context.actions.escalate = bool(context.session.events)
"#;

fn folder() -> Folder {
    Folder::new(&[
        ("__init__.py", "from . import agent"),
        ("agent.py", AGENT),
        ("tools.py", TOOLS),
        (".env", "MODEL=gemini-2.5-flash"),
    ])
}

async fn loads_as_it_is(folder: Folder, is_installed: bool) {
    let python = folder.load("agent.py").await.unwrap();
    let root = biseo::host::adk_agent(&python).unwrap();
    assert_eq!([&root.name, &root.description], ["weather", "The weather."]);
    assert_eq!(root.instruction, "Report on {last_city?}.");
    assert_eq!(root.model.as_deref(), Some("gemini-2.5-flash"));
    assert_eq!(root.tools, ["get_weather", "installed"]);
    assert_eq!(root.output_schema.as_ref().unwrap()["required"], json!(["city"]));
    assert_eq!((root.output_key.as_deref(), &root.unsupported), (Some("answer"), &Vec::new()));

    let odd = &root.sub_agents[0];
    let named = [
        "before_model_callback",
        "planner",
        "`instruction`",
        "SequentialAgent",
        "google_search",
        "AgentTool",
        "tool_context.actions",
        "tool_context.session.events",
    ];
    assert_says(&odd.unsupported.join("\n"), &named);
    assert_eq!((odd.unsupported.len(), odd.sub_agents.len()), (named.len(), 0));
    assert_eq!(odd.tools, ["leave"]);

    let tool = |name: &String| python.tool(name, Effect::Action).unwrap();
    let desk =
        Desk::with(root.tools.iter().map(tool).fold(bare_agent(), |agent, it| agent.tool(it)))
            .await;
    assert_eq!(desk.result("installed", json!({})).await, is_installed);
    desk.result("get_weather", json!({"city": "서울"})).await;
    let again = desk.result("get_weather", json!({})).await;
    assert_eq!(again, json!({"status": "success", "city": "서울", "for": "me"}));
}

#[tokio::test]
#[ignore = "needs Python"]
async fn an_adk_folder_loads_without_adk() {
    loads_as_it_is(folder().with_venv(), false).await;
}

#[tokio::test]
#[ignore = "needs Python with google-adk"]
async fn an_adk_folder_loads_with_adk() {
    loads_as_it_is(folder(), true).await;
}
