"""Comparisons with a peer, the ratios they should reach, and their layout as Markdown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Comparison:
    subject: str
    peer: str
    # How many times as fast as the peer the subject should be.
    target: float | None = None

    def target_text(self) -> str:
        return "" if self.target is None else f"{self.target:g}×"

    def ratio_text(self, ratio: float) -> str:
        text = f"{ratio:.0f}×" if ratio >= 20 else f"{ratio:.{1 if ratio >= 1 else 2}f}×"
        return text + " †" if self.target is not None and ratio < self.target else text


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(cells) + " |" for cells in lines)
