"""A LangGraph store. It needs the extra `langgraph`.

An item is a keyed fact whose text is its value as JSON. This is a stored format:

- The key is a digest of the namespace and the item's key, which is in the metadata. Loam would
  trim, limit or mask the key itself, and a lookup would find it in an ancestor.
- There is a tag for each prefix of the namespace, so that a search leaves out the ancestors.
- `index` and `ttl` are tags, since those can change when the text does not.
"""

import asyncio
import hashlib
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from itertools import islice
from typing import Any
from urllib.parse import quote, unquote

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    TTLConfig,
)

from . import Client, NotFoundError
from ._match import matches
from .types import Changes, Filter, Memory

__all__ = ["LoamStore"]

_INDEXED, _TTL = "indexed", "ttl:"
_NEVER = "0001-01-01T00:00:00Z"
_MAX_RESULTS = 1000


class LoamStore(BaseStore):
    """Keeps items below `scope`: a put keeps the key's history, a delete erases it, and a search is a recall.

    Items are the client's user's own, unless `private` is false; to delete those takes an admin.
    """

    supports_ttl = True

    def __init__(
        self, client: Client, *, scope: str = "langgraph", private: bool = True, ttl: TTLConfig | None = None
    ) -> None:
        self._client, self._private, self.ttl_config = client, private, ttl
        self._root = [segment.strip() for segment in scope.split("/") if segment.strip()]

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """Carry out operations in order, and stop at the first that fails."""
        return [self._do(op) for op in ops]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        """Run `batch` in a thread."""
        return await asyncio.to_thread(self.batch, list(ops))

    def _do(self, op: Op) -> Result:
        if isinstance(op, GetOp):
            return self._get(op)
        if isinstance(op, SearchOp):
            return self._search(op)
        if isinstance(op, ListNamespacesOp):
            return self._namespaces(op)
        if op.value is not None:
            self._put(op, _text(dict(op.value)))
        elif memory := self._find(op):
            with suppress(NotFoundError):  # someone else was first
                self._client.erase(memory["id"])
        return None

    def _put(self, op: PutOp, text: str) -> None:
        tags = [self._tag(op.namespace[:depth]) for depth in range(len(op.namespace) + 1)]
        tags += [] if op.index is False else [_INDEXED]
        tags += [] if op.ttl is None else [f"{_TTL}{op.ttl}"]
        # The pin keeps retention from ageing out an item that was meant to last.
        state: Changes = {"tags": tags, "pinned": op.ttl is None, "expires_at": _expiry(op.ttl)}
        stored = self._client.remember(
            text,
            scope=self._scope(op.namespace),
            key=self._key(op),
            private=self._private,
            metadata={"item": op.key},
            tags=tags,
            pinned=state["pinned"],
            expires_at=state["expires_at"],
        )
        if stored["outcome"] == "duplicate":
            self._client.set(stored["memory"]["id"], **state)
        if masked := stored.get("masked"):
            warnings.warn(f"Loam masked secrets ({', '.join(masked)}) in an item of {op.namespace}", stacklevel=2)

    def _get(self, op: GetOp) -> Item | None:
        if not (memory := self._find(op)):
            return None
        if op.refresh_ttl:
            self._refresh(memory)
        at = _time(memory)
        return Item(namespace=op.namespace, key=op.key, value=_value(memory), created_at=at, updated_at=at)

    def _search(self, op: SearchOp) -> list[SearchItem]:
        below, end = self._below(op.namespace_prefix), op.offset + op.limit
        found: Iterator[tuple[Memory, float | None]]
        if op.query and op.query.strip():
            below["tags"].append(_INDEXED)
            limit = _MAX_RESULTS if op.filter else min(end, _MAX_RESULTS)
            found = ((r, r["score"]) for r in self._client.recall(op.query, limit=limit, **below)["results"])
        else:
            found = ((memory, None) for memory in self._client.memories(**below))
        items = []
        for memory, score in islice((f for f in found if matches(_value(f[0]), op.filter or {})), op.offset, end):
            if op.refresh_ttl:
                self._refresh(memory)
            key, at = memory.get("metadata", {}).get("item", memory["id"]), _time(memory)
            items.append(SearchItem(self._namespace(memory), key, _value(memory), at, at, score))
        return items

    def _namespaces(self, op: ListNamespacesOp) -> list[tuple[str, ...]]:
        conditions = op.match_conditions or ()
        prefix = next((tuple(c.path) for c in conditions if c.match_type == "prefix"), ())
        known = prefix[: (*prefix, "*").index("*")]
        every = {self._namespace(memory) for memory in self._client.memories(**self._below(known))}
        passed = {namespace[: op.max_depth] for namespace in every if all(_fits(namespace, c) for c in conditions)}
        return sorted(passed)[op.offset : op.offset + op.limit]

    def _find(self, op: GetOp | PutOp) -> Memory | None:
        return next(iter(self._client.lookup(self._key(op), scope=self._scope(op.namespace))), None)

    def _refresh(self, memory: Memory) -> None:
        for tag in memory.get("tags", []):
            if tag.startswith(_TTL):
                with suppress(NotFoundError):  # it has just been deleted
                    self._client.set(memory["id"], expires_at=_expiry(float(tag.removeprefix(_TTL))))

    def _below(self, prefix: tuple[str, ...]) -> Filter:
        return {"scope": self._scope(prefix), "subtree": True, "tags": [self._tag(prefix)]}

    def _scope(self, namespace: tuple[str, ...]) -> str:
        labels = [re.sub(r"[%/\s\x00-\x1f\x7f-\x9f]", lambda c: quote(c[0], safe=""), label) for label in namespace]
        return "/".join(self._root + labels) or "/"

    def _namespace(self, memory: Memory) -> tuple[str, ...]:
        return tuple(unquote(segment) for segment in memory["scope"].split("/")[len(self._root) :])

    def _key(self, op: GetOp | PutOp) -> str:
        return "item-" + self._digest(op.namespace, op.key)

    def _tag(self, prefix: tuple[str, ...]) -> str:
        return "in-" + self._digest(prefix)

    def _digest(self, *parts: object) -> str:
        return hashlib.sha256(json.dumps([self._root, self._private, *parts]).encode()).hexdigest()[:32]


def _text(value: dict[str, Any]) -> str:
    """Line breaks and tabs stay unescaped, or recall would join their letter to the next word."""
    plain = {r"\n": "\n", r"\t": "\t"}
    return re.sub(r"\\.", lambda escape: plain.get(escape[0], escape[0]), json.dumps(value, ensure_ascii=False))


def _value(memory: Memory) -> dict[str, Any]:
    """A mask, or a revision made outside the store, can leave a text that is not a JSON object."""
    with suppress(ValueError):
        if isinstance(value := json.loads(memory["text"], strict=False), dict):
            return value
    return {"text": memory["text"]}


def _time(memory: Memory) -> datetime:
    at = memory["at"]
    return datetime.strptime(at, "%Y-%m-%dT%H:%M:%S.%f%z" if "." in at else "%Y-%m-%dT%H:%M:%S%z")


def _expiry(minutes: float | None) -> datetime | str:
    return _NEVER if minutes is None else datetime.now(timezone.utc) + timedelta(minutes=minutes)


def _fits(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    path = condition.path
    part = namespace[: len(path)] if condition.match_type == "prefix" else namespace[len(namespace) - len(path) :]
    return len(namespace) >= len(path) and all(want in ("*", got) for want, got in zip(path, part, strict=True))
