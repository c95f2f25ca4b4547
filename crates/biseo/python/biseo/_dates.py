"""Dates in the user's own words. The runtime reads them, so the trace shows both."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass
from typing import Any

from ._channel import Link
from ._plain import plain


@dataclass(frozen=True)
class Resolved:
    """When something happens, in the user's time zone. No `time` means all day."""

    date: dt.date
    time: dt.time | None = None
    end_date: dt.date | None = None
    end_time: dt.time | None = None
    #: An RFC 5545 recurrence rule, without `RRULE:`.
    rrule: str | None = None

    def describe(self) -> str:
        """In the user's language: "7월 14일(화) 15:00" or "Tue, Jul 14, 15:00"."""
        return str(Link.current().ask("describe", date=plain(self, "the date")))


@dataclass(frozen=True)
class Period:
    """The days that a search covers, both included. None is an open end."""

    first: dt.date | None = None
    last: dt.date | None = None
    #: The earliest and the latest time of day.
    times: tuple[dt.time, dt.time] | None = None


class When(str):
    """The user's own words for a date, or ISO 8601.

    Reading words that are unclear ends the turn with a question to the user.
    """

    # A default such as When("tomorrow") outlives its call, and its reading must not.
    _reading: tuple[object, Resolved] | None = None

    def resolve(self) -> Resolved:
        """The date of something to be booked."""
        link = Link.current()
        if self._reading is None or self._reading[0] is not link.identity:
            self._reading = link.identity, _resolved(link.ask("resolve", words=self))
        return self._reading[1]

    @property
    def date(self) -> dt.date:
        """Short for `resolve().date`."""
        return self.resolve().date

    @property
    def time(self) -> dt.time | None:
        """Short for `resolve().time`."""
        return self.resolve().time

    def describe(self) -> str:
        """Short for `resolve().describe()`."""
        return self.resolve().describe()

    def period(self) -> Period:
        """The days and hours to search, which may be vaguer: "this month", "내일 오후"."""
        found = Link.current().ask("period", words=self)
        times = [dt.time.fromisoformat(time) for time in found.get("times", ())]
        hours = (times[0], times[1]) if times else None
        return Period(_day(found.get("first")), _day(found.get("last")), hours)

    def past_day(self) -> dt.date:
        """The day of something that has happened: "Monday" is the latest one."""
        return dt.date.fromisoformat(Link.current().ask("past_day", words=self))

    def reschedule(self, current: Resolved) -> Resolved:
        """The new date of something that moves. What the words leave out stays."""
        date = plain(current, "the date")
        return _resolved(Link.current().ask("reschedule", words=self, current=date))

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema

        return core_schema.no_info_after_validator_function(cls, handler(str))

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> dict[str, str]:
        return {"type": "string", "format": "when"}


def _day(text: str | None) -> dt.date | None:
    return dt.date.fromisoformat(text) if text else None


def _time(text: str | None) -> dt.time | None:
    return dt.time.fromisoformat(text) if text else None


def _resolved(found: dict[str, str]) -> Resolved:
    return Resolved(
        dt.date.fromisoformat(found["date"]),
        _time(found.get("time")),
        _day(found.get("end_date")),
        _time(found.get("end_time")),
        found.get("rrule"),
    )
