import asyncio
import copy
import time

import httpx
import pytest

import loam_memory as lm


def problem(status, kind, **headers):
    return httpx.Response(status, json={"detail": "no", "kind": kind}, headers=headers)


@pytest.fixture(params=["blocking", "async"])
def stats(request, monkeypatch):
    """Calls stats against scripted answers, on a clock that only pauses move."""

    def call(*answers):
        script = iter(answers)
        transport = httpx.MockTransport(lambda _: next(script))
        options = {"server": "http://loam.invalid", "http_options": {"transport": transport}}
        if request.param == "blocking":
            return lm.Client(**options).stats()
        return asyncio.run(lm.AsyncClient(**options).stats())

    async def sleep(seconds):
        call.pauses.append(seconds)

    call.pauses = []
    monkeypatch.setattr(time, "monotonic", lambda: sum(call.pauses))
    monkeypatch.setattr(time, "sleep", call.pauses.append)
    monkeypatch.setattr(asyncio, "sleep", sleep)
    return call


def test_pauses_grow_and_heed_retry_after(stats):
    slow_down, newer = problem(429, "unavailable", **{"Retry-After": "2"}), httpx.Response(200, json={"new": 1})
    assert stats(problem(503, "closed"), httpx.Response(502, text="<html>"), slow_down, newer) == {"new": 1}
    assert stats.pauses == [0.025, 0.05, 2]


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (problem(429, "unavailable", **{"Retry-After": "4"}), lm.UnavailableError),
        (problem(409, "conflict"), lm.ConflictError),
        (problem(418, "newer"), lm.LoamError),
        (httpx.Response(307, headers={"Location": "/elsewhere"}), lm.InvalidError),
    ],
)
def test_what_cannot_succeed_in_time_is_not_retried(stats, answer, error):
    with pytest.raises(error) as raised:
        stats(copy.copy(answer))
    assert (raised.type, raised.value.status, stats.pauses) == (error, answer.status_code, [])


def test_retries_end(stats):
    with pytest.raises(lm.UnavailableError):
        stats(*[httpx.Response(200, text='{"cut') for _ in range(20)])
    assert stats.pauses == [0.025, 0.05, 0.1, 0.2, 0.4, 0.8, 1]


class LosesFirstAnswer(httpx.HTTPTransport):
    lost = False

    def handle_request(self, request):
        response = super().handle_request(request)
        if self.lost:
            return response
        self.lost = True
        response.close()
        raise httpx.ReadError("reset")


def test_a_write_whose_answer_is_lost_happens_once(login):
    with lm.Client(**login, retry_for=600, http_options={"transport": LosesFirstAnswer()}) as loam:
        loam.remember("hello", kind="episode")
        assert loam.stats()["memories"] == 1
        loam.remember("hello", kind="episode")
        assert loam.stats()["memories"] == 2


def test_a_lost_connection_names_the_server(login):
    loam = lm.Client(**login, retry_for=0, http_options={"transport": LosesFirstAnswer()})
    with loam, pytest.raises(lm.UnavailableError, match=r"cannot reach the server at 127\.0\.0\.1:\d+: reset"):
        loam.stats()
