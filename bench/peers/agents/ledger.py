"""The outside world: a file that counts writes, and that no framework knows of."""

import asyncio
import json
import os
from pathlib import Path


async def write(**entry: object) -> str:
    """Does not return while the driver holds it, so that a kill lands right after the effect."""
    ledger = Path(os.environ["LEDGER"])
    append(ledger, json.dumps(entry))
    while ledger.with_suffix(".hold").exists():
        await asyncio.sleep(0.01)
    return "Written."


def append(file: Path, line: str) -> None:
    with file.open("a") as lines:
        lines.write(line + "\n")
