"""Between the Responses API's items and Loam's chat messages.

An item is one message. Its texts become the message's content, and a function's arguments its tool
call, so that Loam can search, mask, cut and erase them. The message's `extra` has the rest, as JSON.
This is a stored format:

- `item` is the item, with null in place of each of those texts.
- `texts` has the path to each text in the content, and its number of lines. A count of characters
  would no longer be right once a secret was masked.
- `after_call` says that the item is a function's result, and that its call was stored with it.
"""

import copy
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from .types import Message, Turn

Item = Mapping[str, Any]
Path = list[str | int]

_ROLES = ("system", "developer", "user", "assistant")
_MAX_TURN_MESSAGES = 500  # a turn holds 1,000 messages and calls, and a message here has at most one call


def turns_of(items: Iterable[Item]) -> list[Turn]:
    """Return items as turns, with a new one at each user's message."""
    turns: list[Turn] = []
    called: set[str] = set()
    for item in items:
        message = _message_of(item, called)
        called.update(call["id"] for call in message.get("tool_calls", []))
        if not turns or message["role"] == "user" or len(turns[-1]["messages"]) == _MAX_TURN_MESSAGES:
            turns.append({"messages": []})
        turns[-1]["messages"].append(message)
    return turns


def _message_of(item: Item, called: set[str]) -> Message:
    rest = copy.deepcopy(dict(item))
    kind = str(item.get("type") or "message")
    message: Message = {"role": "assistant"}
    paths: list[Path] = []
    if kind == "message" and item.get("role") in _ROLES:
        message["role"] = item["role"]
        paths = list(_text_paths(item, "content"))
    elif kind.endswith("_output") and item.get("call_id"):
        message = {"role": "tool", "tool_call_id": item["call_id"]}
        paths = list(_text_paths(item, "output"))
    elif kind == "function_call" and item.get("call_id") and item.get("name") and _is_text(item.get("arguments")):
        arguments = _replace(rest, ["arguments"], None)
        message["tool_calls"] = [{"id": item["call_id"], "function": {"name": item["name"], "arguments": arguments}}]

    texts = [_replace(rest, path, None) for path in paths]
    if texts or message["role"] == "assistant":
        message["content"] = "\n".join(texts)
    else:
        message["content"] = "[not text]"
    places = [{"path": path, "lines": text.count("\n") + 1} for path, text in zip(paths, texts, strict=True)]
    extra = {"item": rest, "texts": places, "after_call": message.get("tool_call_id") in called}
    message["extra"] = json.dumps(extra, ensure_ascii=False)
    return message


def _text_paths(item: Item, field: str) -> Iterator[Path]:
    """Yield the path to each text in a field, which is a text or a list of parts."""
    value = item.get(field)
    if _is_text(value):
        yield [field]
    elif isinstance(value, list):
        for i, part in enumerate(value):
            if isinstance(part, dict):
                yield from ([field, i, name] for name in ("text", "refusal") if _is_text(part.get(name)))


def _is_text(value: object) -> bool:
    """Loam refuses a text that has a NUL, so such a text stays in the JSON, where it is escaped."""
    return isinstance(value, str) and "\0" not in value


def _replace(tree: Any, path: Path, value: str | None) -> Any:
    """Put a value at the end of a path, and return what was there."""
    for step in path[:-1]:
        tree = tree[step]
    old = tree[path[-1]]
    tree[path[-1]] = value
    return old


def history_of(messages: Iterable[Message]) -> list[Item]:
    """Return the items of a context. A result whose call has been erased is left out: a model would refuse it."""
    items: list[Item] = []
    called: set[str] = set()
    for message in messages:
        called.update(call["id"] for call in message.get("tool_calls", []))
        if message.get("tool_call_id") in called or not _was_after_call(message):
            items += items_of(message)
    return items


def _was_after_call(message: Message) -> bool:
    with suppress(ValueError, LookupError, TypeError):
        return bool(json.loads(message["extra"])["after_call"])
    return False


def items_of(message: Message) -> list[Item]:
    """Return the items of a message, of which there is at least one."""
    # Other clients store no `extra`, or one of their own. A mask or an erasure can also damage it.
    with suppress(ValueError, LookupError, TypeError):
        return [_stored_item(message)]
    return _plain_items(message)


def _stored_item(message: Message) -> Item:
    extra = json.loads(message["extra"])
    item: Item = extra["item"]
    for call in message.get("tool_calls", []):
        _replace(item, ["arguments"], call["function"]["arguments"])
    lines = message.get("content", "").split("\n")
    start = 0
    for place in extra["texts"]:
        end = len(lines) if place is extra["texts"][-1] else start + place["lines"]
        _replace(item, place["path"], "\n".join(lines[start:end]))
        start = end
    return item


def _plain_items(message: Message) -> list[Item]:
    content = message.get("content", "")
    if "tool_call_id" in message:
        return [{"type": "function_call_output", "call_id": message["tool_call_id"], "output": content}]
    calls: list[Item] = [
        {"type": "function_call", "call_id": call["id"], **call["function"]} for call in message.get("tool_calls", [])
    ]
    return [{"role": message["role"], "content": content}, *calls] if content or not calls else calls
