"""The systems that are compared, and what an adapter must do."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from data import Memory

K = 10


class System(NamedTuple):
    label: str
    adapter: str
    packages: tuple[str, ...] = ()


SYSTEMS = {
    "loam": System("Loam", "with_loam"),
    "loam-plain": System("Loam, as a peer", "with_loam"),
    "loam-words": System("Loam, no model", "with_loam"),
    "mem0": System("mem0, hybrid", "with_mem0", ("mem0ai[nlp]", "fastembed")),
    "mem0-faiss": System("mem0, FAISS", "with_mem0", ("mem0ai", "fastembed", "faiss-cpu")),
    "langgraph": System(
        "LangGraph store",
        "with_langgraph",
        # The store imports orjson without declaring it, and needs an SQLite that
        # loads extensions, which not every build of Python has.
        (
            "langgraph",
            "langgraph-checkpoint-sqlite",
            "orjson",
            "pysqlite3-binary",
            "fastembed",
        ),
    ),
    "mcp": System("MCP memory server", "with_mcp", ("@modelcontextprotocol/server-memory",)),
}


class Store(ABC):
    """One scope in one system. An adapter's `Adapter(name, folder, scope)` opens it."""

    version: str
    configuration: str
    # A server's process and when it was launched. A library runs in the worker's.
    pid: int | None = None
    started: float | None = None

    @abstractmethod
    def add(self, memory: Memory) -> None:
        """Write one memory, as an agent would."""

    @abstractmethod
    def search(self, query: str) -> list[str]:
        """Return the refs of the best K memories."""

    @abstractmethod
    def close(self) -> None: ...

    def fill(self, memories: list[Memory]) -> None:
        """Write many memories, untimed."""
        for memory in memories:
            self.add(memory)

    def settle(self) -> None:
        """Wait for any work that writes have put off."""
        return
