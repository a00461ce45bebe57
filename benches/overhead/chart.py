"""The ratios as an SVG bar chart, for a light or a dark page."""

from html import escape

from figures import Comparison

WIDTH, LABELS, BARS, ROW, TOP = 900, 350, 400, 34, 70
# The axis ends here, and a target beyond it is only written out.
LONGEST = 2.5

STYLE = """
text { font: 13px system-ui, sans-serif; fill: #1f2328 }
.title { font-size: 16px; font-weight: 600 }
.soft { font-size: 11px; fill: #59636e }
.page { fill: #fff } .grid { fill: #d8dee4 } .mark { fill: #1f2328 }
.met { fill: #3b82c4 } .missed { fill: #d1571a }
@media (prefers-color-scheme: dark) {
  text, .mark { fill: #e6edf3 } .soft { fill: #9198a1 }
  .page { fill: #0d1117 } .grid { fill: #30363d }
}
"""


def across(ratio: float) -> float:
    return LABELS + BARS * min(ratio, LONGEST) / LONGEST


def text(x: float, y: float, words: str, kind: str = "", anchor: str = "start") -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" class="{kind}" text-anchor="{anchor}"'
    return f"<text {place}>{escape(words.replace('`', ''))}</text>"


def box(x: float, y: float, width: float, height: float, kind: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height}" class="{kind}"/>'


def bar(row: Comparison, y: int) -> list[str]:
    parts = [
        text(LABELS - 12, y + 14, row.work, anchor="end"),
        text(LABELS - 12, y + 27, f"against {row.peer}", "soft", "end"),
        box(LABELS, y + 8, across(row.ratio) - LABELS, 16, "met" if row.met else "missed"),
        text(LABELS + BARS + 16, y + 21, f"{row.ratio:.2f}"),
    ]
    if row.target is not None:
        goal = f"{'at most' if row.met else 'MISSED'} {row.target:g}"
        parts.append(text(LABELS + BARS + 56, y + 21, goal, "soft"))
        if row.target <= LONGEST:
            parts.append(box(across(row.target) - 1, y + 4, 2, 24, "mark"))
    return parts


def chart(rows: list[Comparison], processor: str) -> str:
    bottom = TOP + ROW * len(rows)
    title = "Wall time of receipt, as a multiple of the other tool's"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 32}" role="img">',
        f"<title>{escape(title)}</title><style>{STYLE}</style>",
        box(0, 0, WIDTH, bottom + 32, "page"),
        text(20, 30, title, "title"),
        text(20, 50, f"Shorter is faster. An upright mark is a target. {processor}.", "soft"),
    ]
    for tick in (half / 2 for half in range(int(LONGEST * 2) + 1)):
        parts.append(box(across(tick), TOP, 1, bottom - TOP, "grid"))
        parts.append(text(across(tick), bottom + 16, f"{tick:g}×", "soft", "middle"))
    for number, row in enumerate(rows):
        parts += bar(row, TOP + ROW * number)
    return "\n".join([*parts, "</svg>\n"])
