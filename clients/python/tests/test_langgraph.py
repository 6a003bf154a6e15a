import pytest
from langgraph.graph import START, StateGraph
from langgraph.store.base import BaseStore
from langgraph.store.memory import InMemoryStore
from typing_extensions import TypedDict

from loam_memory import Client, ForbiddenError
from loam_memory.langgraph import LoamStore


@pytest.fixture
def store(loam):
    return LoamStore(loam)


def keys(items):
    return [item.key for item in items]


class State(TypedDict):
    said: str
    known: list[str]


@pytest.mark.anyio
async def test_a_graph_remembers_across_runs(store):
    def note(state: State, *, store: BaseStore):
        known = [item.value["text"] for item in store.search(("ana",), query=state["said"])]
        store.put(("ana", "notes"), state["said"], {"text": state["said"]})
        return {"known": known}

    graph = StateGraph(State).add_node(note).add_edge(START, "note").compile(store=store)
    assert graph.invoke({"said": "Trip:\nLisbon in May"})["known"] == []
    assert (await graph.ainvoke({"said": "lisbon?"}))["known"] == ["Trip:\nLisbon in May"]
    assert (await store.aget(("ana", "notes"), "lisbon?")).value == {"text": "lisbon?"}


def test_a_put_keeps_history_and_a_delete_erases_it(store, loam):
    for n in (1, 2, 1):
        store.put(("a",), "k", {"n": n})
    [current] = loam.memories(scope="langgraph/a")
    assert sorted(m["text"] for m in loam.history(current["id"])["memories"]) == ['{"n": 1}', '{"n": 1}', '{"n": 2}']
    store.delete(("a",), "k")
    store.delete(("a",), "k")
    assert (store.get(("a",), "k"), loam.stats()["memories"]) == (None, 0)


def test_awkward_names_and_values_come_back_exactly(store):
    namespaces = [("a",), ("a", "b"), ("a/b",), (" a",), ("A",), ("a%2Fb",), (" ",), ("é\n\u2003",)]
    names = ["k", " k", "", "password", "k" * 2000, "a\nb"]
    value = {"s": 'x\n\t\r\\n"\0😀 ', "n": [1, 2.5, None, True, {}]}
    for namespace in namespaces:
        for name in names:
            store.put(namespace, name, {**value, "at": [*namespace]})
    for namespace in namespaces:
        assert [store.get(namespace, name).value for name in names] == [{**value, "at": [*namespace]}] * 6
    assert sorted((i.namespace, i.key) for i in store.search((), limit=99)) == sorted(
        (namespace, name) for namespace in namespaces for name in names
    )


def test_a_namespace_sees_nothing_of_its_ancestors(store, loam):
    loam.remember("tea", scope="langgraph/a/b")
    store.put(("a",), "k", {"text": "tea"})
    store.delete(("a", "b"), "k")
    assert store.get(("a", "b"), "k") is None
    assert store.search(("a", "b")) == store.search(("a", "b"), query="tea") == []
    assert keys(store.search(("a",), query="tea")) == ["k"]


def test_filters_and_namespaces_agree_with_langgraphs_own_store(store):
    model = InMemoryStore()
    for n, namespace in enumerate([("a",), ("a", "b"), ("a", "b", "c"), ("ab", "c"), ("d", "b", "c")]):
        for s in (store, model):
            s.put(namespace, f"k{n}", {"n": n, "in": {"odd": n % 2, "x": 0}, "list": [n]})
    for filter in [None, {"n": 1}, {"n": {"$gt": 0, "$lte": 3}}, {"n": {"$ne": 2}}, {"in": {"odd": 1}}, {"list": [2]}]:
        for prefix in [(), ("a",), ("a", "b")]:
            assert sorted(keys(store.search(prefix, filter=filter))) == keys(model.search(prefix, filter=filter))
    for args in [{}, {"prefix": ("a",)}, {"prefix": ("*", "b")}, {"suffix": ("b", "*")}, {"max_depth": 1, "offset": 1}]:
        assert store.list_namespaces(**args) == model.list_namespaces(**args)
    assert keys(store.search((), filter={"n": {"$lt": 4}}, offset=1, limit=2)) == ["k2", "k1"]


def test_a_query_is_filtered_before_it_is_paged(store):
    for n in range(6):
        store.put(("a",), f"k{n}", {"text": "green tea", "odd": n % 2})
    pages = [store.search(("a",), query="tea", filter={"odd": 1}, limit=2, offset=n) for n in (0, 2)]
    assert sorted(keys(pages[0] + pages[1])) == ["k1", "k3", "k5"]
    assert pages[0][0].score > 0


def test_an_unindexed_item_is_found_only_without_a_query(store):
    store.put(("a",), "k", {"text": "tea"})
    store.put(("a",), "k", {"text": "tea"}, index=False)
    assert (keys(store.search(("a",), query="tea")), keys(store.search(("a",)))) == ([], ["k"])


def test_a_ttl_is_refreshed_by_reads_and_replaced_by_puts(store, loam):
    def expiry():
        return loam.get(id).get("expires_at")

    store.put(("a",), "k", {}, ttl=600)
    id = next(loam.memories(scope="langgraph/a"))["id"]
    loam.set(id, expires_at="2999-01-01T00:00:00Z")
    store.get(("a",), "k", refresh_ttl=False)
    assert expiry() == "2999-01-01T00:00:00Z"
    store.get(("a",), "k")
    assert expiry() < "2999"
    store.put(("a",), "k", {})
    assert expiry() is None
    store.put(("a",), "k", {}, ttl=600)
    loam.set(id, expires_at="2001-01-01T00:00:00Z")
    assert (store.get(("a",), "k"), store.search(())) == (None, [])
    store.put(("a",), "k", {})
    assert store.get(("a",), "k").value == {}


def test_a_secret_is_masked_with_a_warning(store):
    with pytest.warns(UserWarning, match="masked"):
        store.put(("a",), "k", {"password": "hunter2-Xk29", "n": 1})
    assert store.get(("a",), "k").value == {"password": "[REDACTED]", "n": 1}


def test_items_are_private_unless_shared(server):
    with Client(server.url, api_key=server.key("--service"), shared=True) as app:
        ana, bo = app.using(user="ana"), app.using(user="bo")
        LoamStore(ana).put(("a",), "mine", {})
        LoamStore(ana, private=False).put(("a",), "ours", {})
        assert (keys(LoamStore(bo).search(())), keys(LoamStore(bo, private=False).search(()))) == ([], ["ours"])
        with pytest.raises(ForbiddenError):
            LoamStore(bo, private=False).delete(("a",), "ours")
