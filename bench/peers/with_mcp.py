"""The reference MCP memory server, over stdio."""

import json
import os
import re
import time
from collections import defaultdict
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any

from data import Memory, spoken
from systems import SYSTEMS, K, Store

PACKAGE = Path("mcp/node_modules") / SYSTEMS["mcp"].packages[0]
FUNCTION_WORDS = re.compile(
    "about|after|all|and|any|are|been|before|both|but|can|could|did|does|for|from|had"
    "|has|have|her|him|his|how|into|its|many|much|not|our|she|should|that|the|their"
    "|them|there|these|they|this|was|were|what|when|where|which|who|why|will|with"
    "|would|you|your"
)


def stems(query: str) -> list[str]:
    words = re.findall(r"\w{3,}", query.lower())
    words = [word for word in words if not FUNCTION_WORDS.fullmatch(word)]
    return sorted({re.sub(r"(?<=\w{4})(ing|ed|es|s)$", "", word) for word in words})


class Adapter(Store):
    configuration = (
        "Over stdio; a file for each scope and an entity for each memory. Its search"
        " matches one substring and does not rank, so a whole question finds nothing."
        " The benchmark searches once for each content word, less its suffix, and"
        " ranks the union itself, rare words first. A recall is all of those calls."
        " Untimed writes are one create_entities call."
    )

    def __init__(self, name: str, folder: Path, scope: str) -> None:
        self.version = json.loads((PACKAGE / "package.json").read_bytes())["version"]
        env = os.environ | {"MEMORY_FILE_PATH": str(folder / "memory.jsonl")}
        self.started = time.time()
        self.server = Popen(["node", PACKAGE / "dist/index.js"], stdin=PIPE, stdout=PIPE, env=env)
        self.pid, self.calls = self.server.pid, 0
        self.request(
            "initialize",
            protocolVersion="2025-06-18",
            capabilities={},
            clientInfo={"name": "bench", "version": "1"},
        )
        self.send(method="notifications/initialized")

    def send(self, **message: Any) -> None:
        assert self.server.stdin
        self.server.stdin.write(f"{json.dumps({'jsonrpc': '2.0'} | message)}\n".encode())
        self.server.stdin.flush()

    def request(self, method: str, **params: Any) -> Any:
        assert self.server.stdout
        self.calls += 1
        self.send(id=self.calls, method=method, params=params)
        for reply in map(json.loads, self.server.stdout):
            if reply.get("id") == self.calls:
                if "error" in reply or reply["result"].get("isError"):
                    raise RuntimeError(reply)
                return reply["result"]
        raise RuntimeError("the server exited")

    def call(self, tool: str, **arguments: Any) -> Any:
        result = self.request("tools/call", name=tool, arguments=arguments)
        return result["structuredContent"]

    def add(self, memory: Memory) -> None:
        self.fill([memory])

    def fill(self, memories: list[Memory]) -> None:
        entities = [{"name": m["ref"], "entityType": "-", "observations": [spoken(m)]} for m in memories]
        self.call("create_entities", entities=entities)

    def search(self, query: str) -> list[str]:
        scores: dict[str, float] = defaultdict(float)
        for stem in stems(query):
            found = self.call("search_nodes", query=stem)["entities"]
            for entity in found:
                # Without the last term, a long text wins by containing everything.
                length = len(entity["observations"][0])
                scores[entity["name"]] += len(found) ** -0.5 / (1 + length / 2000)
        return sorted(scores, key=lambda ref: -scores[ref])[:K]

    def close(self) -> None:
        self.server.terminate()
        self.server.wait()
