#!/usr/bin/env python3
"""Draws docs/speed.svg from the headline table in docs/performance.md."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
ROW = re.compile(r"\| (alt|default|LBP) \| `openmp`, ([\w-]+) \| 1 \|.*\| ([\d.]+)x \|")
COLOURS = {"AVX-512": "#1f5fa8", "AVX2": "#5b9bd5", "SSE2": "#a9c9e8"}
LEFT, BAR, PLOT_WIDTH = 150, 22, 440


def label(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{words}</text>'


def draw(rows: list[tuple[str, str, str]]) -> str:
    unit = PLOT_WIDTH / max(float(ratio) for _, _, ratio in rows)
    title = "Detection at 1080p on one core: speed against OpenCV, with the same boxes"
    parts = [label(16, 26, title, 'font-weight="bold"')]
    y, previous = 32, ""
    for cascade, instruction_set, ratio in rows:
        if cascade != previous:
            y, previous = y + 12, cascade
            parts.append(label(16, y + 15, cascade, 'font-weight="bold"'))
        width = float(ratio) * unit
        parts += [
            label(LEFT - 8, y + 15, instruction_set, 'text-anchor="end"'),
            f'<rect x="{LEFT}" y="{y}" width="{width:.0f}" height="{BAR - 3}" '
            f'fill="{COLOURS[instruction_set]}"/>',
            label(LEFT + width + 6, y + 15, f"{ratio}x"),
        ]
        y += BAR
    parts += [
        f'<path d="M{LEFT + unit:.0f} 40V{y + 6}" stroke="#c0392b" stroke-dasharray="3"/>',
        label(LEFT + unit, y + 22, "OpenCV", 'text-anchor="middle" fill="#c0392b"'),
    ]
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="660" height="{y + 34}" '
        'font-family="sans-serif" font-size="14">\n<rect width="100%" height="100%" fill="white"/>'
    )
    return "\n".join([head, *parts, "</svg>\n"])


if __name__ == "__main__":
    table = ROW.findall((DOCS / "performance.md").read_text(encoding="utf-8"))
    (DOCS / "speed.svg").write_text(draw(table), encoding="utf-8")
