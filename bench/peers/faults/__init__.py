"""What each framework does when something goes wrong. Every cell is worded from what was seen."""

import asyncio

from ..contestants import CONTESTANTS
from ..run import Run, progress
from ..server import Failure, Server
from ..tables import Figures, Results, in_order, markdown
from . import approvals, crashes, mistakes
from .clients import CLIENTS, Client
from .script import FaultModel
from .trial import Trial, lowered

CASES = crashes.CASES | approvals.CASES | mistakes.CASES
CASE_SECONDS = 300
NOTES = """\
Writes are counted in a file that no framework knows of. For Biseo that makes them actions; a cell
adds what differs for its own record writes. The model answers 400 to a history that has a call with
no result. "Stuck" means that the next two messages failed; no repair by hand was tried.

A peer's cell is for its defaults, and adds what its optional safeguards change:

- ADK: `is_resumable`, the experimental check of arguments, an `on_tool_error_callback`, and the
  request's key as its `invocationId`.
- LangGraph: `ToolErrorMiddleware`, `ToolCallLimitMiddleware`, approvals in `per_call` mode that are
  answered by id, and the request's key as its message's id. It always has `durability="sync"`.

LangGraph is the library behind a bare HTTP shell, which lets a turn go on when its client leaves; its
makers' own server was not tried. Both peers leave authentication to whoever deploys them.

An approver's change goes to LangGraph as an `edit`; to ADK as a payload, which a tool would have to
read by itself; and to Biseo, whose API has no field for it, as `args`."""


async def observe(run: Run, kind: type[Client]) -> dict[str, str]:
    seen = {}
    async with (
        FaultModel() as model,
        run.server(kind.kind, model, kind.options) as server,
    ):
        client = kind(server)
        progress(f"  {server.name} {lowered(kind.variant)}".rstrip())
        for name, case in CASES.items():
            try:
                async with asyncio.timeout(CASE_SECONDS):
                    seen[name] = await case(await Trial.begin(client, model, run.quick))
            except TimeoutError:
                raise Failure(server, f"this case did not end: {name}") from None
    return seen


async def column(run: Run, contestant: type[Server]) -> Figures:
    first, second = (it for it in CLIENTS if it.kind is contestant)
    cells, variants = await observe(run, first), await observe(run, second)
    for name, variant in variants.items():
        if variant != cells[name]:
            cells[name] += f"<br>*{second.variant}:* {lowered(variant)}"
    return cells


async def measure(run: Run) -> Results:
    tried = {it.kind for it in CLIENTS}
    return {it.key: await column(run, it) for it in run.contestants if it in tried}


def report(results: Results) -> str:
    keys = in_order(results)
    header = ["Case", *(CONTESTANTS[key].name.partition(",")[0] for key in keys)]
    rows = ([name, *(results[key].get(name, "") for key in keys)] for name in CASES)
    return f"{markdown(header, rows)}\n\n{NOTES}"
