"""The two clients, which differ only in how they wait."""

import asyncio
import copy
import os
import time
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any, Generic, TypeVar

import httpx
from typing_extensions import Self, Unpack

from ._call import Backoff, Call, header_value
from ._errors import InvalidError, LoamError, UnavailableError, error_of
from ._operations import Operations
from .types import Caller, Filter, Memory

_HTTP = TypeVar("_HTTP", httpx.Client, httpx.AsyncClient)
_T = TypeVar("_T")
_PAGE = 500


class _Base(Operations, Generic[_HTTP]):
    _connect: type[_HTTP]

    def __init__(
        self,
        server: str | None = None,
        *,
        api_key: str | None = None,
        timeout: float = 30,
        retry_for: float = 3,
        http_options: dict[str, Any] | None = None,
        **caller: Unpack[Caller],
    ) -> None:
        """Make a client, without making a request.

        `server` and `api_key` default to LOAM_SERVER and LOAM_API_KEY. `timeout` is the seconds that a
        try may stall, and `retry_for` those in which another may start. `http_options` go to httpx's client.
        """
        try:
            url = httpx.URL(server or os.environ.get("LOAM_SERVER", ""))
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host or url.userinfo or url.query:
            raise InvalidError("there is no valid server address; pass https://host:port, or set LOAM_SERVER")
        key = (os.environ.get("LOAM_API_KEY", "") if api_key is None else api_key).strip()
        headers = {b"Authorization": b"Bearer " + header_value("api_key", key)} if key else {}
        self._caller, self._retry_for = _checked(caller), retry_for
        self._http: _HTTP = self._connect(
            base_url=str(url).rstrip("/") + "/v1/",
            timeout=timeout,
            follow_redirects=False,  # one would turn a write into a GET
            **(http_options or {}),
        )
        self._http.headers.update(headers)

    def using(self, **caller: Unpack[Caller]) -> Self:
        """Return a client that differs in who is calling. It shares this one's connections, and closes with it."""
        other = copy.copy(self)
        other._caller = {**self._caller, **_checked(caller)}
        return other


def _checked(caller: Caller) -> Caller:
    """The server ignores an unknown header, so a misspelt `user` would act with the key's whole role."""
    if unknown := sorted(caller.keys() - Caller.__optional_keys__):
        raise TypeError(f"unknown argument {unknown[0]!r}; a caller has {', '.join(Caller.__annotations__)}")
    return caller


def _cut_short(error: httpx.RequestError) -> UnavailableError:
    cause = str(error) or type(error).__name__
    return UnavailableError(f"the export is not whole: {cause}; if the store is damaged, 'loam doctor' says so", 200)


class Client(_Base[httpx.Client]):
    """A blocking client of one server. Threads may share it."""

    _connect = httpx.Client

    def memories(self, **filter: Unpack[Filter]) -> Iterator[Memory]:
        """Yield every memory that passes a filter, newest first, fetching pages as needed."""
        cursor = None
        while True:
            page = self.page(limit=_PAGE, cursor=cursor, **filter)
            yield from page["memories"]
            if not (cursor := page.get("next")):
                return

    def close(self) -> None:
        """Close the connections."""
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _bind(self, describe: Callable[..., Call[object]]) -> object:
        def send(*args: object, **kwargs: object) -> object:
            return self._send(describe(*args, **kwargs))

        return send

    def _send(self, call: Call[_T]) -> _T:
        if call.probe:
            self._send(call.probe)
        request = call.request(self._http, self._caller)
        backoff = Backoff(call, request, self._retry_for)
        while True:
            response = None
            try:
                return call.result(response := self._http.send(request))
            except (LoamError, httpx.RequestError) as error:
                time.sleep(backoff.after(error, response))

    def _download(self, call: Call[bytes]) -> Iterator[bytes]:
        request = call.request(self._http, self._caller)
        backoff = Backoff(call, request, self._retry_for)
        while True:
            response = None
            try:
                response = self._http.send(request, stream=True)
                if response.status_code == 200:
                    break
                response.read()
                raise error_of(response)
            except (LoamError, httpx.RequestError) as error:
                time.sleep(backoff.after(error, response))
        try:
            yield from response.iter_bytes()
        except httpx.RequestError as error:
            raise _cut_short(error) from error
        finally:
            response.close()


class AsyncClient(_Base[httpx.AsyncClient]):
    """A client of one server, for one asyncio event loop."""

    _connect = httpx.AsyncClient

    async def memories(self, **filter: Unpack[Filter]) -> AsyncIterator[Memory]:
        """Yield every memory that passes a filter, newest first, fetching pages as needed."""
        cursor = None
        while True:
            page = await self.page(limit=_PAGE, cursor=cursor, **filter)
            for memory in page["memories"]:
                yield memory
            if not (cursor := page.get("next")):
                return

    async def aclose(self) -> None:
        """Close the connections."""
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    def _bind(self, describe: Callable[..., Call[object]]) -> object:
        async def send(*args: object, **kwargs: object) -> object:
            return await self._send(describe(*args, **kwargs))

        return send

    async def _send(self, call: Call[_T]) -> _T:
        if call.probe:
            await self._send(call.probe)
        request = call.request(self._http, self._caller)
        backoff = Backoff(call, request, self._retry_for)
        while True:
            response = None
            try:
                return call.result(response := await self._http.send(request))
            except (LoamError, httpx.RequestError) as error:
                await asyncio.sleep(backoff.after(error, response))

    async def _download(self, call: Call[bytes]) -> AsyncIterator[bytes]:
        request = call.request(self._http, self._caller)
        backoff = Backoff(call, request, self._retry_for)
        while True:
            response = None
            try:
                response = await self._http.send(request, stream=True)
                if response.status_code == 200:
                    break
                await response.aread()
                raise error_of(response)
            except (LoamError, httpx.RequestError) as error:
                await asyncio.sleep(backoff.after(error, response))
        try:
            async for chunk in response.aiter_bytes():
                yield chunk
        except httpx.RequestError as error:
            raise _cut_short(error) from error
        finally:
            await response.aclose()
