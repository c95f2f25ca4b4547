"""Just enough HTTP/1.1, on bare protocols: the harness shares its cores with what it measures."""

import asyncio
import json
import re
from dataclasses import dataclass
from typing import Any, cast

LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)", re.IGNORECASE)
CHUNKED = re.compile(rb"\r\ntransfer-encoding: *chunked", re.IGNORECASE)
# One buffer serves every connection, as each read is copied out before the next.
READ = memoryview(bytearray(1 << 20))


def compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()


class Messages(asyncio.BufferedProtocol):
    """Cuts a stream into requests or responses. asyncio sets TCP_NODELAY by itself."""

    transport: asyncio.Transport

    def __init__(self) -> None:
        self.unread = bytearray()

    def received(self, head: bytes, body: bytes) -> None:
        raise NotImplementedError

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def get_buffer(self, sizehint: int) -> memoryview:
        return READ

    def buffer_updated(self, nbytes: int) -> None:
        """Neither side pipelines, so the buffer holds one message at most."""
        unread = self.unread
        unread += READ[:nbytes]
        start = unread.find(b"\r\n\r\n") + 4
        if start < 4:
            return
        head = bytes(unread[:start])
        if length := LENGTH.search(head):
            if len(unread) < start + int(length[1]):
                return
        elif CHUNKED.search(head) and not unread.endswith(b"\r\n0\r\n\r\n"):
            return
        body = bytes(memoryview(unread)[start:])
        unread.clear()
        self.received(head, body if length else unchunk(body))


def unchunk(body: bytes) -> bytes:
    pieces = []
    while body:
        size, _, body = body.partition(b"\r\n")
        pieces.append(body[: int(size, 16)])
        body = body[int(size, 16) + 2 :]
    return b"".join(pieces)


def request(path: str, body: object = None, headers: str = "") -> bytes:
    """A POST of JSON, or with no body a GET. Each of the headers ends its own line."""
    content = b"" if body is None else compact(body)
    return (
        f"{'POST' if content else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{headers}"
        f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n"
    ).encode() + content


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    """0 if the connection was lost first."""
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


LOST = Response(0, b"The connection was lost.")


class Connection(Messages):
    """A client's connection, which is kept alive."""

    awaited: asyncio.Future[Response] | None = None

    def send(self, message: bytes) -> asyncio.Future[Response]:
        awaited = self.awaited = asyncio.get_running_loop().create_future()
        if self.transport.is_closing():
            self.settle(LOST)
        else:
            self.transport.write(message)
        return awaited

    def close(self) -> None:
        self.transport.close()

    def received(self, head: bytes, body: bytes) -> None:
        self.settle(Response(int(head[9:12]), body))

    def connection_lost(self, exc: Exception | None) -> None:
        self.settle(LOST)

    def settle(self, response: Response) -> None:
        if self.awaited and not self.awaited.done():
            self.awaited.set_result(response)


async def connect(port: int) -> Connection:
    loop = asyncio.get_running_loop()
    return (await loop.create_connection(Connection, "127.0.0.1", port))[1]


async def exchange(port: int, message: bytes) -> Response:
    """One request on a connection of its own. Cancelling it hangs up."""
    connection = await connect(port)
    try:
        return await connection.send(message)
    finally:
        connection.close()
