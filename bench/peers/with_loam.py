"""Loam, through `loam serve` on loopback."""

import json
import sqlite3
import subprocess
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from data import Memory, spoken
from systems import K, Store

BINARY = "bin/loam"
# "small" is the peers' model.
MODELS = {"loam": "english", "loam-plain": "small"}
CONFIGURATIONS = {
    "loam": "Speaker, time and session are fields, which its ranking uses. The default model.",
    "loam-plain": 'It gets only "speaker: text", as the peers do, and has their model.',
    "loam-words": "Speaker, time and session are fields, which its ranking uses. Words only.",
}


def loam(name: str, folder: Path, *args: str | Path) -> list[str | Path]:
    """Return a command line. Each system has a home of its own, which holds its model."""
    home = f"LOAM_HOME={Path(name).resolve()}"
    return ["env", home, BINARY, *args, "--store", folder / "loam.db", "--json"]


def version() -> str:
    git = ["git", "-C", str(Path(__file__).parent), "describe", "--always", "--dirty"]
    described = subprocess.run(git, capture_output=True, text=True, check=False)
    return described.stdout.strip() or "devel"


def evaluate(name: str, folder: Path, store: Path, questions: Path) -> float:
    """Return the recall that `loam eval` finds on a copy of a store."""
    with (
        closing(sqlite3.connect(f"{store.as_uri()}?mode=ro", uri=True)) as source,
        closing(sqlite3.connect(folder / "loam.db")) as copy,
    ):
        source.backup(copy)
    report = subprocess.check_output(loam(name, folder, "eval", questions))
    return float(json.loads(report)["recall"])


class Adapter(Store):
    def __init__(self, name: str, folder: Path, scope: str) -> None:
        self.scope = scope
        self.embeds = name in MODELS
        self.plain = name == "loam-plain"
        self.version = version()
        self.configuration = (
            "loam serve on SQLite, over loopback HTTP with no rate limit, one memory a request."
            f" No reranker. The write rate includes the wait for any vectors. {CONFIGURATIONS[name]}"
        )
        self.started = time.time()
        self.server = subprocess.Popen(
            loam(name, folder, "serve", "--addr", "127.0.0.1:0", "--rate", "0"),
            stdout=subprocess.PIPE,
            text=True,
        )
        self.pid = self.server.pid
        assert self.server.stdout
        banner = ""
        for line in self.server.stdout:
            banner += line
            if "}" in line:
                break
        self.http = HTTPConnection(urlsplit(json.loads(banner)["url"]).netloc)

    def call(self, path: str, body: Any = None, session: str | None = None) -> Any:
        headers = {"Content-Type": "application/json", "Loam-Scope": self.scope}
        if session:
            headers["Loam-Session"] = session
        if body:
            self.http.request("POST", path, json.dumps(body).encode(), headers)
        else:
            self.http.request("GET", path, headers=headers)
        response = self.http.getresponse()
        answer = json.load(response)
        if response.status >= 300 or answer.get("words_only"):
            raise RuntimeError(answer)
        return answer

    def add(self, memory: Memory) -> None:
        if self.plain:
            self.call("/v1/memories", {"text": spoken(memory), "ref": memory["ref"]})
            return
        draft = {key: memory[key] for key in ("kind", "ref", "speaker", "at", "text")}
        self.call("/v1/memories", draft, memory["session"])

    def settle(self) -> None:
        while self.embeds:
            stats = self.call("/v1/stats")
            if not stats.get("model"):
                raise RuntimeError("the server has no model")
            if not stats["backlog"]:
                return
            time.sleep(min(1, 0.01 + stats["backlog"] / 2000))

    def search(self, query: str) -> list[str]:
        answer = self.call("/v1/recall", {"query": query, "limit": K})
        return [result["ref"] for result in answer["results"]]

    def close(self) -> None:
        self.http.close()
        self.server.terminate()
        self.server.wait()
