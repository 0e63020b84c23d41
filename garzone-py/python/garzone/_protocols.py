"""The shapes of what a user passes in. They serve type checkers: nothing has to inherit from them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias, TypedDict, runtime_checkable

from ._garzone import Catalog

Id: TypeAlias = str | int
Scalar: TypeAlias = str | float | bool
StrPath: TypeAlias = str | PathLike[str]
Tokens: TypeAlias = Catalog | StrPath | Mapping[str, Any] | Sequence[StrPath] | Iterable[Mapping[str, Any]]
ImageSource: TypeAlias = StrPath | bytes | bytearray | memoryview | Mapping[str, Any]
Reply: TypeAlias = str | Mapping[str, Any]


@runtime_checkable
class ToolPort(Protocol):
    """A host's document.

    It may also have `list_tokens`, `describe`, `check_edit`, `check_edits`, `new_id`, `measure` and `render`.
    """

    def get_selection(self) -> Mapping[str, Any]:
        """`{"root", "ids"}`: the page being worked on, and what is selected."""

    def read_nodes(self, ids: list[Any], /) -> Iterable[Any]:
        """For each id, `{"id", "type", "props", "parent", "children"}`, or `None` if it is unknown."""

    def commit(self, change: dict[str, Any], /) -> object:
        """Applies `change["edits"]` in order as one undo step, or raises having applied none."""


@runtime_checkable
class Driver(Protocol):
    """A source of model turns. A plain function with the same arguments will do too.

    One that shows its model the `images` of a message says so with the attribute `takes_images = True`.
    """

    def turn(self, messages: list[dict[str, Any]], tools: list[dict[str, Any]], /) -> Reply | Iterator[Reply]:
        """Returns text or `{"text", "calls"}`. To stream, yields pieces of text and any such dicts."""


class Options(TypedDict, total=False):
    """How tokens are read and enforced, as in `garzone.toml`."""

    roles: Mapping[str, str | Iterable[str]]
    props: Mapping[str, str | Iterable[str]]
    prefix: str | None
    names: Mapping[str, str]
    theme: str | None
    rem: float
    unitless: Literal["px", "rem"]
    strict: bool
    lengths: Literal["px", "var"]
