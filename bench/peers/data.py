"""The memories and questions that every system is given."""

import json
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

Memory = dict[str, str]
Question = dict[str, Any]


def read(path: Path) -> list[Any]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def spoken(memory: Memory) -> str:
    """Return the text for a system that does not search a speaker field."""
    return f"{memory['speaker']}: {memory['text']}"


def scopes(folder: Path, sample: int | None) -> Iterator[tuple[str, list[Memory], list[Question]]]:
    """Yield each scope. A sample is the start of the first, and what that answers."""
    memories = read(folder / "memories.jsonl")
    questions = read(folder / "questions.jsonl")
    for scope in dict.fromkeys(q["scope"] for q in questions):
        own = [m for m in memories if m["scope"] == scope][:sample]
        asked = [q for q in questions if q["scope"] == scope]
        if sample:
            refs = {m["ref"] for m in own}
            yield scope, own, [q for q in asked if refs.issuperset(q["refs"])]
            return
        yield scope, own, asked


def repeated(data: Path, count: int) -> list[Memory]:
    """Return LoCoMo's turns over and over, numbered so that no two are the same."""
    turns = read(data / "locomo/memories.jsonl")
    return [
        {
            **turn,
            "ref": str(i),
            "text": f"{turn['text']} ({i})",
            "session": f"{i // len(turns)}-{turn['scope']}-{turn['session']}",
        }
        for i, turn in enumerate(islice(cycle(turns), count))
    ]


def queries(data: Path, count: int) -> list[str]:
    """Return distinct questions, spread evenly over LoCoMo's."""
    asked = list({q["query"]: 0 for q in read(data / "locomo/questions.jsonl")})
    return asked[:: max(1, len(asked) // count)][:count]
