import builtins
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeAlias, final

from typing_extensions import Self, Unpack

from ._errors import GarzoneError
from ._protocols import Driver, Id, ImageSource, Options, Reply, Scalar, StrPath, Tokens, ToolPort
from ._records import (
    Bounds,
    Change,
    Clarification,
    ConversationInfo,
    DailyUsage,
    Diagnostic,
    Edit,
    Evaluation,
    Extraction,
    Finding,
    KeyInfo,
    Library,
    Message,
    Node,
    NodeRecord,
    Picture,
    PortReport,
    Problem,
    SavedConversation,
    TaskResult,
    Token,
    TokenEdit,
    ToolResult,
    ToolSpec,
    Turn,
    Usage,
)

__all__ = [
    "Account",
    "Agent",
    "Cancel",
    "Catalog",
    "Conversation",
    "Document",
    "Event",
    "LintReport",
    "Provider",
    "Response",
    "ScriptedDriver",
    "Session",
    "Verdict",
    "__version__",
    "check_port",
    "check_prop",
    "compose_token_context_message",
    "configure_garzone",
    "evaluate",
    "fix_css",
    "lint",
    "lint_css",
    "lint_source",
    "run_command",
    "subscribe_garzone_config",
    "tool_specs",
]
__version__: str

_Json: TypeAlias = dict[str, Any]
_Ids: TypeAlias = Id | Iterable[Id]
_Grant: TypeAlias = bool | Iterable[str | float]
_Paths: TypeAlias = StrPath | Iterable[StrPath]
_Messages: TypeAlias = str | Iterable[Mapping[str, Any]]
_Model: TypeAlias = str | Driver | Callable[[list[_Json], list[_Json]], Reply | Iterator[Reply]]
_Outcome: TypeAlias = Literal["committed", "pending", "asked", "unchanged"]

def check_prop(key: str, value: object, catalog: Tokens | None = None) -> Verdict:
    """Checks one value against a catalog, by default the seed catalog."""

def compose_token_context_message(catalog: Tokens | None = None, *, for_code: bool = False) -> Message:
    """The system message that tells a model about a catalog; `for_code` is for one that writes code."""

def configure_garzone(port: ToolPort, provider: _Model | None = None) -> Agent:
    """An agent for a document. Without a provider, it uses the model that `GARZONE_MODEL` names."""

def subscribe_garzone_config(
    agent: Agent, listener: Callable[[Literal["port", "provider"]], object]
) -> Callable[[], None]:
    """Calls `listener` when the port or provider is replaced. Returns a function that stops it."""

def tool_specs() -> list[ToolSpec]:
    """The name, description and JSON Schema of each tool."""

def check_port(port: ToolPort) -> PortReport:
    """Reads the page, tries each kind of edit, and reports what the port got wrong."""

def lint(
    *paths: _Paths,
    tokens: Tokens | None = None,
    read_config: bool = False,
    fix: bool = False,
    unsafe_fixes: bool = False,
    diff: bool = False,
    baseline: StrPath | None = None,
    update_baseline: bool = False,
    disable: list[str] = ...,
    exclude: list[str] = ...,
    layout: bool = False,
    fonts: _Paths | None = None,
    **options: Unpack[Options],
) -> LintReport:
    """Checks code, design files and the folders that hold them."""

def lint_css(css: str, tokens: Tokens) -> list[Finding]:
    """The findings in the text of a style sheet."""

def lint_source(text: str, filename: StrPath, tokens: Tokens) -> list[Finding]:
    """The findings in the text of a file that need not exist. `filename` tells the language."""

def fix_css(css: str, tokens: Tokens, *, unsafe_fixes: bool = False) -> tuple[str, int]:
    """The sheet with raw values bound to tokens where that keeps the look, and how many changed."""

def evaluate(
    provider: _Model,
    tasks: str | Iterable[str] | None = None,
    *,
    without_context: bool = False,
    examples: bool | None = None,
    on_result: Callable[[TaskResult], object] | None = None,
    cancel: Cancel | None = None,
) -> Evaluation:
    """Runs the built-in tasks, or those with these ids, and scores the trees that they leave."""

def run_command(args: Sequence[str]) -> int: ...

@final
class Catalog:
    """An immutable set of design tokens, with its options."""

    __hash__: ClassVar[None]  # type: ignore[assignment]
    def __new__(cls, tokens: Tokens, **options: Unpack[Options]) -> Self: ...
    @staticmethod
    def load(*paths: _Paths, **options: Unpack[Options]) -> Catalog: ...
    @staticmethod
    def from_sources(sources: Mapping[str, str], **options: Unpack[Options]) -> Catalog: ...
    @staticmethod
    def from_config(path: StrPath = ".") -> Catalog: ...
    @staticmethod
    def from_json(text: str) -> Catalog: ...
    @staticmethod
    def seed() -> Catalog: ...
    def with_options(self, **options: Unpack[Options]) -> Catalog: ...
    @property
    def tokens(self) -> list[Token]: ...
    @property
    def diagnostics(self) -> list[Diagnostic]: ...
    @property
    def options(self) -> Options: ...
    @property
    def unguarded(self) -> list[str]: ...
    @property
    def themes(self) -> list[str]: ...
    @property
    def is_seed(self) -> bool: ...
    def get(self, spelling: str) -> Token | None: ...
    def to_dict(self) -> _Json: ...
    def to_json(self) -> str: ...
    def __getitem__(self, spelling: str, /) -> Token: ...
    def __contains__(self, spelling: str, /) -> bool: ...
    def __iter__(self) -> Iterator[Token]: ...
    def __len__(self) -> int: ...

@final
class Verdict:
    """The guard's answer. It is true if the value may be written."""

    __hash__: ClassVar[None]  # type: ignore[assignment]
    @property
    def ok(self) -> bool: ...
    @property
    def status(self) -> Literal["ok", "needs-clarification"]: ...
    @property
    def value(self) -> Any: ...
    @property
    def reason(self) -> str | None: ...
    @property
    def question(self) -> str | None: ...
    @property
    def detail(self) -> str | None: ...
    @property
    def candidates(self) -> list[str]: ...
    @property
    def clarification(self) -> Clarification | None: ...
    def to_dict(self) -> _Json: ...
    @staticmethod
    def from_dict(data: Mapping[str, Any]) -> Verdict: ...
    def __bool__(self) -> bool: ...

@final
class Document:
    """A ready-made port over a `.pen` or Garzone JSON file, with undo and redo."""

    def __new__(
        cls,
        root: Mapping[str, Any],
        tokens: Tokens | None = None,
        *,
        fonts: _Paths | None = None,
        **options: Unpack[Options],
    ) -> Self: ...
    @staticmethod
    def open(
        path: StrPath,
        tokens: Tokens | None = None,
        *,
        fonts: _Paths | None = None,
        **options: Unpack[Options],
    ) -> Document: ...
    @staticmethod
    def parse(
        text: str, tokens: Tokens | None = None, *, fonts: _Paths | None = None, **options: Unpack[Options]
    ) -> Document: ...
    @property
    def format(self) -> Literal["garzone", "pen"]: ...
    @property
    def path(self) -> Path | None: ...
    @property
    def is_modified(self) -> bool: ...
    @property
    def root(self) -> str: ...
    @property
    def catalog(self) -> Catalog: ...
    @property
    def themes(self) -> dict[str, list[str]]: ...
    @property
    def libraries(self) -> list[Library]: ...
    @property
    def selected(self) -> list[str]: ...
    @property
    def undo_label(self) -> str | None: ...
    @property
    def redo_label(self) -> str | None: ...
    def set_tokens(self, tokens: Tokens, **options: Unpack[Options]) -> None: ...
    def set_options(self, **options: Unpack[Options]) -> None: ...
    def set_fonts(self, fonts: _Paths) -> None: ...
    def select(self, ids: _Ids) -> None: ...
    def resolve(self, id_or_name: str) -> str: ...
    def node(self, id: Id) -> NodeRecord | None: ...
    def tree(self, id: Id | None = None) -> Node | None: ...
    def bounds(self, id: Id) -> Bounds: ...
    def to_dict(self) -> _Json: ...
    def to_text(self) -> str: ...
    def save(self, path: StrPath | None = None) -> None: ...
    def undo(self) -> str | None: ...
    def redo(self) -> str | None: ...
    def problems(self) -> list[Problem]: ...
    def lint(self, *, layout: bool = False) -> list[Finding]: ...
    def fix(self, *, unsafe_fixes: bool = False) -> int: ...
    def extract_tokens(self) -> Extraction: ...
    def render(
        self, id: Id | None = None, *, scale: float = 1.0, max_side: int | None = None, in_place: bool = False
    ) -> Picture: ...
    def preview(self, *, select: _Ids | None = None) -> str: ...
    def copy(self) -> Document: ...
    def get_selection(self) -> _Json: ...
    def read_nodes(self, ids: _Ids) -> list[NodeRecord | None]: ...
    def list_tokens(self) -> Catalog | None: ...
    def commit(self, change: Mapping[str, Any]) -> None: ...
    def check_edit(self, edit: Mapping[str, Any]) -> str | None: ...
    def describe(self) -> _Json: ...
    def _repr_html_(self) -> str: ...
    def __copy__(self) -> Document: ...
    def __deepcopy__(self, _memo: object, /) -> Document: ...

@final
class Provider:
    """A model named `provider/model`. Any number of threads may use one."""

    def __new__(
        cls,
        model: str | None = None,
        *,
        api_key: str | None = None,
        base_url: str | None = None,
        headers: Mapping[str, str] | None = None,
        format: str | None = None,
        max_output_tokens: int | None = None,
        extra_body: Mapping[str, Any] | None = None,
        connect_timeout: float | None = None,
        idle_timeout: float | None = None,
        turn_timeout: float | None = None,
        max_retries: int | None = None,
        root_certificate: str | None = None,
        proxy: str | None = None,
        images: bool | None = None,
        effort: Literal["none", "low", "medium", "high"] | None = None,
    ) -> Self: ...
    @property
    def model(self) -> str: ...
    @property
    def quality(self) -> Literal["agent-grade", "basic", "weak", "unmeasured"]: ...
    @property
    def takes_images(self) -> bool: ...
    def turn(
        self,
        messages: _Messages,
        tools: Iterable[Mapping[str, Any]] | None = None,
        *,
        on_text: Callable[[str], object] | None = None,
        cancel: Cancel | None = None,
    ) -> Turn:
        """Blocks for one turn of the model. It runs no tool."""

@final
class ScriptedDriver:
    """A driver that plays a list of turns in order, for testing a host without a model."""

    def __new__(cls, turns: Iterable[Reply]) -> Self: ...
    @staticmethod
    def from_json(text: str) -> ScriptedDriver: ...
    @property
    def requests(self) -> list[list[Message]]: ...
    def turn(
        self,
        messages: _Messages,
        tools: Iterable[Mapping[str, Any]] | None = None,
        *,
        on_text: Callable[[str], object] | None = None,
        cancel: Cancel | None = None,
    ) -> Turn: ...

@final
class Cancel:
    """A token that stops the work it was given to. Any thread may use it."""

    def __new__(cls) -> Self: ...
    def cancel(self) -> None: ...
    @property
    def cancelled(self) -> bool: ...

@final
class Conversation:
    """Earlier requests and replies. It holds no system message and no key."""

    __hash__: ClassVar[None]  # type: ignore[assignment]
    def __new__(cls) -> Self: ...
    @staticmethod
    def from_json(text: str) -> Conversation: ...
    @staticmethod
    def from_dict(data: Mapping[str, Any]) -> Conversation: ...
    def to_json(self) -> str: ...
    def to_dict(self) -> _Json: ...
    @property
    def messages(self) -> list[Message]: ...
    def mark_undone(self) -> None: ...

@final
class Agent:
    """Edits one host's document on request, one response at a time."""

    def __new__(cls, port: ToolPort, provider: _Model | None = None) -> Self: ...
    def run(
        self,
        request: str,
        *,
        images: ImageSource | Iterable[ImageSource] | None = None,
        on_event: Callable[[Event], object] | None = None,
        commit: bool = True,
        within: _Ids | None = None,
        conversation: Conversation | None = None,
        cancel: Cancel | None = None,
        max_turns: int | None = None,
        label: str | None = None,
        read_budget: int | None = None,
        history_budget: int | None = None,
        examples: bool | None = None,
        checks: bool = True,
        edit_tokens: _Grant | None = None,
        instructions: str | None = None,
    ) -> Response:
        """Blocks until the response has ended, with the GIL released."""

    def apply(self, response: Response) -> None:
        """Commits a pending response, unless something that it relies on has changed."""

    def set_port(self, port: ToolPort) -> None: ...
    def set_provider(self, provider: _Model) -> None: ...
    @property
    def port(self) -> Any: ...
    @property
    def provider(self) -> Any: ...
    @property
    def last_response(self) -> Response | None: ...

@final
class Response:
    """The end of a request that did not fail."""

    __hash__: ClassVar[None]  # type: ignore[assignment]
    @property
    def outcome(self) -> _Outcome: ...
    @property
    def finish_reason(self) -> Literal["stop"]: ...
    @property
    def text(self) -> str: ...
    @property
    def edits(self) -> list[Edit]: ...
    @property
    def change(self) -> Change: ...
    @property
    def label(self) -> str: ...
    @property
    def tokens(self) -> list[Token]: ...
    @property
    def token_edits(self) -> list[TokenEdit]: ...
    @property
    def clarifications(self) -> list[Clarification]: ...
    @property
    def problems(self) -> list[Problem]: ...
    @property
    def unchecked(self) -> list[str]: ...
    @property
    def usage(self) -> Usage: ...
    @property
    def turns(self) -> int: ...
    @property
    def used_seed_catalog(self) -> bool: ...
    def apply(self, port: ToolPort | None = None) -> None: ...
    def preview(self, document: Document | None = None) -> str: ...
    def _repr_html_(self) -> str | None: ...
    def to_dict(self) -> _Json: ...

@final
class Event:
    """One step of a response. An attribute that its `type` does not have is `None`."""

    __hash__: ClassVar[None]  # type: ignore[assignment]
    @property
    def type(
        self,
    ) -> Literal[
        "text-delta",
        "retry",
        "tool-call",
        "tool-result",
        "edit",
        "token-edit",
        "needs-clarification",
        "turn-end",
        "done",
        "error",
    ]: ...
    @property
    def text(self) -> str: ...
    @property
    def response(self) -> Response: ...
    # tool-call, tool-result
    id: str
    name: str
    arguments: Any
    status: str
    content: str
    # edit
    edit: Edit
    tokens: list[Token]
    # token-edit
    token_edit: TokenEdit
    # needs-clarification
    clarification: Clarification
    reason: str
    question: str
    detail: str
    candidates: list[str]
    key: str | None
    value: Scalar | None
    token_value: str | None
    # turn-end, done
    turn: int
    finish_reason: str
    usage: Usage
    outcome: _Outcome
    problems: list[Problem]
    # retry
    attempt: int
    seconds: float
    # error, retry
    error: GarzoneError
    kind: str
    message: str
    def to_dict(self) -> _Json: ...
    def __getitem__(self, key: str, /) -> Any: ...

@final
class Session:
    """Tool calls on a working copy of a port's tree. The host hears nothing until `commit`."""

    def __new__(
        cls,
        port: ToolPort,
        *,
        within: _Ids | None = None,
        read_budget: int | None = None,
        checks: bool = True,
        edit_tokens: _Grant | None = None,
        instructions: str | None = None,
        cancel: Cancel | None = None,
    ) -> Self: ...
    def call(self, name: str, arguments: str | Mapping[str, Any] | None = None) -> ToolResult: ...
    def check(self, name: str, arguments: str | Mapping[str, Any] | None = None) -> ToolResult: ...
    def system_message(self) -> Message: ...
    def overview(self) -> str: ...
    @property
    def catalog(self) -> Catalog: ...
    @property
    def edits(self) -> list[Edit]: ...
    @property
    def token_edits(self) -> list[TokenEdit]: ...
    def tool_specs(self) -> list[ToolSpec]: ...
    @property
    def problems(self) -> list[Problem]: ...
    @property
    def unchecked(self) -> list[str]: ...
    def commit(self, label: str = "Edit") -> Change: ...
    def discard(self) -> None: ...

@final
class LintReport:
    """What `lint` found. It is true if all is well, and prints as the command's text report."""

    __hash__: ClassVar[None]  # type: ignore[assignment]
    @property
    def ok(self) -> bool: ...
    @property
    def exit_status(self) -> int: ...
    @property
    def findings(self) -> list[Finding]: ...
    @property
    def unchecked(self) -> list[str]: ...
    @property
    def checked(self) -> list[str]: ...
    @property
    def skipped(self) -> dict[str, int]: ...
    @property
    def errors(self) -> list[GarzoneError]: ...
    @property
    def fixed(self) -> int: ...
    @property
    def withheld(self) -> dict[str, int]: ...
    @property
    def diff(self) -> str | None: ...
    @property
    def waived(self) -> int: ...
    @property
    def baselined(self) -> int: ...
    @property
    def coverage(self) -> _Json: ...
    @property
    def warning(self) -> str | None: ...
    def render(self, format: Literal["text", "json", "github", "sarif"] = "text") -> str: ...
    def to_dict(self) -> _Json: ...
    def __bool__(self) -> bool: ...

@final
class Account:
    """One user's conversations, provider keys and usage on a `garzone serve`."""

    def __new__(cls, base_url: str, token: str) -> Self: ...
    @staticmethod
    def of(provider: Provider) -> Account: ...
    def list(self, project: str) -> builtins.list[ConversationInfo]: ...
    def load(self, project: str, id: str) -> SavedConversation | None: ...
    def save(
        self, project: str, id: str, conversation: Conversation, revision: int = 0, title: str | None = None
    ) -> ConversationInfo: ...
    def delete(self, project: str, id: str) -> bool: ...
    def keys(self) -> builtins.list[KeyInfo]: ...
    def set_key(self, provider: str, key: str) -> KeyInfo: ...
    def delete_key(self, provider: str) -> bool: ...
    def usage(self) -> DailyUsage: ...
