"""A scripted Chat Completions provider that paces its events, and a client that checks each turn."""

from __future__ import annotations

import asyncio
import json
import time
from dataclasses import dataclass
from typing import Any

WORDS = [f"word{index} " for index in range(30)]
ARGUMENTS = json.dumps({"nodeIds": ["title"], "props": {"text": "Pro", "color": "var(--text-primary)"}})
SYSTEM = "Use the design system's tokens, and ask when a request is ambiguous.\n" * 40
PAUSE = 0.02


def chunk(data: str) -> bytes:
    event = f"data: {data}\n\n".encode()
    return b"%x\r\n%s\r\n" % (len(event), event)


def event(delta: dict[str, Any], finish: str | None = None, **rest: Any) -> bytes:
    choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
    head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "paced"}
    return chunk(json.dumps({**head, "choices": choices, **rest}, separators=(",", ":")))


def call(**fields: Any) -> bytes:
    return event({"tool_calls": [{"index": 0, **fields}]})


HEAD = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"
EVENTS = [
    *(event({"content": word}) for word in WORDS),
    call(id="call_1", type="function", function={"name": "setProp", "arguments": ""}),
    *(call(function={"arguments": ARGUMENTS[at : at + 6]}) for at in range(0, len(ARGUMENTS), 6)),
    event({}, "tool_calls", usage={"prompt_tokens": 1500, "completion_tokens": 60})
    + chunk("[DONE]")
    + b"0\r\n\r\n",
]


class Provider:
    """Sends the first event at once, and each later one after `pause`."""

    def __init__(self) -> None:
        self.pause = PAUSE
        self.last_request = b""
        self.open = self.most_open = 0
        # No turn goes past its first event until this many are open.
        self.crowd = 0
        self.crowded = asyncio.Event()

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                head = (await reader.readuntil(b"\r\n\r\n")).lower()
                length = int(head.partition(b"content-length:")[2].split()[0])
                self.last_request = await reader.readexactly(length)
                await self.answer(writer)
        except (asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
            writer.close()

    async def answer(self, writer: asyncio.StreamWriter) -> None:
        writer.write(HEAD + EVENTS[0])
        self.open += 1
        self.most_open = max(self.most_open, self.open)
        if self.open >= self.crowd:
            self.crowded.set()
        await self.crowded.wait()
        for data in EVENTS[1:]:
            await asyncio.sleep(self.pause)
            writer.write(data)
        self.open -= 1


@dataclass
class Turn:
    first_frame: float
    frames: list[bytes]

    def is_whole(self) -> bool:
        *texts, made, end = (json.loads(frame) for frame in self.frames)
        said = "".join(frame.get("text", "") for frame in texts)
        arguments = made.get("arguments")
        arguments = arguments if isinstance(arguments, str) else json.dumps(arguments)
        return (said, arguments, end["type"]) == ("".join(WORDS), ARGUMENTS, "turn-end")


class Client:
    """One user on one connection."""

    def __init__(self, port: int, token: str) -> None:
        self.port, self.token = port, token

    async def __aenter__(self) -> Client:
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)
        return self

    async def __aexit__(self, *_: object) -> None:
        self.writer.close()

    async def turn(self) -> Turn:
        messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": "Call it Pro"}]
        body = json.dumps({"model": "compatible/paced", "messages": messages})
        head = f"host: localhost\r\nauthorization: Bearer {self.token}\r\ncontent-length: {len(body)}"
        request = f"POST /api/v1/garzone/stream HTTP/1.1\r\n{head}\r\n\r\n{body}".encode()
        start = time.perf_counter()
        self.writer.write(request)
        status = await self.reader.readuntil(b"\r\n\r\n")
        if not status.startswith(b"HTTP/1.1 200"):
            raise ConnectionError(status.decode())
        first, stream = 0.0, b""
        while size := int(await self.reader.readline(), 16):
            stream += (await self.reader.readexactly(size + 2))[:-2]
            first = first or time.perf_counter() - start
        await self.reader.readline()
        return Turn(first, [line[6:] for line in stream.splitlines() if line.startswith(b"data: ")])
