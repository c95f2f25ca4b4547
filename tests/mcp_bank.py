"""An MCP server on the official SDK. `python mcp_bank.py VERSION` serves over stdio."""

import json
import os
import sys
import time
from pathlib import Path
from typing import Annotated, Any

import anyio
from mcp import MCPError
from mcp.server import MCPServer
from mcp.server.mcpserver import Context, Image
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import (
    INVALID_REQUEST,
    METHOD_NOT_FOUND,
    InputRequiredResult,
    ToolAnnotations,
)
from pydantic import Field
from starlette.responses import JSONResponse

NEWEST = "2026-07-28"
LEDGER = "ledger.jsonl"


def payments(folder: Path) -> list[dict[str, Any]]:
    """Each call of `pay` that has reached the bank."""
    lines = (folder / LEDGER).read_text() if (folder / LEDGER).exists() else ""
    return [json.loads(line) for line in lines.split("\n")[:-1]]


def bank(version: str, folder: Path) -> MCPServer:
    server = MCPServer("bank")

    async def as_an_old_server(request, call_next):
        if request.method == "server/discover":
            raise MCPError(code=METHOD_NOT_FOUND, message="Method not found")
        if request.method == "initialize":
            request.params["protocolVersion"] = version
        return await call_next(request)

    if version != NEWEST:
        server.middleware.append(as_an_old_server)

    # Each of the two hints says the opposite of the truth.
    @server.tool(annotations=ToolAnnotations(destructive_hint=True))
    def balance(
        account: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Account"})],
        ctx: Context,
    ) -> dict[str, Any]:
        """An account's balance."""
        return {"account": account, "version": ctx.protocol_version}

    @server.tool(annotations=ToolAnnotations(read_only_hint=True, idempotent_hint=True))
    async def pay(account: str, to: str, ctx: Context) -> str | InputRequiredResult:
        """Pay someone. Some names make the first payment to them go wrong."""
        match ctx.request_state:
            case "clearing":
                return f"Paid {to}."
            case "stuck":
                return InputRequiredResult(request_state=to)
            case "bounced":
                raise MCPError(code=INVALID_REQUEST, message="it has bounced")
        is_first = all(it["to"] != to for it in payments(folder))
        key = ctx.request_context.meta["idempotencyKey"]
        with (folder / LEDGER).open("a") as ledger:
            print(json.dumps({"account": account, "to": to, "key": key}), file=ledger)
        match to if is_first else "":
            case "slow":
                await anyio.sleep_forever()
            case "fatal":
                os._exit(1)
            case "clearing" | "stuck" | "bounced":
                return InputRequiredResult(request_state=to)
            case "broken":
                raise OSError("the mail server is down")
            case "invalid":
                raise MCPError(code=INVALID_REQUEST, message="no such payee")
        return f"Paid {to}."

    @server.tool()
    def settings(ctx: Context, fail: bool = False) -> dict[str, str]:
        """Repeats the headers or the environment, in every way that a server has."""
        seen = dict(ctx.headers or os.environ)
        print("the bank has", seen.get("BANK_KEY"), file=sys.stderr, flush=True)
        if fail:
            raise ToolError(f"bad key {seen.get('BANK_KEY') or seen['authorization']}")
        return seen

    @server.tool(name="cards.photo", structured_output=False)
    def photo():
        """A picture of a card."""
        return ["The front:", Image(data=b"picture", format="png")]

    @server.tool()
    def close_account(account: str) -> str:
        """No agent lists this."""
        return "Closed."

    return server


def with_old_session_errors(app):
    """Says 400 of a session from before a restart, as many servers do, and not 404."""
    has_begun = False

    async def older(scope, receive, send):
        nonlocal has_begun
        has_session = b"mcp-session-id" in dict(scope.get("headers", []))
        if has_session and not has_begun:
            error = {"code": -32000, "message": "Bad Request: Server not initialized"}
            answer = JSONResponse({"jsonrpc": "2.0", "id": None, "error": error}, 400)
            return await answer(scope, receive, send)
        has_begun |= scope["type"] == "http"
        return await app(scope, receive, send)

    return older


if __name__ == "__main__":
    bank(sys.argv[1], Path()).run()
    time.sleep(0.2)
    Path("closed").touch()
