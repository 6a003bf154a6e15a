"""The TypeScript store is held to the same examples, so each store can read what the other puts."""

import json
from pathlib import Path

import pytest

from loam_memory.langgraph import LoamStore

EXAMPLES = json.loads((Path(__file__).parents[2] / "typescript/test/langgraph-format.json").read_text())


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_item_is_stored_in_the_shared_format(loam, example):
    store, namespace = LoamStore(loam, **example["store"]), tuple(example["namespace"])
    store.put(namespace, example["key"], example["value"])
    [memory] = loam.memories(scope="/", subtree=True)
    memory["tags"].sort()
    assert {field: memory[field] for field in example["stored"]} == example["stored"]
    [item] = store.search(namespace)
    assert (item.namespace, item.key, item.value) == (namespace, example["key"], example["value"])
