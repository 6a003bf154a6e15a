"""Take one step of a measurement, in a process of its own, in the scratch folder.

The argument is a Job as JSON, and the last line of output is the figures.
"""

import json
import os
import re
import sys
import time
from contextlib import closing
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import data
from systems import SYSTEMS, K, Store

Figures = dict[str, Any]


class Job(NamedTuple):
    system: str
    step: str
    data: str
    folder: str
    sample: int | None
    size: int
    writes: int
    queries: int
    launched: float


def connect(job: Job, scope: str = "bench") -> closing[Store]:
    folder = Path(job.folder, scope)
    folder.mkdir(parents=True, exist_ok=True)
    adapter = import_module(SYSTEMS[job.system].adapter).Adapter
    return closing(adapter(job.system, folder, scope))


def peak_mb(store: Store) -> float:
    status = Path(f"/proc/{store.pid or os.getpid()}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6


def quality(job: Job) -> Figures:
    """Measure the mean share of a question's evidence that is in its first K results."""
    shares = []
    for scope, memories, questions in data.scopes(Path(job.data, job.step), job.sample):
        with connect(job, scope) as store:
            store.fill(memories)
            store.settle()
            for question in questions:
                refs, found = set(question["refs"]), store.search(question["query"])
                shares.append(len(refs.intersection(found[:K])) / len(refs))
    if not shares:
        sys.exit("the sample is too small to answer any question")
    return {job.step: sum(shares) / len(shares)}


def write(job: Job) -> Figures:
    first, *timed = (memories := data.repeated(Path(job.data), job.size))[: job.writes]
    with connect(job) as store:
        store.add(first)  # This loads whatever is loaded lazily.
        store.settle()
        start = time.perf_counter()
        for memory in timed:
            store.add(memory)
        store.settle()
        rate = len(timed) / (time.perf_counter() - start)
        figures = {"write_rate": rate, "peak_mb": peak_mb(store)}
        store.fill(memories[job.writes :])
        store.settle()
    return figures


def recall(job: Job) -> Figures:
    first, *timed = data.queries(Path(job.data), job.queries + 1)
    times = []
    with connect(job) as store:
        store.search(first)
        for query in timed:
            start = time.perf_counter()
            store.search(query)
            times.append((time.perf_counter() - start) * 1000)
        times.sort()
        return {
            "p50_ms": times[len(times) // 2],
            "p95_ms": times[len(times) * 95 // 100],
            "peak_mb": peak_mb(store),
        }


def cold(job: Job) -> Figures:
    [query] = data.queries(Path(job.data), 1)
    with connect(job) as store:
        if not store.search(query):
            sys.exit("the reopened store found nothing")
        return {"cold_ms": (time.time() - (store.started or job.launched)) * 1000}


def describe(job: Job) -> Figures:
    with connect(job) as store:
        return {"version": store.version, "configuration": store.configuration}


if __name__ == "__main__":
    job = Job(**json.loads(sys.argv[1]))
    steps = {"write": write, "recall": recall, "cold": cold, "describe": describe}
    print(json.dumps(steps.get(job.step, quality)(job)))
