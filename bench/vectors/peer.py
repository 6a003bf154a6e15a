"""Times FAISS and USearch on the vectors that `go run ./bench/vectors` has written.

Usage: peer.py VECTORS QUERIES TARGET INDEX...

An INDEX is "usearch:" and a scalar type, or a description for FAISS's index factory. Each is built once and kept
beside VECTORS, as is the exact top ten. Each gets the least effort at which it keeps TARGET of that top ten, and is
then asked one query at a time, on one thread. A row of a Markdown table is printed for each.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import faiss
import numpy as np
from usearch.index import Index

DIMS = 384
PASSES = 3
MOST_EFFORT = 2048

# A search takes a query and returns the numbers of ten vectors. A peer makes a search for a given effort.
Search = Callable[[np.ndarray], np.ndarray]
Peer = Callable[[int], Search]


def read(path: Path) -> np.ndarray:
    return np.memmap(path, dtype=np.float32, mode="r").reshape(-1, DIMS)


def exact_top_ten(vectors: np.ndarray, queries: np.ndarray, path: Path) -> np.ndarray:
    if not path.exists():
        _, nearest = faiss.knn(queries, vectors, 10, metric=faiss.METRIC_INNER_PRODUCT)
        nearest.astype(np.uint32).tofile(path)
    return np.fromfile(path, dtype=np.uint32).reshape(-1, 10)


def with_usearch(scalar: str, vectors: np.ndarray, path: Path) -> Peer:
    index = Index(ndim=DIMS, metric="cos", dtype=scalar)
    if path.exists():
        index.load(str(path))
    else:
        index.add(np.arange(len(vectors)), vectors)
        index.save(str(path))

    def at(effort: int) -> Search:
        index.expansion_search = effort
        return lambda query: index.search(query, 10, threads=1).keys

    return at


def with_faiss(description: str, vectors: np.ndarray, path: Path) -> Peer:
    if path.exists():
        index = faiss.read_index(str(path))
    else:
        index = faiss.index_factory(DIMS, description, faiss.METRIC_INNER_PRODUCT)
        index.train(vectors[:160_000])  # they are in random order
        index.add(vectors)
        faiss.write_index(index, str(path))
    parameters = faiss.ParameterSpace()
    if "RFlat" in description:
        parameters.set_index_parameter(index, "k_factor_rf", 16)
    # An index that reads every code has nothing to tune but how many vectors it rescores.
    knob = "nprobe" if "IVF" in description else "efSearch" if "HNSW" in description else "k_factor_rf"

    def at(effort: int) -> Search:
        faiss.omp_set_num_threads(1)
        parameters.set_index_parameter(index, knob, effort)
        return lambda query: index.search(query[None], 10)[1][0]

    return at


def run(search: Search, queries: np.ndarray, exact: np.ndarray) -> tuple[float, list[float]]:
    """Returns the share of the exact top ten that is kept, and each query's time in milliseconds."""
    found, times = [], []
    for query in queries:
        start = time.perf_counter()
        found.append(search(query))
        times.append(1000 * (time.perf_counter() - start))
    kept = sum(len(set(got.tolist()) & set(want.tolist())) for got, want in zip(found, exact, strict=True))
    return kept / exact.size, times


def least_effort(peer: Peer, queries: np.ndarray, exact: np.ndarray, target: float) -> int:
    """Returns the least effort that reaches the target, to within a twentieth, or MOST_EFFORT."""
    low, high = 0, 16
    while high < MOST_EFFORT and run(peer(high), queries, exact)[0] < target:
        low, high = high, 2 * high
    while high < MOST_EFFORT and high - low > max(1, high // 20):
        middle = (low + high) // 2
        if run(peer(middle), queries, exact)[0] < target:
            low = middle
        else:
            high = middle
    return high


def main() -> None:
    path, target = Path(sys.argv[1]), float(sys.argv[3])
    vectors, queries = read(path), np.array(read(Path(sys.argv[2])))
    exact = exact_top_ten(vectors, queries, path.with_suffix(".exact"))
    for name in sys.argv[4:]:
        saved = path.with_suffix("." + name.replace(":", "-"))
        if name.startswith("usearch:"):
            peer = with_usearch(name.removeprefix("usearch:"), vectors, saved)
        else:
            peer = with_faiss(name, vectors, saved)
        effort = least_effort(peer, queries, exact, target)
        passes = [run(peer(effort), queries, exact) for _ in range(PASSES)]
        times = np.min([times for _, times in passes], axis=0)
        figures = " | ".join(f"{t:.3f} ms" for t in (np.mean(times), *np.percentile(times, [50, 95])))
        print(f"| {name}, effort {effort} | {passes[0][0]:.3f} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
