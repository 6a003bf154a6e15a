"""Show the results as Markdown and as a chart."""

from collections.abc import Callable
from typing import NamedTuple

from systems import SYSTEMS
from worker import Figures

Results = dict[str, Figures]


class Row(NamedTuple):
    title: str
    unit: str
    best: Callable[[list[float]], float]

    def show(self, value: float) -> str:
        if not self.unit:
            return f"{value:.3f}"
        return (f"{value:,.0f}" if value >= 10 else f"{value:.1f}") + self.unit


ROWS = {
    "locomo": Row("recall@10, LoCoMo", "", max),
    "beam": Row("recall@10, BEAM", "", max),
    "write_rate": Row("Write rate", "/s", max),
    "p50_ms": Row("Recall, p50", " ms", min),
    "p95_ms": Row("Recall, p95", " ms", min),
    "cold_ms": Row("Cold start", " ms", min),
    "peak_mb": Row("Peak memory", " MB", min),
    "install_mb": Row("Install size", " MB", min),
}
# An image cannot see the page's theme, and these have enough contrast on white and black.
INK, LOAM, PEER = "#767d86", "#2f9e5b", "#8b949e"
PANEL, LABEL, BAR, LINE = 400, 130, 185, 20


def markdown(
    results: Results,
    sample: int | None,
    size: int,
    writes: int,
    queries: int,
    starts: int,
) -> str:
    table = [
        ["", *(SYSTEMS[name].label for name in results)],
        ["---"] * (len(results) + 1),
        ["Version", *(figures["version"] for figures in results.values())],
    ]
    for key, row in ROWS.items():
        values = [figures.get(key) for figures in results.values()]
        if known := [value for value in values if value is not None]:
            best = row.show(row.best(known))
            cells = ["" if value is None else row.show(value) for value in values]
            table.append([row.title, *(f"**{c}**" if c == best else c for c in cells)])
    lines = [f"A trial on {sample} memories: do not quote it.\n"] if sample else []
    lines += [f"| {' | '.join(cells)} |" for cells in table]
    lines.append(
        f"\nThe best of each row is bold. Writes are the first {writes} into an empty"
        f" store, one at a time. Recall is {queries} distinct questions on {size:,}"
        " numbered LoCoMo turns in one scope. A cold start runs from launch to the first"
        f" answer on that store, with its files in the system's cache (median of {starts})."
        " Peak memory is the server's, or a library's whole process, over the timed"
        " writes and recalls. Install size includes models and bytecode, but not Python"
        ' or Node. For recall@10 each scope has its own store. Peers are given "speaker:'
        " text\", with no time or session. Loam's weights were tuned on these questions,"
        " and the peers' were not.\n"
    )
    for name, figures in results.items():
        lines.append(f"- **{SYSTEMS[name].label}.** {figures['configuration']}")
        if figures.get("from_eval"):
            lines[-1] += " Its recall@10 is from `loam eval`, on one store for each set."
    return "\n".join(lines)


def chart(results: Results, size: int) -> str:
    """Draw a panel of bars for each row, each on its own linear scale from zero."""
    keys = [key for key in ROWS if any(key in figures for figures in results.values())]
    height = LINE * (len(results) + 2)
    parts = []
    for i, key in enumerate(keys):
        row = ROWS[key]
        values = {name: f[key] for name, f in results.items() if key in f}
        scale = BAR / (max(values.values()) if row.unit else 1)
        count = f", {size:,} memories" if key.endswith("_ms") else ""
        better = "higher" if row.best is max else "lower"
        parts += [
            f'<g transform="translate({i % 2 * PANEL + 8} {i // 2 * height + LINE})">',
            f'<text><tspan font-weight="bold">{row.title}{count}</tspan>',
            f"({better} is better)</text>",
        ]
        for line, (name, value) in enumerate(values.items(), 1):
            y, width = line * LINE, max(1, round(value * scale))
            fill = LOAM if name.startswith("loam") else PEER
            parts += [
                f'<text y="{y}">{SYSTEMS[name].label}</text>',
                f'<rect x="{LABEL}" y="{y - 11}" width="{width}" height="13" fill="{fill}"/>',
                f'<text x="{LABEL + width + 6}" y="{y}">{row.show(value)}</text>',
            ]
        parts.append("</g>")
    box = f"0 0 {2 * PANEL} {(len(keys) + 1) // 2 * height}"
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" role="img"',
            f'font-family="system-ui, sans-serif" font-size="12" fill="{INK}">',
            "<title>Loam beside its peers</title>",
            *parts,
            "</svg>\n",
        ]
    )
