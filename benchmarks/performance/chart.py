"""Draws each system's recall and latency side by side."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

OURS, OTHERS = "#2563eb", "#9ca3af"


def draw(points: dict[str, tuple[float, float]], data: str, path: Path) -> None:
    """`points` has milliseconds and a share for each system, ours first."""
    figure = Figure(figsize=(8, 1.9), layout="constrained")
    times, shares = zip(*points.values(), strict=True)
    panels = [
        (f"Recall@10 on {data} (higher is better)", [100 * it for it in shares], "%.1f%%"),
        ("Time to recall, median (lower is better)", list(times), "%.1f ms"),
    ]
    for axes, (title, values, label) in zip(figure.subplots(1, 2), panels, strict=True):
        bars = axes.barh(list(points), values, color=[OURS] + [OTHERS] * (len(points) - 1))
        axes.bar_label(bars, fmt=label, padding=4)
        axes.set_title(title, loc="left", fontsize=11)
        axes.set(xticks=[], xlim=(0, 1.25 * max(values)))
        axes.tick_params(left=False)
        axes.invert_yaxis()
        axes.spines[:].set_visible(False)
    with rc_context({"svg.hashsalt": "remanent"}):
        figure.savefig(path, metadata={"Date": None})
