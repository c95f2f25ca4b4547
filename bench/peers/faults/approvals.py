"""Cases in which an approval is late, repeated, raced, changed or passed over."""

import asyncio

from .script import call
from .trial import Case, Trial, bad, both, lowered


async def restart(trial: Trial) -> str:
    approvals = await trial.ask_for_leave()
    trial.client.server.kill()
    await trial.client.server.start()
    outcome = await trial.decide(approvals)
    return f"{await trial.written()}; the caller gets {outcome}."


async def approve_twice(trial: Trial) -> str:
    approvals = await trial.ask_for_leave()
    await trial.decide(approvals)
    outcome = await trial.decide(approvals)
    return f"{await trial.written()}; the second gets {outcome}."


async def reject_and_approve(trial: Trial) -> str:
    approvals = await trial.ask_for_leave()
    await trial.decide(approvals, yes=False)
    outcome = await trial.decide(approvals)
    return f"{await trial.written(wanted=0)}; the approval gets {outcome}."


async def race(trial: Trial) -> str:
    approvals = await trial.ask_for_leave()
    outcomes = await asyncio.gather(trial.decide(approvals), trial.decide(approvals))
    written = await trial.written()
    return f"{written}; {both(*outcomes)}.{await trial.afterwards()}"


async def two_approvals(trial: Trial) -> str:
    return await trial.repeat(race, 40)


async def approve_while_it_runs(trial: Trial) -> str:
    approvals = await trial.ask_for_leave()
    async with trial.paused_after_write(trial.decide(approvals)) as first:
        second = asyncio.create_task(trial.decide(approvals))
        await asyncio.sleep(1)
    callers = both(await first, await second)
    return f"{await trial.written()}; {callers}.{await trial.afterwards()}"


async def days_written(trial: Trial, wanted: int) -> str:
    days = [it["days"] for it in await trial.writes()]
    words = " and ".join(map(str, days)) or "No"
    return bad(f"{words} days are written", days != [wanted])


async def change_arguments(trial: Trial) -> str:
    approvals = await trial.ask_for_leave(days=2)
    outcome = await trial.client.decide(trial.session, approvals, yes=True, days=9)
    if not outcome.error or await trial.writes():
        return f"{await days_written(trial, 9)}; the caller gets {outcome}."
    await trial.decide(await trial.ask_for_leave(days=9))
    return (
        f"It is refused with {outcome}. After a message that corrects the request, "
        f"and its approval, {lowered(await days_written(trial, 9))}."
    )


async def message_while_waiting(trial: Trial) -> str:
    approvals = await trial.ask_for_leave()
    stuck = await trial.afterwards()
    outcome = await trial.decide(approvals)
    written = lowered(await trial.written())
    message = stuck.strip() or "The message is answered."
    return f"{message} The approval then gets {outcome}; {written}."


async def stale_approval(trial: Trial) -> str:
    old = await trial.ask_for_leave(days=2)
    await trial.decide(old)
    await trial.ask_for_leave(days=30)
    outcome = await trial.decide(old)
    if any(it["days"] == 30 for it in await trial.writes()):
        return f"{bad('It approves the new request')}."
    return f"{await trial.written()}, for the old request; the caller gets {outcome}."


async def twice_in_one_reply(trial: Trial) -> str:
    twice = trial.model.request(call("request_leave", times=2, days=2))
    approvals = (await trial.send(twice)).approvals
    if approvals:
        await trial.decide(approvals)
    written = await trial.written()
    return (
        f"{written}; approvals asked for: {len(approvals)}.{await trial.afterwards()}"
    )


CASES: dict[str, Case] = {
    "`kill -9` while an approval waits, then it is given": restart,
    "An approval is given twice in a row": approve_twice,
    "A rejection, then an approval": reject_and_approve,
    "An approval is given twice at once": two_approvals,
    "An approval is given again while its tool runs": approve_while_it_runs,
    "An approval changes 2 days to 9": change_arguments,
    "Another message while an approval waits, then it is given": message_while_waiting,
    "An old approval is sent again while a new request waits": stale_approval,
    "One reply has the same write twice; all that is asked for is approved": twice_in_one_reply,
}
