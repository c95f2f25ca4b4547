"""What a tool is handed as `tool_context`."""

from __future__ import annotations

import datetime as dt
import json
from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from ._adk_context import AdkNames
from ._artifacts import Artifacts
from ._channel import Link
from ._memory import Memory
from ._plain import plain
from ._records import Collections
from ._state import State

T = TypeVar("T")


class ToolContext(AdkNames):
    """The circumstances of one call. The model neither sees nor sets them."""

    __slots__ = ("_link",)

    def __init__(self, link: Link, call: dict[str, Any]) -> None:
        self._link = link
        self._call = call
        self._state = State(link, call["state"])
        self._memory = Memory(link)
        self._artifacts = Artifacts(link)

    @property
    def state(self) -> State:
        """Small notes that outlive the call. The model sees them."""
        return self._state

    @property
    def records(self) -> Collections:
        """The agent's collections, by name: `records("notes")`."""
        return Collections(self._link)

    @property
    def memory(self) -> Memory:
        """What the agent remembers of this user."""
        return self._memory

    @property
    def artifacts(self) -> Artifacts:
        """Named, versioned files."""
        return self._artifacts

    @property
    def user(self) -> str:
        """The name of the user who is asking."""
        return str(self._call["user"])

    def has_role(self, role: str) -> bool:
        """Whether that user has a role."""
        return role in self._call["roles"]

    @property
    def language(self) -> Literal["ko", "en"]:
        """The language to reply in."""
        return "ko" if self._call["language"] == "ko" else "en"

    def pick(self, korean: T, english: T) -> T:
        """The one of two wordings that is in that language."""
        return korean if self.language == "ko" else english

    @property
    def asked_at(self) -> dt.datetime:
        """When the user asked, in their zone. It stays the same until the commit."""
        return _moment(**self._link.ask("asked_at"))

    def now(self) -> dt.datetime:
        """The present, for checking conditions. Do not store it: it differs on approval."""
        return _moment(**self._link.ask("now"))

    def new_id(self) -> str:
        """For a write: a new id, which is the same when the call is planned again."""
        return str(self._link.ask("new_id"))

    @property
    def idempotency_key(self) -> str:
        """For an action: a key that names this call, for services that drop repeats."""
        return str(self._link.ask("idempotency_key"))

    def predict(
        self, state: Any, questions: Mapping[str, Any], **controls: Any
    ) -> dict[str, Any]:
        """Answers typed questions about a text, an object or a list of turns."""
        request = json.dumps(
            {"state": state, "questions": questions, **controls},
            default=lambda value: plain(value, "the state"),
        )
        return dict(self._link.ask("predict", request=request))

    def email_state(self, subject: str, body: str, sender: str = "") -> dict[str, str]:
        """A mail as a state, without quoted history, signatures and disclaimers."""
        mail = {"subject": subject or "", "body": body or "", "sender": sender or ""}
        return dict(self._link.ask("email_state", **mail))

    def __getattr__(self, name: str) -> Any:
        known = ", ".join(name for name in dir(ToolContext) if name[0] != "_")
        raise AttributeError(
            f"tool_context.{name} is not supported in Biseo.\nIt has: {known}"
        )


def _moment(microseconds: int, offset: int, zone: str | None) -> dt.datetime:
    import zoneinfo

    epoch = dt.datetime(1970, 1, 1, tzinfo=dt.timezone.utc)
    moment = epoch + dt.timedelta(microseconds=microseconds)
    try:
        return moment.astimezone(zoneinfo.ZoneInfo(zone or ""))
    except (ValueError, zoneinfo.ZoneInfoNotFoundError):
        # The zone is a bare offset, or this machine has no time zone database.
        return moment.astimezone(dt.timezone(dt.timedelta(seconds=offset)))
