"""Garzone's exceptions. A class groups kinds that are handled alike; `kind` tells them apart."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class GarzoneError(Exception):
    """A failure. Nothing was committed, unless `committed` is true."""

    __module__ = "garzone"
    kind: str = "internal"
    committed: bool = False
    usage: Any = None
    """The `Usage` of the model before the failure, if it had used any tokens."""

    def __init__(self, message: str = "", kind: str | None = None) -> None:
        super().__init__(message)
        if kind is not None:
            self.kind = kind

    def __init_subclass__(cls) -> None:
        # Tracebacks and pickles should give the public name.
        if cls.__module__ == __name__:
            cls.__module__ = "garzone"

    @property
    def message(self) -> str:
        """The text for a person. It never holds a key."""
        return str(self)

    def to_dict(self) -> dict[str, Any]:
        """Its JSON as a dict."""
        usage = {"usage": dict(self.usage)} if self.usage else {}
        return {"kind": self.kind, "message": self.message, "committed": self.committed, **usage}


class InvalidInputError(GarzoneError, ValueError):
    """An argument or a file's content is malformed, or past a stated limit."""

    kind = "invalid_input"


class FileError(GarzoneError, OSError):
    """A file could not be read or written."""

    kind = "io"


class ConfigError(GarzoneError):
    """A model, key or option is missing or wrong."""

    kind = "config"


class PortError(GarzoneError):
    """A port's answers are malformed, or contradict each other."""

    kind = "port"


class ConflictError(GarzoneError):
    """The document, its tokens or its file changed meanwhile."""

    kind = "conflict"


class IncompleteError(GarzoneError):
    """The model did not finish the job: `incomplete`, `turn_limit` or `truncated`."""

    kind = "incomplete"


class CancelledError(GarzoneError):
    """The caller cancelled."""

    kind = "cancelled"


class BusyError(GarzoneError):
    """The object is in use, on another thread or further up the stack."""

    kind = "busy"


class ProviderError(GarzoneError):
    """The model could not be asked, or its answer is unusable."""

    kind = "provider"


class AuthError(ProviderError):
    """The provider refused the key."""

    kind = "auth"


class RateLimitError(ProviderError):
    """Too many requests for now."""

    kind = "rate_limit"


class NetworkError(ProviderError):
    """The connection failed, broke or stalled."""

    kind = "network"


_CLASSES: dict[str, type[GarzoneError]] = {
    **{cls.kind: cls for cls in GarzoneError.__subclasses__() + ProviderError.__subclasses__()},
    **dict.fromkeys(["turn_limit", "truncated"], IncompleteError),
    **dict.fromkeys(["quota", "context_length", "content_filter", "protocol"], ProviderError),
}


def error_of(kind: str, message: str, committed: bool = False, usage: Any = None) -> GarzoneError:
    error = _CLASSES.get(kind, GarzoneError)(message, kind)
    error.committed, error.usage = committed, usage
    return error


def kind_of(error: BaseException) -> str | None:
    return error.kind if isinstance(error, GarzoneError) else None


def mark_committed(error: BaseException) -> None:
    notes = [*getattr(error, "__notes__", []), "Garzone had already committed the change."]
    vars(error).update(committed=True, __notes__=notes)
