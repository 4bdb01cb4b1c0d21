"""The chart of docs/performance.md: how many times as fast as each peer, per workload."""

from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from .peers import ONEDAL, SKLEARN, YDF
from .sections.fitting import FOREST_TITLE, TREE_TITLE, against
from .sections.prediction import BATCH_TITLE

# From Okabe and Ito's palette, which stays distinct with any colour blindness.
COLOURS = {SKLEARN: "#0072b2", ONEDAL: "#e69f00", YDF: "#009e73"}
# Text stays text, and the same figures give the same file.
STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "dt", "font.size": 9}


def draw(tables: dict[str, Any], file: Path) -> None:
    titles = [title for title in (TREE_TITLE, FOREST_TITLE, BATCH_TITLE) if title in tables]
    if not titles:
        raise SystemExit("nothing to draw: run the sections tree, forest or predict first")
    names = list(dict.fromkeys(name for title in titles for name in tables[title]["rows"]))
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(9, 4), layout="constrained")
        panels = figure.subplots(1, len(titles), sharey=True, squeeze=False)[0]
        bars: dict[str, Any] = {}
        for panel, title in zip(panels, titles, strict=True):
            bars |= _draw_panel(panel, tables[title], names)
            panel.set_title(title, loc="left")
        panels[0].set_yticks(range(len(names)), names)
        panels[0].invert_yaxis()
        figure.suptitle("How many times as fast dt is (dotted line: equal)", x=0.01, ha="left")
        labels = [f"against {peer}" for peer in bars]
        figure.legend(bars.values(), labels, loc="outside lower center", ncols=3, frameon=False)
        figure.savefig(file, metadata={"Date": None, "Creator": None})


def _draw_panel(panel: Any, table: dict[str, Any], names: list[str]) -> dict[str, Any]:
    peers = [peer for peer in COLOURS if against(peer) in table["units"]]
    height = min(0.5, 0.84 / len(peers))
    bars = {}
    for index, peer in enumerate(peers):
        offset = (index - (len(peers) - 1) / 2) * height
        ratios = {
            names.index(name) + offset: row[against(peer)]
            for name, row in table["rows"].items()
            if against(peer) in row
        }
        if ratios:
            bars[peer] = panel.barh(
                list(ratios), list(ratios.values()), height, color=COLOURS[peer]
            )
            panel.bar_label(bars[peer], fmt="%.1f×", padding=2, fontsize=8)
    panel.axvline(1, color="#444", linestyle=":", linewidth=1)
    panel.margins(x=0.18)
    panel.spines[["top", "right"]].set_visible(False)
    return bars
