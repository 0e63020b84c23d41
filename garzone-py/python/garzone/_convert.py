"""From what Python users naturally pass to Garzone's JSON, and back. The native module calls these."""

from __future__ import annotations

import json
import os
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import AsyncGeneratorType as AsyncGeneratorType
from types import CoroutineType as CoroutineType
from types import GeneratorType as GeneratorType

from ._errors import error_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ID_KEYS = ("id", "parent", "copyOf", "nodeId", "board")
_HOLDER_KEYS = ("edit", "edits", "node", "children", "problems")
_CAMEL_CASE = {"tool_calls": "toolCalls", "tool_call_id": "toolCallId", "is_error": "isError"}


class _NoJsonError(Exception):
    """Tells the encoder's complaint from an exception in the user's code, such as a generator."""


def _plain(value: Any) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "to_dict"):
        return value.to_dict()
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    if hasattr(value, "__index__"):
        return int(value)
    if hasattr(value, "__float__"):
        return float(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes | bytearray):
        return list(value)
    raise _NoJsonError(f"{type(value).__name__} is not JSON data")


loads = json.JSONDecoder().decode
_encode = json.JSONEncoder(allow_nan=False, ensure_ascii=False, separators=(",", ":"), default=_plain).encode


def dumps(value: object, kind: str, what: str) -> str:
    try:
        return _encode(value)
    except (_NoJsonError, TypeError, ValueError, RecursionError) as error:
        if _came_through_plain(error) and not isinstance(error, _NoJsonError | RecursionError):
            raise
        raise error_of(kind, f"{what}: {error}") from None


def dumps_records(records: Any) -> str:
    """The answer of `read_nodes`. NaN becomes null, and half a surrogate pair an escape."""
    records = list(records) if isinstance(records, Iterator) else records
    try:
        text = _encode(records)
        text.encode()
    except (_NoJsonError, TypeError, ValueError, RecursionError) as error:
        if _came_through_plain(error) and not isinstance(error, _NoJsonError | RecursionError):
            raise
        if not isinstance(records, list | tuple):
            return dumps(records, "port", "read_nodes")
        return f"[{','.join(map(_dumps_record, records))}]"
    return text


def _dumps_record(record: Any) -> str:
    try:
        return json.dumps(json.loads(json.dumps(record, default=_plain), parse_constant=lambda _: None))
    except (_NoJsonError, TypeError, ValueError, RecursionError) as error:
        id = record.get("id") if isinstance(record, Mapping) else getattr(record, "id", None)
        raise error_of("port", f"read_nodes: node {json.dumps(str(id))}: {error}") from None


def _came_through_plain(error: Exception) -> bool:
    entry = error.__traceback__
    while entry and entry.tb_frame.f_code is not _plain.__code__:
        entry = entry.tb_next
    return entry is not None


def refuse_async(returned: object) -> None:
    """What an `async def` returns has not run, and never will."""
    if isinstance(returned, CoroutineType):
        returned.close()
    if isinstance(returned, CoroutineType | AsyncGeneratorType):
        raise TypeError(f"{returned.__qualname__} is async, but Garzone's callbacks are plain functions")


def paths_in(value: Any) -> list[str] | None:
    items = value if isinstance(value, list | tuple) and value else [value]
    if all(isinstance(item, str | os.PathLike) for item in items):
        return [os.fspath(item) for item in items]
    return None


def flat_paths(arguments: Iterable[Any]) -> list[str]:
    """The paths among `*paths`, each of which may be an iterable of paths, such as a glob."""
    groups = ([each] if isinstance(each, str | bytes | os.PathLike) else each for each in arguments)
    paths = [os.fsdecode(path) for group in groups for path in group]
    if not paths:
        raise error_of("invalid_input", "no path was given")
    return paths


def as_bytes(image: object) -> object:
    """The content of an image that is given in memory. Anything else stays as it is."""
    if isinstance(image, Mapping) and "data" in image:
        return a2b_base64(image["data"])
    return bytes(image) if isinstance(image, bytearray | memoryview) else image


def image_sources(images: Any) -> list[object]:
    is_one = isinstance(images, str | bytes | bytearray | memoryview | Mapping) or not isinstance(
        images, Iterable
    )
    return [as_bytes(image) for image in ([images] if is_one else images)]


def _image_in(image: object) -> object:
    if isinstance(image, bytes | bytearray | memoryview):
        return {"data": b2a_base64(image, newline=False).decode()}
    return image


def takes_two(method: Callable[..., object]) -> bool:
    """Tells a port's optional method from a host's own of the same name."""
    from inspect import signature

    try:
        signature(method).bind(None, None)
    except (TypeError, ValueError):
        return False
    return True


def in_order(answers: object, ids: list[str | int]) -> object:
    """The answer of `read_nodes` or `measure`, which may be a mapping by id."""
    return [answers.get(id) for id in ids] if isinstance(answers, Mapping) else answers


def has_integer_root(selection: Any) -> bool:
    root = selection["root"] if isinstance(selection, Mapping) else getattr(selection, "root", "")
    return not isinstance(root, str)


def with_integer_ids(data: Any) -> Any:
    """Ids, edits or what holds them, with each id that is a decimal integer as an `int`."""
    if isinstance(data, str):
        is_integer = data.removeprefix("-").isdecimal() and len(data) <= 20 and str(int(data)) == data
        return int(data) if is_integer else data
    if isinstance(data, list):
        return [with_integer_ids(item) for item in data]
    if isinstance(data, dict) and data.get("type") not in ("tool-call", "tool-result"):
        for key in _ID_KEYS + _HOLDER_KEYS:
            if key in data:
                data[key] = with_integer_ids(data[key])
    return data


def _without_envelope(item: Any) -> Any:
    """A call or a tool, which Chat Completions wraps in `{"type": "function", "function": ...}`."""
    return {**item, **item["function"]} if isinstance(item, Mapping) and "function" in item else item


def _message_in(message: Any) -> Any:
    if not isinstance(message, Mapping):
        return message
    fields = {_CAMEL_CASE.get(key, key): value for key, value in message.items() if value is not None}
    if "toolCalls" in fields:
        fields["toolCalls"] = [_without_envelope(call) for call in fields["toolCalls"]]
    if "images" in fields:
        fields["images"] = [_image_in(image) for image in fields["images"]]
    return fields


def messages_in(messages: Any) -> list[Any]:
    if isinstance(messages, str):
        return [{"role": "user", "content": messages}]
    return [_message_in(message) for message in ([messages] if isinstance(messages, Mapping) else messages)]


def tools_in(tools: Iterable[Any] | None) -> list[Any]:
    return [_without_envelope(tool) for tool in tools or ()]


def script_in(turns: Iterable[Any]) -> list[Any]:
    return [{"text": turn} if isinstance(turn, str) else turn for turn in turns]


def reader_of_reply(reply: Any) -> Callable[[], Any]:
    """A function that gives each piece of a driver's text, and then its turn in Garzone's JSON."""
    return _parts_of_reply(reply).__next__


def _parts_of_reply(reply: Any) -> Iterator[Any]:
    if not isinstance(reply, Iterator):
        yield _turn_in(_fields_in(reply), "")
        return
    pieces: list[str] = []
    fields: dict[str, Any] = {}
    while True:
        try:
            part = next(reply)
        except StopIteration as end:
            _add_fields(fields, end.value)
            break
        if isinstance(part, str):
            pieces.append(part)
            yield part
        else:
            _add_fields(fields, part)
            yield ""  # The loop looks for a cancellation at each piece of text.
    yield _turn_in(fields, "".join(pieces))


def _fields_in(reply: Any) -> dict[str, Any]:
    if not isinstance(reply, str | Mapping):
        raise error_of("protocol", f"a driver gives a str, a dict or a Turn, not {type(reply).__name__}")
    fields: dict[str, Any] = _message_in({"text": reply} if isinstance(reply, str) else reply)
    return fields


def _add_fields(fields: dict[str, Any], part: Any) -> None:
    """A stream may bring its calls one by one, and its usage last. `None` is an empty delta."""
    for key, value in _fields_in({} if part is None else part).items():
        if key in fields and key in ("calls", "toolCalls"):
            value = [*fields[key], *value]
        elif key in fields and key in ("text", "content"):
            value = fields[key] + value
        fields[key] = value


def _turn_in(fields: dict[str, Any], streamed: str) -> dict[str, Any]:
    finish, usage = fields.pop("finish", None), fields.pop("usage", {})
    message = {"role": "assistant", "content": streamed, **_message_in(fields.pop("message", {})), **fields}
    if "text" in message:
        message["content"] = message.pop("text")
    if "calls" in message:
        message["toolCalls"] = message.pop("calls")
    usual_finish = "tool-calls" if message.get("toolCalls") else "stop"
    return {"message": message, "finish": finish or usual_finish, "usage": usage}
