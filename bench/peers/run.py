"""Measure Loam beside mem0, LangGraph's store and the reference MCP memory server.

It needs Linux, Python 3.11, Go and Node. Each result is kept in the scratch folder,
so a run that was stopped carries on where it was.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import install
import report
import with_loam
from systems import SYSTEMS
from worker import Figures, Job

SETS = ["locomo", "beam"]
MEASURES = [*SETS, "speed"]
SIZE, WRITES, QUERIES, STARTS = 10_000, 500, 100, 3


def absolute(path: str) -> Path:
    return Path(path).resolve()


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--data", type=absolute, required=True, help="holds locomo/ and beam/")
    add("--scratch", type=absolute, required=True, help="for installs and results")
    add("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    add("--measures", nargs="*", choices=MEASURES, default=MEASURES)
    add("--sample", type=int, metavar="N", help="a trial on N memories, kept apart")
    add("--again", action="store_true", help="replace the selected results")
    add("--chart", type=absolute, metavar="FILE", help="write an SVG chart")
    add(
        "--loam-stores",
        nargs=2,
        type=absolute,
        metavar=("LOCOMO", "BEAM"),
        help="take the quality of Loam with its model from `loam eval` on these stores",
    )
    args = parser.parse_args()
    if args.sample is not None and (args.sample < 20 or args.loam_stores):
        parser.error("--sample must be at least 20, and excludes --loam-stores")
    needed = [args.data / name / "questions.jsonl" for name in SETS]
    for path in needed + (args.loam_stores or []):
        if not path.is_file():
            parser.error(f"{path} is not a file")
    args.size = args.sample or SIZE
    args.writes = min(WRITES, args.size // 2)
    args.queries = min(QUERIES, args.size // 10)
    return args


def measure(args: argparse.Namespace, name: str, what: str, folder: Path) -> Figures:
    def step(step: str) -> Figures:
        sizes = args.sample, args.size, args.writes, args.queries
        job = Job(name, step, str(args.data), str(folder), *sizes, time.time())
        worker = subprocess.run(
            [
                install.python(name),
                install.HERE / "worker.py",
                json.dumps(job._asdict()),
            ],
            env=os.environ | {"HF_HUB_OFFLINE": "1"},
            capture_output=True,
            text=True,
            check=False,
        )
        if worker.returncode:
            sys.exit(f"{worker.stderr}\n{name} failed at {step}")
        return dict(json.loads(worker.stdout.splitlines()[-1]))

    if what == "about":
        return step("describe") | {"install_mb": install.size_mb(name)}
    if what == "speed":
        write, recall = step("write"), step("recall")
        return {
            **write,
            **recall,
            "peak_mb": max(write["peak_mb"], recall["peak_mb"]),
            "cold_ms": median(step("cold")["cold_ms"] for _ in range(STARTS)),
        }
    if name == "loam" and args.loam_stores:
        store = args.loam_stores[SETS.index(what)]
        questions = args.data / what / "questions.jsonl"
        share = with_loam.evaluate(name, folder, store, questions)
        return {what: share, "from_eval": True}
    return step(what)


def main() -> None:
    args = arguments()
    cache = args.scratch / (f"sample-{args.sample}" if args.sample else "full")
    cache.mkdir(parents=True, exist_ok=True)
    os.chdir(args.scratch)
    install.isolate()
    if any(name.startswith("loam") for name in args.systems):
        install.build_loam()
    for name in args.systems:
        install.install(name)
        for what in ["about", *args.measures]:
            file = cache / f"{name}.{what}.json"
            if file.exists() and not args.again:
                continue
            start = time.monotonic()
            with TemporaryDirectory(dir=cache) as folder:
                file.write_text(json.dumps(measure(args, name, what, Path(folder))))
            print(f"{name} {what}: {time.monotonic() - start:.0f} s", file=sys.stderr)

    results: report.Results = {}
    for name in SYSTEMS:
        for file in sorted(cache.glob(f"{name}.*.json")):
            results.setdefault(name, {}).update(json.loads(file.read_bytes()))
    sizes = {key: vars(args)[key] for key in ("sample", "size", "writes", "queries")}
    summary = json.dumps(sizes | {"systems": results}, indent=2)
    (cache / "results.json").write_text(summary + "\n")
    print(report.markdown(results, **sizes, starts=STARTS))
    if args.chart:
        args.chart.write_text(report.chart(results, args.size), encoding="utf-8")
    print(f"The figures are in {cache / 'results.json'}", file=sys.stderr)


if __name__ == "__main__":
    main()
