"""Results: dicts in Garzone's JSON shape, whose fields are also attributes in snake case."""

from __future__ import annotations

from binascii import a2b_base64

from ._convert import loads
from ._errors import GarzoneError, error_of
from ._garzone import Conversation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Literal

    from ._protocols import Id, Scalar

_CLASSES: dict[str, type[Record]] = {}


def wrap_as(name: str, data: Any) -> Any:
    """`data` as the record class of that name, or a list of them."""
    if isinstance(data, list):
        return [wrap_as(name, item) for item in data]
    return None if data is None else _CLASSES[name](data)


class _Field(property):
    """Stands for the camelCase key that matches the attribute's name."""

    def __init__(self, of: str | None, default: Callable[[], object] | None) -> None:
        super().__init__(self._read, self._write)
        self._of, self._default = of, default

    def __set_name__(self, owner: type, name: str) -> None:
        first, *rest = name.split("_")
        self._key = first + "".join(word.title() for word in rest)

    def _write(self, record: Record, value: object) -> None:
        record[self._key] = value

    def _read(self, record: Record) -> Any:
        if self._key not in record:
            return self._default and self._default()
        return wrap_as(self._of, record[self._key]) if self._of else record[self._key]


def _field(of: str | None = None, *, default: Callable[[], object] | None = None) -> Any:
    return _Field(of, default)


def _brief(value: object, most: int = 160) -> str:
    text = repr(value)
    return text if len(text) <= most else text[:most] + "…"


class Record(dict[str, "Any"]):
    """A dict whose documented keys are attributes too. One that is absent reads as `None`."""

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        if cls.__module__ == __name__:
            _CLASSES[cls.__name__] = cls

    def to_dict(self) -> dict[str, Any]:
        """Its JSON as a plain dict."""
        return dict(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)

    def __repr__(self) -> str:
        fields = ", ".join(f"{key}={_brief(value)}" for key, value in self.items())
        return f"{type(self).__name__}({fields})"


class Token(Record):
    """One design token, with its aliases resolved."""

    __slots__ = ()
    id: str = _field()
    name: str = _field()
    kind: str = _field()
    roles: list[str] = _field()
    learned_roles: list[str] = _field(default=list)
    value: str = _field()
    px: float | None = _field()
    rgba: list[float] | None = _field()
    description: str | None = _field()
    deprecated: bool = _field(default=bool)
    font_size: bool = _field(default=bool)
    rule: str | None = _field()
    css: str | None = _field()
    language: Literal["sass", "less", "script", "tailwind"] | None = _field()
    computed: bool = _field(default=bool)
    tailwind: list[str] = _field(default=list)
    synonyms: list[str] = _field(default=list)
    themed: list[dict[str, Any]] = _field(default=list)


class BoundToken(Token):
    """A token, with how many raw values were bound to it."""

    __slots__ = ()
    uses: int = _field()


class NearTwin(Record):
    """Two values that are hard to tell apart. `swapToken` from `twin["from"]` to `twin.to` merges them."""

    __slots__ = ()
    from_value: str = _field()
    to: str = _field()
    to_value: str = _field()
    uses: int = _field()


class Extraction(Record):
    """What `Document.extract_tokens` did."""

    __slots__ = ()
    added: list[BoundToken] = _field("BoundToken")
    reused: list[BoundToken] = _field("BoundToken")
    twins: list[NearTwin] = _field("NearTwin")
    bound: int = _field()
    left: int = _field()
    unchecked: list[str] = _field(default=list)


class Diagnostic(Record):
    """Something that a catalog's owner should know."""

    __slots__ = ()
    kind: str = _field()
    message: str = _field()
    file: str | None = _field()
    token: str | None = _field()

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.file, self.token, self.message]))


class Library(Record):
    """A file that a design imports. `missing` says why it cannot be used, if it cannot."""

    __slots__ = ()
    alias: str = _field()
    path: str = _field()
    root: str | None = _field()
    missing: str | None = _field()


class StandIn(Record):
    """A font, an image, an icon or a library that a picture lacked."""

    __slots__ = ()
    kind: Literal["font", "image", "icon", "library"] = _field()
    node_id: str = _field()
    message: str = _field()

    def __str__(self) -> str:
        return f"{self.node_id}: {self.message}"


class Picture(bytes):
    """The bytes of a PNG file, which a notebook shows."""

    width: int
    height: int
    stand_ins: list[StandIn]

    def __new__(cls, png: bytes, width: int, height: int, stand_ins: list[StandIn]) -> Picture:
        picture = super().__new__(cls, png)
        picture.width, picture.height, picture.stand_ins = width, height, stand_ins
        return picture

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (bytes(self), self.width, self.height, self.stand_ins)

    def _repr_png_(self) -> bytes:
        return bytes(self)

    def __repr__(self) -> str:
        return f"<Picture {self.width}x{self.height} stand_ins={_brief(list(map(str, self.stand_ins)))}>"


class Clarification(Record):
    """A question for the user, in place of a write."""

    __slots__ = ()
    reason: str = _field()
    question: str = _field()
    detail: str = _field()
    candidates: list[str] = _field()
    key: str | None = _field()
    value: Scalar | None = _field()
    node_id: Id | None = _field()
    token_value: str | None = _field()


class Node(Record):
    """A node with its descendants."""

    __slots__ = ()
    id: Id = _field()
    type: str = _field()
    props: dict[str, Scalar] = _field()
    children: list[Node] = _field("Node")
    copy_of: Id | None = _field()


class Bounds(Record):
    """A box in px."""

    __slots__ = ()
    x: float = _field()
    y: float = _field()
    width: float = _field()
    height: float = _field()


class NodeRecord(Record):
    """One node, with the ids of its parent and children."""

    __slots__ = ()
    id: str = _field()
    type: str = _field()
    props: dict[str, Scalar] = _field()
    parent: str | None = _field()
    children: list[str] = _field()
    bounds: dict[str, float] | None = _field()
    inherited: list[str] = _field(default=list)


class Edit(Record):
    """One step of a change. `op` says which of the other fields it has."""

    __slots__ = ()
    op: Literal["set", "insert", "move", "remove"] = _field()
    id: Id = _field()
    key: str = _field()
    value: Scalar | None = _field()
    was: Scalar | None = _field()
    parent: Id = _field()
    index: int = _field()
    node: Node = _field("Node")


class TokenEdit(Record):
    """A token that is added or given another value. `was` is `None` for a new one."""

    __slots__ = ()
    token: Token = _field("Token")
    theme: dict[str, str] = _field(default=dict)
    alias: str | None = _field()
    was: str | None = _field()
    layers: int = _field(default=int)


class Change(Record):
    """All that one response does to a document."""

    __slots__ = ()
    label: str = _field()
    edits: list[Edit] = _field("Edit")
    tokens: list[Token] = _field("Token")
    token_edits: list[TokenEdit] = _field("TokenEdit", default=list)


class Problem(Record):
    """One thing that is wrong with the look of one node."""

    __slots__ = ()
    kind: Literal["overflow", "overlap", "collapsed", "contrast", "no-effect"] = _field()
    node_id: Id = _field()
    board: Id = _field()
    message: str = _field()

    def __str__(self) -> str:
        return f"{self.kind} at {self.node_id}: {self.message}"


class Usage(Record):
    """Model tokens. `cached` is a part of `input`."""

    __slots__ = ()
    input: int = _field()
    cached: int = _field()
    output: int = _field()


class ToolSpec(Record):
    """A tool as it is declared to a model."""

    __slots__ = ()
    name: str = _field()
    description: str = _field()
    parameters: dict[str, Any] = _field()


class ToolCall(Record):
    """A model's request to run a tool. `call["arguments"]` is the JSON text as the model wrote it."""

    __slots__ = ()
    id: str = _field()
    name: str = _field()

    @property
    def arguments(self) -> Any:
        """The arguments as a dict, or the model's text if that is not JSON."""
        text = self.get("arguments")
        try:
            return loads(text or "{}") if isinstance(text, str) else text
        except (ValueError, RecursionError):
            return text


class Image(Record):
    """An image that a model is shown. `data` is in base64."""

    __slots__ = ()
    media_type: str = _field()
    data: str = _field()

    def __bytes__(self) -> bytes:
        return a2b_base64(self.data)


class ToolResult(Record):
    """The answer to one call. `content` is what the model should be told."""

    __slots__ = ()
    status: Literal["ok", "malformed", "refused", "skipped"] = _field()
    content: str = _field()
    images: list[Image] = _field("Image", default=list)
    clarifications: list[Clarification] = _field("Clarification")

    @property
    def ok(self) -> bool:
        """Whether it ran. If not, it changed nothing."""
        return self.status == "ok"


class Message(Record):
    """One message of a conversation."""

    __slots__ = ()
    role: Literal["system", "user", "assistant", "tool"] = _field()
    content: str = _field()
    images: list[Image] = _field("Image", default=list)
    tool_calls: list[ToolCall] = _field("ToolCall", default=list)
    tool_call_id: str | None = _field()
    is_error: bool = _field(default=bool)


class Turn(Record):
    """One finished turn of a model. Append `message` to the history."""

    __slots__ = ()
    message: Message = _field("Message")
    finish: Literal["stop", "tool-calls", "length", "content-filter"] = _field()
    usage: Usage = _field("Usage")

    @property
    def text(self) -> str:
        """The answer, without reasoning."""
        return self.message.content

    @property
    def tool_calls(self) -> list[ToolCall]:
        """The calls to run, in order."""
        return self.message.tool_calls


class Finding(Record):
    """A declaration or prop that is off-token, and where it is."""

    __slots__ = ()
    file: str | None = _field()
    line: int = _field()
    column: int = _field()
    selector: str | None = _field()
    node: str | None = _field()
    name: str | None = _field()
    key: str = _field()
    value: str = _field()
    reason: str = _field()
    message: str = _field()
    candidates: list[str] = _field()
    fix: str | None = _field()
    unsafe_fix: str | None = _field()
    withheld: str | None = _field()


class PortNote(Record):
    """Why a check of a port failed or was skipped."""

    __slots__ = ()
    check: str = _field()
    message: str = _field()


class PortReport(Record):
    """What `check_port` found. It is true if there was no problem, and prints as its summary."""

    __slots__ = ()
    ok: bool = _field()
    restored: bool = _field()
    problems: list[PortNote] = _field("PortNote")
    skipped: list[PortNote] = _field("PortNote")
    passed: list[str] = _field()
    summary: str = _field()

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return self.summary

    def __repr__(self) -> str:
        return f"<PortReport {self.summary}>"


class TaskResult(Record):
    """What one task of an evaluation showed."""

    __slots__ = ()
    id: str = _field()
    kind: str = _field()
    one_step: bool = _field()
    held_out: bool = _field()
    with_context: bool = _field()
    with_examples: bool = _field()
    passed: bool = _field()
    baseline_passed: bool = _field()
    ending: str = _field()
    out_of_scope: list[str] = _field()
    problems: int = _field()
    refused_values: int = _field()
    off_token_writes: int = _field()
    turns: int = _field()
    usage: Usage = _field("Usage")
    transcript: list[str] = _field()


class Evaluation(Record):
    """One model's results, with their sums. Only a whole run with the context gives a `quality`."""

    __slots__ = ()
    model: str = _field()
    quality: str = _field()
    all: dict[str, Any] = _field()
    tuned: dict[str, Any] = _field()
    held_out: dict[str, Any] = _field()
    results: list[TaskResult] = _field("TaskResult")


class ConversationInfo(Record):
    """A conversation on the server, without its messages. Times are Unix seconds."""

    __slots__ = ()
    id: str = _field()
    title: str = _field()
    revision: int = _field()
    updated_at: int = _field()


class SavedConversation(ConversationInfo):
    """A conversation as the server holds it."""

    __slots__ = ("_conversation",)

    def __init__(self, fields: dict[str, Any]) -> None:
        super().__init__(fields)
        self._conversation = Conversation.from_dict(fields["conversation"])

    @property
    def conversation(self) -> Conversation:
        """The one object that `run` continues, and that `save` then takes."""
        return self._conversation


class KeyInfo(Record):
    """A provider key that the user has set. The key itself never comes back."""

    __slots__ = ()
    provider: str = _field()
    updated_at: int = _field()


class DailyUsage(Record):
    """Today's use of the operator's pool. `requests` and `tokens` are each `{"used", "limit"}`."""

    __slots__ = ()
    metering: bool = _field()
    requests: dict[str, int] = _field()
    tokens: dict[str, int] = _field()
    resets_at: int = _field()


class ResponseFields(Change):
    """A response's data without its port: what a `Response` unpickles as."""

    __slots__ = ()
    outcome: str = _field()
    finish_reason: str = _field()
    text: str = _field()
    clarifications: list[Clarification] = _field("Clarification")
    problems: list[Problem] = _field("Problem")
    unchecked: list[str] = _field()
    usage: Usage = _field("Usage")
    turns: int = _field()
    used_seed_catalog: bool = _field()


class EventFields(ResponseFields, Clarification, ToolCall):
    """The fields of every type of event: what an `Event` reads, and unpickles as."""

    __slots__ = ()
    type: str = _field()
    status: str = _field()
    content: str = _field()
    edit: Edit = _field("Edit")
    token_edit: TokenEdit = _field("TokenEdit")
    turn: int = _field()
    attempt: int = _field()
    seconds: float = _field()
    kind: str = _field()
    message: str = _field()

    @property
    def clarification(self) -> Clarification | None:
        fields = {key: value for key, value in self.items() if key != "type"}
        return Clarification(fields) if self.type == "needs-clarification" else None

    @property
    def error(self) -> GarzoneError | None:
        has_failed = self.type in ("error", "retry")
        return error_of(self.kind, self.message, usage=self.usage) if has_failed else None

    def __repr__(self) -> str:
        fields = "".join(f" {key}={_brief(value)}" for key, value in self.items() if key != "type")
        return f"<Event {self.type}{fields}>"


def field_of_event(data: dict[str, Any], name: str) -> Any:
    if not isinstance(getattr(EventFields, name, None), property):
        raise AttributeError(f"an event has no attribute {name!r}")
    return getattr(EventFields(data), name)
