from datetime import datetime, timezone

import pytest

import loam_memory as lm


def test_a_fact_is_recalled_revised_and_erased(loam):
    at = datetime(2024, 5, 3, tzinfo=timezone.utc)
    old = loam.remember("Orders are in MySQL", key="db", tags=["x", "y"], at=at)["memory"]
    assert old["at"] == "2024-05-03T00:00:00Z"
    new = loam.supersede(old["id"], "Orders are in Postgres")["memory"]
    assert [r["text"] for r in loam.recall("orders")["results"]] == ["Orders are in Postgres"]
    assert [m["id"] for m in loam.lookup("db", "other")] == [new["id"]]
    assert [m["id"] for m in loam.memories(all=True, tags=["x", "y"])] == [new["id"], old["id"]]
    with pytest.raises(lm.ConflictError, match="superseded"):
        loam.supersede(old["id"], "Orders are in SQLite")
    assert loam.erase(new["id"])["erased"] == 2
    assert loam.stats()["memories"] == 0


def test_what_waits_for_review_is_settled(loam):
    first, second, third = (loam.remember(f"Staging is on port {port}")["memory"]["id"] for port in (80, 81, 82))
    loam.contest(third, by="the firewall's rules")
    assert third in [item["id"] for item in loam.review()["items"]]
    assert loam.dismiss(third)["items"][0]["memories"][0]["status"] == "active"
    assert loam.accept(f"{first}-{second}")["items"][0]["memories"][0]["status"] == "superseded"
    assert loam.supersede_by(second, by=third)["id"] == third
    assert [m["id"] for m in loam.memories()] == [third]


@pytest.mark.anyio
async def test_both_clients_page_through_everything(loam, login):
    async with lm.AsyncClient(**login) as client:
        await client.remember_all([{"text": f"note {n}"} for n in range(501)])
        texts = [m["text"] async for m in client.memories()]
    assert sorted(texts) == sorted(f"note {n}" for n in range(501))
    assert [m["text"] for m in loam.memories()] == texts


def test_each_kind_of_refusal_has_its_error(loam, server):
    episode = loam.remember("hello", kind="episode")["memory"]["id"]
    for error, call in [
        (lm.InvalidError, lambda: loam.remember(" ")),
        (lm.InvalidError, lambda: loam.remember("\ud83d")),
        (lm.InvalidError, lambda: loam.remember("x", at=datetime(2024, 5, 3))),
        (lm.InvalidError, lambda: loam.using(user=None).stats()),
        (lm.InvalidError, lambda: loam.using(session="a\nb").stats()),
        (lm.InvalidError, lambda: lm.Client("loam.example")),
        (lm.InvalidError, lambda: loam.page(metadata={"a=b": "c"})),
        (lm.InvalidError, lambda: loam.page(metadata={"a": 1})),
        (TypeError, lambda: loam.using(usr="bo")),
        (lm.IdentityRequiredError, lambda: lm.Client(server.url, api_key="wrong").stats()),
        (lm.ForbiddenError, lambda: loam.using(user="bo").stats()),
        (lm.NotFoundError, lambda: loam.get("aaaaaaaaaaaa")),
        (lm.ImmutableError, lambda: loam.supersede(episode, "bye")),
        (lm.TooLargeError, lambda: loam.recall("x", limit=1001)),
        (lm.TooLargeError, lambda: loam.remember("x" * (32 << 20))),
    ]:
        with pytest.raises(error):
            call()


@pytest.mark.parametrize("id", ["", "..", "../stats", "?x"])
def test_what_is_no_id_reaches_no_other_route(loam, id):
    with pytest.raises((lm.InvalidError, lm.NotFoundError)) as raised:
        loam.get(id)
    assert "route" not in str(raised.value)


def test_a_service_keeps_its_users_apart(server):
    with lm.Client(server.url, api_key=server.key("--service")) as app:
        assert app.using(user="Zoë").remember("Likes tea")["memory"]["user"] == "Zoë"
        assert list(app.using(user="bo").memories()) == []
        assert "private" not in app.using(user="bo", shared=True, scope="a").remember("Open at 9")["memory"]


def test_metadata_filters_before_the_limit(loam):
    wanted = {"team": "ops & co=1", "a:b": "é,"}
    loam.remember("We deploy on Tuesdays", metadata={**wanted, "other": "x"})
    loam.remember("We deploy, deploy and deploy", metadata={"team": wanted["team"]})
    for found in [
        loam.recall("deploy", metadata=wanted, limit=1)["results"],
        loam.page(metadata=wanted, limit=1)["memories"],
        loam.memories(metadata=wanted),
    ]:
        assert [memory["text"] for memory in found] == ["We deploy on Tuesdays"]


def test_an_admin_keeps_the_store_up(server):
    with lm.Client(server.url, api_key=server.key("--user", "ana", "--role", "admin")) as admin:
        admin.remember("We deploy on Tuesdays")
        admin.erase(admin.remember("The cache is Redis")["memory"]["id"])
        assert [entry["action"] for entry in admin.audit()] == ["erase"]
        assert all(job["backlog"] == 0 for job in admin.upkeep()["jobs"])
        assert admin.retain(dry_run=True)["erased"] == []
        with pytest.raises(lm.InvalidError, match="no docs to promote into"):
            admin.lint(dry_run=True)
        admin.repair()
        checkup = admin.check()
        assert (checkup["memories"], checkup["problems"]) == (1, [])
