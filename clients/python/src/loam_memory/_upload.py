"""A request's body that is sent as it is read."""

import asyncio
import io
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator

import httpx

from ._errors import InvalidError, TooLargeError
from .types import Source

_MAX_BODY_BYTES = 32 << 20
_CHUNK_BYTES = 64 << 10


def check_size(size: int) -> None:
    if size > _MAX_BODY_BYTES:
        raise TooLargeError("the request is over a server's limit of 32 MiB; split it up")


class Upload:
    """A file's bytes. They can be sent again, unless they come from a stream that has been read."""

    def __init__(self, source: Source) -> None:
        if isinstance(source, str) or not isinstance(source, Iterable | AsyncIterable):
            raise InvalidError(f"cannot import a {type(source).__name__}; pass bytes, or a file opened with 'rb'")
        self._source = io.BytesIO(source) if isinstance(source, bytes | bytearray) else source
        self._start = self._source.tell() if isinstance(self._source, io.IOBase) and self._source.seekable() else None
        self._begun = False
        self._size = 0

    @property
    def repeatable(self) -> bool:
        return self._start is not None or not self._begun

    def content(self, http: httpx.Client | httpx.AsyncClient) -> Iterable[bytes] | AsyncIterable[bytes]:
        """Return the body in the form that this client takes."""
        if isinstance(http, httpx.AsyncClient):
            return _AsyncBody(self)
        if not isinstance(self._source, Iterable):
            raise InvalidError("a Client cannot read an async stream; use an AsyncClient")
        return self

    def __iter__(self) -> Iterator[bytes]:
        self._begin()
        yield from map(self._checked, self._chunks())
        if not self._size:  # a server refuses a request with no body
            yield b"\n"

    async def read_async(self) -> AsyncIterator[bytes]:
        if isinstance(self._source, AsyncIterable):
            self._begin()
            async for chunk in self._source:
                yield self._checked(chunk)
            if not self._size:
                yield b"\n"
        else:
            chunks = iter(self)
            while (read := await asyncio.to_thread(next, chunks, None)) is not None:
                yield read

    def _begin(self) -> None:
        self._begun = True
        self._size = 0
        if self._start is not None and isinstance(self._source, io.IOBase):
            self._source.seek(self._start)

    def _chunks(self) -> Iterator[object]:
        if read := getattr(self._source, "read", None):  # iterating would read a line at a time, however long
            while chunk := read(_CHUNK_BYTES):
                yield chunk
        elif isinstance(self._source, Iterable):
            yield from self._source

    def _checked(self, chunk: object) -> bytes:
        if not isinstance(chunk, bytes):
            raise InvalidError(f"the file gave a {type(chunk).__name__}, not bytes; open it with 'rb'")
        self._size += len(chunk)
        check_size(self._size)
        return chunk


class _AsyncBody:
    """httpx takes anything with `__iter__` for a blocking body, so it cannot be given the Upload itself."""

    def __init__(self, upload: Upload) -> None:
        self._upload = upload

    def __aiter__(self) -> AsyncIterator[bytes]:
        return self._upload.read_async()
