"""Import and export."""

import asyncio
import io
import json

import httpx
import pytest

import loam_memory as lm

ROWS = [b'{"text": "We deploy on Tuesdays"}\n', b'{"text": "The cache is Redis"}\n']


class Awaited:
    """An AsyncClient behind blocking methods, so that one test serves for both clients."""

    def __init__(self, **options):
        self.options = options

    def import_(self, source, **options):
        async def run():
            async with lm.AsyncClient(**self.options) as client:
                return await client.import_(source, **options)

        return asyncio.run(run())

    def export(self, **selection):
        async def run():
            async with lm.AsyncClient(**self.options) as client:
                return [chunk async for chunk in client.export(**selection)]

        return asyncio.run(run())


@pytest.fixture(params=[lm.Client, Awaited])
def connect(request):
    return request.param


def mocked(transport):
    return {"server": "http://loam.invalid", "http_options": {"transport": transport}}


class Script(httpx.BaseTransport, httpx.AsyncBaseTransport):
    """Gives answers in turn. Unlike httpx's mock, it does not keep a body for the next try."""

    def __init__(self, *answers):
        self.answers, self.bodies = iter(answers), []

    def handle_request(self, request):
        self.bodies.append(b"".join(request.stream))
        return next(self.answers)

    async def handle_async_request(self, request):
        self.bodies.append(b"".join([chunk async for chunk in request.stream]))
        return next(self.answers)


@pytest.mark.parametrize("source", [b"".join, iter, lambda rows: io.BytesIO(b"".join(rows))])
def test_what_is_imported_is_exported(connect, login, source):
    client = connect(**login)
    assert client.import_(source(ROWS), scope="a", dry_run=True)["created"] == 2
    assert client.import_(source(ROWS), scope="a")["created"] == 2
    assert client.import_(source([]))["created"] == 0
    rows = [json.loads(line) for line in b"".join(client.export(of_scope="a")).splitlines()]
    assert {row["text"] for row in rows if "text" in row} == {"We deploy on Tuesdays", "The cache is Redis"}
    assert b"Redis" not in b"".join(client.export(of_scope="b"))


@pytest.mark.anyio
async def test_an_export_can_be_piped_into_an_import(server, login):
    other = server.key("--user", "ana", "--role", "admin")
    async with lm.AsyncClient(**login) as source, lm.AsyncClient(server.url, api_key=other) as target:
        stored = (await source.remember("We deploy on Tuesdays"))["memory"]
        await target.import_(source.export())
        assert (await target.get(stored["id"]))["text"] == "We deploy on Tuesdays"


def test_a_bad_source_is_refused_and_nothing_is_stored(connect, login, loam):
    client = connect(**login)
    for source in ["memories.jsonl", io.StringIO("{}"), None]:
        with pytest.raises(lm.InvalidError, match="'rb'"):
            client.import_(source)
    with pytest.raises(lm.TooLargeError):
        client.import_([*ROWS, b"\n" * (32 << 20)])
    assert loam.stats()["memories"] == 0


def test_a_refused_export_has_its_error(connect, server):
    with pytest.raises(lm.IdentityRequiredError):
        list(connect(server=server.url, api_key="wrong").export())


def test_an_import_is_retried_only_if_it_can_be_read_again(connect):
    file = io.BytesIO(b"skipped" + ROWS[0])
    file.seek(7)
    script = Script(httpx.Response(503), httpx.Response(200, json={}))
    connect(**mocked(script)).import_(file)
    assert script.bodies == [ROWS[0], ROWS[0]]

    script = Script(httpx.Response(503), httpx.Response(200, json={}))
    with pytest.raises(lm.UnavailableError):
        connect(**mocked(script)).import_(iter(ROWS))


def test_a_server_that_knows_no_dry_run_is_not_sent_the_file(connect):
    script = Script(httpx.Response(200, json={"created": 0}))
    with pytest.raises(lm.InvalidError, match="too old"):
        connect(**mocked(script)).import_(ROWS[0], dry_run=True)
    assert script.bodies == [b"\n"]


class Broken(httpx.SyncByteStream, httpx.AsyncByteStream):
    def __iter__(self):
        yield ROWS[0]
        raise httpx.ReadError("reset")

    async def __aiter__(self):
        for chunk in self:
            yield chunk


def test_an_export_is_retried_only_until_it_begins(connect):
    script = Script(httpx.Response(503), httpx.Response(200, stream=Broken()))
    with pytest.raises(lm.UnavailableError, match="not whole"):
        list(connect(**mocked(script)).export())


def test_an_export_is_yielded_before_it_ends():
    assert next(lm.Client(**mocked(Script(httpx.Response(200, stream=Broken())))).export()) == ROWS[0]
