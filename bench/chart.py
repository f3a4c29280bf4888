"""Draws the in-process figures as bars, one panel for each of Boost's routines."""

from collections.abc import Iterator
from html import escape

from in_process import GENERATION, TEXT, Times, nanoseconds

PANELS = {
    "Boost v7": "Make a time-ordered id",
    "Boost v4": "Make a random id",
    "Boost to_chars": "Write text",
    "Boost from_chars": "Read text",
}
WIDTH, HEIGHT = 880, 420
PANEL_WIDTH, PANEL_HEIGHT = 430, 175
LABEL_WIDTH, BAR_WIDTH, ROW_HEIGHT = 140, 215, 26
OURS, THEIRS = "#1f6feb", "#afb8c1"


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def panel(peer: str, times: Times) -> Iterator[str]:
    names = [peer, *(row.subject for row in GENERATION + TEXT if row.peer == peer)]
    longest = max(times[name] for name in names)
    yield text(0, 0, PANELS[peer], 'font-weight="bold" font-size="14"')
    for row, name in enumerate(names):
        top = 12 + row * ROW_HEIGHT
        width = BAR_WIDTH * times[name] / longest
        ratio = "" if name == peer else f", {times[peer] / times[name]:.1f}×"
        yield text(LABEL_WIDTH - 8, top + 14, name, 'text-anchor="end"')
        yield (f'<rect x="{LABEL_WIDTH}" y="{top}" width="{width:.1f}" height="19" '
               f'fill="{THEIRS if name == peer else OURS}"/>')
        yield text(LABEL_WIDTH + width + 6, top + 14, f"{nanoseconds(times[name])} ns{ratio}")


def draw(kernel: str, times: Times) -> str:
    title = f"Time per id: idmill ({kernel} kernel, blue) and Boost.UUID (grey). Shorter is faster."
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13" fill="#1f2328">',
        f"<title>{title}</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        text(20, 30, title, 'font-size="16"'),
    ]
    for index, peer in enumerate(PANELS):
        left, top = 20 + index % 2 * PANEL_WIDTH, 70 + index // 2 * PANEL_HEIGHT
        parts += [f'<g transform="translate({left} {top})">', *panel(peer, times), "</g>"]
    return "\n".join([*parts, "</svg>", ""])
