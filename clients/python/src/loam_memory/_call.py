"""A call to the server, apart from its I/O, so that both clients share it."""

import functools
import json
import secrets
import time
from collections.abc import AsyncIterable, AsyncIterator, Callable, Coroutine, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar, cast, overload

import httpx

from ._errors import InvalidError, LoamError, UnavailableError, error_of
from ._upload import Upload, check_size
from .types import Caller

if TYPE_CHECKING:
    from ._client import AsyncClient, Client

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Call(Generic[T]):
    """A GET, or with a body, a POST. Its result is the answer, or the field of it that `pick` names.

    If it has a `probe`, that call is made first, and must succeed.
    """

    path: str
    body: Mapping[str, object] | Upload | None = None
    query: Mapping[str, object] = field(default_factory=dict)
    pick: str = ""
    probe: "Call[None] | None" = None

    def request(self, http: httpx.Client | httpx.AsyncClient, caller: Caller) -> httpx.Request:
        """Return the request. It has an idempotency key, so it is safe to send again."""
        headers = {"Idempotency-Key": secrets.token_hex(16).encode(), "Content-Type": b"application/json"}
        try:
            for name, value in caller.items():
                header = "Idempotency-Key" if name == "idempotency_key" else "Loam-" + name.title().replace("_", "-")
                headers[header] = header_value(name, json.dumps(value) if name == "shared" else value)
            query = json.loads(_encode({name: _parameter(v) for name, v in self.query.items() if v is not None}))
            content: bytes | Iterable[bytes] | AsyncIterable[bytes] = b""
            if isinstance(self.body, Upload):
                headers["Content-Type"] = b"application/octet-stream"
                content = self.body.content(http)
            elif self.body is not None:
                content = _encode(self.body)
                check_size(len(content))
            return http.build_request(
                "GET" if self.body is None else "POST",
                self.path,
                params=query,
                content=content,
                headers=[(name.encode(), value) for name, value in headers.items()],
            )
        except UnicodeEncodeError:
            raise InvalidError("the text has a lone surrogate, so it is not valid Unicode; repair it first") from None
        except httpx.InvalidURL as error:
            raise InvalidError(f"the arguments do not fit in a URL: {error}") from None

    def result(self, response: httpx.Response) -> T:
        if response.status_code != 200:
            raise error_of(response)
        try:
            answer = response.json()
            return cast(T, answer[self.pick] if self.pick else answer)
        except (ValueError, LookupError, TypeError):
            raise UnavailableError(f"the answer from {response.url.host} is cut short, or is not Loam's", 200) from None


class DryRunProbe(Call[None]):
    """A dry run of an empty import. An older server ignores `dry_run`, and would store the real file."""

    def __init__(self) -> None:
        super().__init__("import", Upload(b""), {"dry_run": True})

    def result(self, response: httpx.Response) -> None:
        if not Call[dict[str, object]](self.path).result(response).get("dry_run"):
            raise InvalidError("the server is too old for a dry run of an import; upgrade it")


def header_value(name: str, value: object) -> bytes:
    """Refuse what HTTP would drop or trim: a lost user would leave the key acting as itself."""
    if not isinstance(value, str) or not value or value != value.strip() or any(c < " " or c == "\x7f" for c in value):
        raise InvalidError(f"{name} must be a string that is not blank, without control characters or outer spaces")
    return value.encode()


def _parameter(value: object) -> object:
    """In a URL, a mapping is a list of KEY=VALUE."""
    if not isinstance(value, Mapping):
        return value
    for key, entry in value.items():
        if not isinstance(key, str) or not isinstance(entry, str) or "=" in key:
            raise InvalidError(f"cannot filter by the metadata {key!r}: use strings, and a key without '='")
    return [f"{key}={entry}" for key, entry in value.items()]


def _encode(fields: Mapping[str, object]) -> bytes:
    return json.dumps(fields, ensure_ascii=False, default=_time).encode()


def _time(value: object) -> str:
    if not isinstance(value, datetime):
        raise InvalidError(f"a {type(value).__name__} cannot be sent as JSON; convert it first")
    if value.utcoffset() is None:
        raise InvalidError(f"the time {value} has no time zone; give it one, as with astimezone()")
    return value.isoformat()


class Backoff:
    """The pauses between the tries of one request."""

    def __init__(self, call: Call[Any], request: httpx.Request, retry_for: float) -> None:
        self._body = call.body
        self._server = request.url.netloc.decode()
        self._deadline = time.monotonic() + retry_for
        self._pause = 0.025

    def after(self, error: LoamError | httpx.RequestError, response: httpx.Response | None) -> float:
        """Return the seconds to wait after a failure, or raise it if it is final."""
        asked = response.headers.get("Retry-After", "") if response else ""
        wait = max(self._pause, float(asked) if asked.isdecimal() else 0)
        self._pause = min(2 * self._pause, 1)
        repeatable = not isinstance(self._body, Upload) or self._body.repeatable
        passing = isinstance(error, UnavailableError | httpx.RequestError)
        if repeatable and passing and time.monotonic() + wait <= self._deadline:
            return wait
        if isinstance(error, LoamError):
            raise error
        cause = str(error) or type(error).__name__
        raise UnavailableError(f"cannot reach the server at {self._server}: {cause}; is it running?") from error


class operation(Generic[P, T]):
    """Makes a method that describes a call into one that makes it: blocking or awaitable, as its client is."""

    def __init__(self, describe: Callable[Concatenate[Any, P], Call[T]]) -> None:
        self._describe = describe

    @overload
    def __get__(self, client: "Client", owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: "AsyncClient", owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, client: Any, owner: type) -> Any:
        if client is None:
            return self._describe
        describe = self._describe.__get__(client)
        return functools.wraps(describe)(client._bind(describe))


class download(Generic[P]):
    """Like `operation`, for a call whose answer is yielded in chunks as it arrives."""

    def __init__(self, describe: Callable[Concatenate[Any, P], Call[bytes]]) -> None:
        self._describe = describe

    @overload
    def __get__(self, client: "Client", owner: type) -> Callable[P, Iterator[bytes]]: ...
    @overload
    def __get__(self, client: "AsyncClient", owner: type) -> Callable[P, AsyncIterator[bytes]]: ...
    def __get__(self, client: Any, owner: type) -> Any:
        if client is None:
            return self._describe
        describe = self._describe.__get__(client)
        return functools.wraps(describe)(lambda *args, **kwargs: client._download(describe(*args, **kwargs)))
