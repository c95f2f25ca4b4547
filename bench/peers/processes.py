"""CPU time and memory of a process with all of its threads and descendants."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

GONE = (FileNotFoundError, ProcessLookupError)
TICK, PAGE = os.sysconf("SC_CLK_TCK"), os.sysconf("SC_PAGE_SIZE")


def stat(pid: int) -> list[str]:
    """The fields of /proc/PID/stat, from the state on."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


def parent(pid: int) -> int:
    return int(stat(pid)[1])


def family(root: int) -> list[int]:
    children: dict[int, list[int]] = {}
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with suppress(*GONE):
            children.setdefault(parent(pid), []).append(pid)
    members = [root]
    for member in members:
        members += children.get(member, [])
    return members


def total(root: int, measure: Callable[[int], float]) -> float:
    amount = 0.0
    for pid in family(root):
        with suppress(OSError):  # It has ended meanwhile.
            amount += measure(pid)
    return amount


def cpu_seconds(root: int) -> float:
    """User and system time, to the nanosecond. Children that have ended count in ticks."""

    def of(pid: int) -> float:
        clock = (~pid << 3) | 2  # What clock_getcpuclockid(3) returns.
        ended = sum(map(int, stat(pid)[13:15])) / TICK
        return time.clock_gettime_ns(clock) / 1e9 + ended

    return total(root, of)


def resident_mb(root: int) -> float:
    """A sum of RSS, so pages that processes share count once for each."""
    return total(
        root,
        lambda pid: int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * PAGE / 1e6,
    )


def peak_resident_mb(root: int) -> float:
    """A sum of each living process's highest RSS."""

    def of(pid: int) -> float:
        _, found, rest = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")
        return int(rest.split()[0]) * 1024 / 1e6 if found else 0

    return total(root, of)
