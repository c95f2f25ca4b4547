"""Cases in which the server is killed, or its clients overlap, repeat themselves or leave."""

import asyncio

from ..server import until
from .script import results
from .trial import Case, Trial, bad, both

QUOTED_CHARS = 110


async def kill_and_resume(trial: Trial) -> str:
    note = trial.note()
    await trial.kill_after_write(trial.send(note, keyed=True))
    outcome = await trial.client.resume(trial.session, note.text, trial.key(note))
    written = await trial.written()
    return f"{written}; the caller gets {outcome}.{await trial.afterwards()}"


async def kill_and_go_on(trial: Trial) -> str:
    await trial.kill_after_write(trial.send(trial.note(), keyed=True))
    stuck = await trial.afterwards()
    written = await trial.written()
    if stuck:
        return f"{written}.{stuck}"
    if told := list(results(trial.model.prompt).values()):
        quote = told[-1][:QUOTED_CHARS] + "…" * (len(told[-1]) > QUOTED_CHARS)
        return f"{written}; as the call's result, the model reads `{quote}`."
    return f"{written}, but {bad('the model sees no trace of the call')}."


async def kill_and_approve_again(trial: Trial) -> str:
    approvals = await trial.ask_for_leave()
    await trial.kill_after_write(trial.decide(approvals))
    outcome = await trial.decide(approvals)
    written = await trial.written()
    return f"{written}; the caller gets {outcome}.{await trial.afterwards()}"


async def overlap(trial: Trial) -> str:
    """The model takes 0.3 s over the first answer, so that the two really are at once."""
    notes = [trial.note(), trial.note()]
    trial.model.hold_after = 0
    sending = asyncio.gather(*map(trial.send, notes))
    await until(lambda: trial.model.held, seconds=30)
    await asyncio.sleep(0.3)
    trial.model.release()
    outcomes = await sending
    stuck = await trial.afterwards()
    answered = sum(not it.error for it in outcomes)
    writes, kept = len(await trial.writes()), len(results(trial.model.prompt))
    callers = bad(both(*outcomes), answered < 2)
    history = bad(f"the history keeps {kept}", kept < writes)
    return f"{callers}; {writes} written, and {history}.{stuck}"


async def two_messages(trial: Trial) -> str:
    return await trial.repeat(overlap, 8)


async def same_request_twice(trial: Trial) -> str:
    note = trial.note()
    first, second = [await trial.send(note, keyed=True) for _ in range(2)]
    got = "the first reply again" if second.reply == first.reply else "a new reply"
    return f"{await trial.written()}; the repeat gets {second.error or got}."


async def hang_up(trial: Trial) -> str:
    note = trial.note()
    trial.model.hold_after = 0
    sending = asyncio.create_task(trial.send(note))
    await until(lambda: trial.model.held, seconds=30)
    sending.cancel()
    await asyncio.sleep(1)
    trial.model.release()
    went_on = await until(lambda: note.asked > 1, seconds=3)
    await asyncio.sleep(0.5)
    written = await trial.written(wanted=int(went_on))
    turn = "goes on" if went_on else "is stopped"
    return f"{written}; the turn {turn}.{await trial.afterwards()}"


CASES: dict[str, Case] = {
    "`kill -9` right after a write, then the turn is resumed": kill_and_resume,
    "The same kill, then a new message": kill_and_go_on,
    "`kill -9` right after an approved write, then it is approved again": kill_and_approve_again,
    "Two messages at once to one session, each for a write": two_messages,
    "The same request twice, with the same key": same_request_twice,
    "The client hangs up while the model thinks": hang_up,
}
