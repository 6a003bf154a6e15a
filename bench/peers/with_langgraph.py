"""LangGraph's SqliteStore, the one of its stores that is both local and durable."""

from importlib.metadata import version
from pathlib import Path

import minilm
import pysqlite3
from data import Memory, spoken
from langgraph.store.base import PutOp
from langgraph.store.sqlite import SqliteStore
from systems import K, Store

# A batch is one statement, and SQLite limits a statement's variables.
BATCH = 1000


class Adapter(Store):
    configuration = (
        "In process; SqliteStore (langgraph-checkpoint-sqlite) in WAL mode, cosine"
        " search by sqlite-vec, a namespace for each scope, only the text indexed;"
        f" {minilm.DESCRIPTION}. Untimed writes use batch(), with precomputed vectors."
    )

    def __init__(self, name: str, folder: Path, scope: str) -> None:
        store = version("langgraph-checkpoint-sqlite")
        self.version = f"{version('langgraph')}, store {store}"
        self.namespace = (scope,)
        self.model = minilm.load()
        self.filling = False
        self.db = pysqlite3.connect(folder / "store.db", check_same_thread=False, isolation_level=None)
        self.db.execute("PRAGMA journal_mode=WAL")
        # The documented key is "fields", but this store reads "text_fields".
        fields = {"fields": ["text"], "text_fields": ["text"]}
        self.store = SqliteStore(self.db, index={"dims": minilm.DIMS, "embed": self.embed, **fields})
        self.store.setup()

    def embed(self, texts: list[str]) -> list[list[float]]:
        if self.filling:
            return minilm.precomputed(self.model, texts)
        return [vector.tolist() for vector in self.model.embed(texts)]

    def add(self, memory: Memory) -> None:
        self.store.put(self.namespace, memory["ref"], {"text": spoken(memory)})

    def fill(self, memories: list[Memory]) -> None:
        puts = [PutOp(self.namespace, m["ref"], {"text": spoken(m)}) for m in memories]
        self.filling = True
        for start in range(0, len(puts), BATCH):
            self.store.batch(puts[start : start + BATCH])
        self.filling = False

    def search(self, query: str) -> list[str]:
        found = self.store.search(self.namespace, query=query, limit=K)
        return [item.key for item in found]

    def close(self) -> None:
        self.db.close()
