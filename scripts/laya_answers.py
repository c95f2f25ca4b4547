"""Answers JSON lines with Laya's own package, as `biseo decide --overflow truncate --sequences` does.

    python scripts/laya_answers.py CHECKPOINT < tests/laya/requests.jsonl > tests/laya/tiny.jsonl

Needs laya==0.4.15. Its time to load, without the imports, goes to standard error.
"""

import json
import os
import sys
import time
from typing import Any

import laya
import torch


def main() -> None:
    torch.set_num_threads(len(os.sched_getaffinity(0)))
    torch.set_num_interop_threads(1)
    load, started = laya.load, time.perf_counter()
    agent = load(os.path.abspath(sys.argv[1]), device="cpu")
    print(f"loaded in {time.perf_counter() - started}", file=sys.stderr, flush=True)
    passes: list[Any] = []
    agent.model.register_forward_hook(
        lambda _, read, wrote: passes.append((*read[:4], wrote[0]))
    )

    for line in sys.stdin:
        request = json.loads(line)
        result = {"id": request.pop("id", None)}
        try:
            result |= agent.predict(**request)
        except ValueError as error:
            result["error"] = str(error)
        else:
            rows = zip(result["answers"].values(), *passes.pop())
            for answer, tokens, is_token, markers, is_option, logits in rows:
                answer["sequence"] = {
                    "token_ids": tokens[is_token.bool()].tolist(),
                    "markers": markers[is_option].tolist(),
                    "logits": [round(it, 6) for it in logits[is_option].tolist()],
                }
        print(json.dumps(result, ensure_ascii=False), flush=True)


if __name__ == "__main__":
    main()
