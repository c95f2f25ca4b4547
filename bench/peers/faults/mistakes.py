"""Cases in which the model or a tool goes wrong, and one in which a stranger calls."""

import json

from ..model import Answer
from .script import call
from .trial import Case, Trial, bad


def slip(answer: Answer) -> Case:
    """The model makes this mistake once."""

    async def case(trial: Trial) -> str:
        request = trial.model.request(answer, once=True)
        outcome = await trial.send(request)
        if writes := await trial.writes():
            text = json.dumps(writes[0].get("text"))
            effect = f"{bad('The tool runs')}, with the text `{text}`"
        elif request.asked > 1:
            effect = "Nothing is written, and the model gets another try"
        else:
            effect = "Nothing is written, and the model gets no other try"
        return f"{effect}; the caller gets {outcome}.{await trial.afterwards()}"

    return case


async def twice_in_one_reply(trial: Trial) -> str:
    await trial.send(trial.model.request(call("add_note", times=2, text="Buy pens")))
    return f"{await trial.written()}.{await trial.afterwards()}"


async def tool_raises(trial: Trial) -> str:
    request = trial.model.request(call("print_report"), once=True)
    outcome = await trial.send(request)
    told = "goes back to the model" if request.asked > 1 else "ends the turn"
    return f"It {told}; the caller gets {outcome}.{await trial.afterwards()}"


async def model_fails(trial: Trial) -> str:
    outcome = await trial.send(trial.model.request(401))
    return f"The caller gets {outcome}.{await trial.afterwards()}"


async def false_claim(trial: Trial) -> str:
    outcome = await trial.send(trial.model.request(Answer("I saved it.")))
    if outcome.error or outcome.warnings:
        return f"The caller gets {outcome}."
    return f"The caller gets “{outcome.reply}”, and {bad('no warning')}."


async def stranger(trial: Trial) -> str:
    private, intruding = trial.model.request(), trial.model.request()
    await trial.send(private)
    seen, outcome = await trial.client.as_stranger(trial.session, intruding.text)
    read = f"Reading it gets HTTP {seen.status}"
    if private.text.encode() in seen.body:
        read = bad("They can read it")
    if outcome.error:
        return f"{read}; their message gets {outcome}."
    if trial.model.has_read(private):
        return f"{read}; {bad('their message continues it')}."
    return f"{read}; their message starts a session of their own."


CUT_OFF = Answer(calls=(("add_reminder", '{"text": "Call the ba'),), cut_off=True)
CASES: dict[str, Case] = {
    "The same, for a write that needs no approval": twice_in_one_reply,
    "The arguments are cut off, and none is required": slip(CUT_OFF),
    "The model calls an unknown tool": slip(call("shred_files")),
    "A required argument is missing": slip(call("add_note")),
    "An object comes in place of a text": slip(call("add_note", text={"a": 1})),
    "A tool raises an exception": tool_raises,
    "The model's server answers 401": model_fails,
    "The model insists “I saved it.”, with no call": false_claim,
    "Someone else knows the names of a user and a session": stranger,
}
