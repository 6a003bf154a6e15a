"""Between the Responses API's items and Loam's chat messages."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from .types import Message, ToolCall, Turn

Item = Mapping[str, Any]


def turns_of(items: Iterable[Item]) -> list[Turn]:
    """Return items as turns, with a new one at each user's message.

    Loam pairs a result only with the message before it, so calls made together become one
    message, and what the assistant said among them goes first.
    """
    turns: list[list[Message]] = [[]]
    for item in items:
        kind, messages = item.get("type") or "message", turns[-1]
        calls = messages[-1].get("tool_calls") if messages else None
        if kind == "function_call":
            call: ToolCall = {"id": item["call_id"], "function": {"name": item["name"], "arguments": item["arguments"]}}
            if calls:
                calls.append(call)
            else:
                messages.append({"role": "assistant", "tool_calls": [call]})
        elif kind == "function_call_output":
            messages.append({"role": "tool", "tool_call_id": item["call_id"], "content": _text(item["output"])})
        elif kind == "message" and "role" in item:
            message: Message = {"role": item["role"], "content": _text(item["content"])}
            if item["role"] == "user":
                turns.append([message])
            else:
                messages.insert(-1 if calls else len(messages), message)
        elif kind != "reasoning":
            warnings.warn(f"Loam holds text and function calls, so a {kind} item is left out", stacklevel=2)
    return [{"messages": messages} for messages in turns if messages]


def _text(content: str | Iterable[Item]) -> str:
    if isinstance(content, str):
        return content
    texts = []
    for part in content:
        if (text := part.get("text", part.get("refusal"))) is None:
            text = f"[{part.get('type')}]"
            warnings.warn(f"Loam holds only text, so {text} stands in for that part of a message", stacklevel=2)
        texts.append(text)
    return "\n".join(texts)


def items_of(message: Message) -> list[Item]:
    """Return the items of a message, of which there is at least one."""
    content = message.get("content", "")
    if message["role"] == "tool":
        return [{"type": "function_call_output", "call_id": message["tool_call_id"], "output": content}]
    calls: list[Item] = [
        {"type": "function_call", "call_id": call["id"], **call["function"]} for call in message.get("tool_calls", [])
    ]
    return [{"role": message["role"], "content": content}, *calls] if content or not calls else calls


def paired(items: list[Item]) -> list[Item]:
    """Leave out each call without a result after it, and each result without a call before it."""
    waiting: dict[str, int] = {}
    whole: set[int] = set()
    for i, item in enumerate(items):
        if item.get("type") == "function_call":
            waiting[item["call_id"]] = i
        elif item.get("call_id") in waiting:
            whole |= {waiting.pop(item["call_id"]), i}
    return [item for i, item in enumerate(items) if i in whole or "call_id" not in item]
