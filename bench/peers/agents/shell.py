"""HTTP for a LangGraph agent, as the library has no server. It adds no lock, check or retry."""

import asyncio
import sys
from collections.abc import Callable
from typing import Any

import uvloop
from aiohttp import web
from langchain_core.messages import HumanMessage
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.types import Command
from openai import DefaultAioHttpClient


def model() -> Any:
    return ChatOpenAI(
        model="scripted",
        use_responses_api=False,
        http_async_client=DefaultAioHttpClient(),
    )


def application(graph: Any) -> Any:
    def thread(request: Any) -> dict[str, Any]:
        return {"configurable": {"thread_id": request.match_info["thread"]}}

    async def run(request: Any) -> Any:
        """Takes a `text` with its `id`, or an answer to `resume` with; with neither it goes on."""
        body = await request.json()
        start: Any = None
        if "text" in body:
            start = {"messages": [HumanMessage(body["text"], id=body["id"])]}
        elif body["resume"]:
            start = Command(resume=body["resume"])
        try:
            state = await graph.ainvoke(start, thread(request), durability="sync")
        except Exception as error:  # noqa: BLE001
            raised = {"raised": type(error).__name__, "detail": str(error)}
            return web.json_response(raised, status=500)
        waiting = {it.id: it.value for it in state.get("__interrupt__", [])}
        reply = state["messages"][-1].content
        return web.json_response({"reply": reply, "interrupts": waiting})

    async def read(request: Any) -> Any:
        state = (await graph.aget_state(thread(request))).values
        texts = [it.content for it in state.get("messages", [])]
        return web.json_response({"last_city": state.get("last_city"), "texts": texts})

    app = web.Application()
    app.router.add_post("/threads/{thread}", run)
    app.router.add_get("/threads/{thread}", read)
    return app


def serve(build: Callable[[Any], Any]) -> None:
    """The command's arguments are the store's file and the port."""

    async def main(store: str, port: str) -> None:
        async with AsyncSqliteSaver.from_conn_string(store) as checkpointer:
            await checkpointer.setup()
            runner = web.AppRunner(application(build(checkpointer)), access_log=None)
            await runner.setup()
            await web.TCPSite(runner, "127.0.0.1", int(port)).start()
            await asyncio.Event().wait()

    uvloop.run(main(*sys.argv[1:]))
