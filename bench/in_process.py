"""Runs library.cpp's programs on each kernel, and lays out their figures."""

import os
import re
import subprocess
from pathlib import Path

from comparison import Comparison, ratio_text, table

Times = dict[str, float]

KERNELS = ["avx512", "avx2", "neon", "portable"]
RUNS = 3
GENERATION = [
    Comparison("uuid7()", "Boost v7"),
    Comparison("uuid7(), with threads", "Boost v7, with threads"),
    Comparison("fill_uuid7", "Boost v7"),
    Comparison("uuid4()", "Boost v4"),
    Comparison("fill_uuid4", "Boost v4"),
    Comparison("ulid()", "Boost v7"),
    Comparison("fill_nanoid", "Boost v4"),
]
TEXT = [
    Comparison("UUID to_chars", "Boost to_chars"),
    Comparison("UUID format_many", "Boost to_chars"),
    Comparison("UUID try_parse", "Boost from_chars"),
    Comparison("UUID parse_many", "Boost from_chars"),
    Comparison("ULID to_chars", "Boost to_chars"),
    Comparison("ULID format_many", "Boost to_chars"),
    Comparison("ULID try_parse", "Boost from_chars"),
    Comparison("ULID parse_many", "Boost from_chars"),
]
LIMIT = "limit: "
THREADS = "2 threads: "


def run(program: Path, kernel: str, *wanted: str) -> tuple[str, Times]:
    """The kernel that was really used, and each case's nanoseconds per id."""
    environment = {**os.environ, "IDMILL_KERNEL": kernel}
    output = subprocess.check_output([program, *wanted], env=environment, text=True)
    used, *lines = output.splitlines()
    return used, {name: float(time) for time, name in (line.split("\t") for line in lines)}


def combine(runs: list[Times]) -> Times:
    """The least time of all runs, but for threads the median, as within a run."""
    def chosen(name: str) -> float:
        return sorted(times[name] for times in runs)[len(runs) // 2 if THREADS in name else 0]
    return {name: chosen(name) for name in runs[0]}


def measure(programs: Path) -> dict[str, Times]:
    """Times by column: each kernel, fastest first, then "shared" and "native"."""
    static = programs / "library"
    kernels = [kernel for kernel in KERNELS if run(static, kernel, "no case")[0] == kernel]
    columns = {kernel: (static, kernel) for kernel in kernels}
    columns["shared"] = (programs / "library-shared", kernels[0])
    columns["native"] = (programs / "library-native", kernels[0])
    runs = [{name: run(*column)[1] for name, column in columns.items()} for _ in range(RUNS)]
    return {name: combine([times[name] for times in runs]) for name in columns}


def nanoseconds(time: float) -> str:
    return f"{time:.{1 if time >= 3 else 2}f}"


def ratios(rows: list[Comparison], columns: dict[str, Times]) -> str:
    """Each column is a process of its own, and its ratios use that process's peer."""
    first = next(iter(columns.values()))

    def cells(row: Comparison) -> list[str]:
        return [
            re.sub(r"\w+(\(\)|_\w+)", r"`\g<0>`", row.subject),
            nanoseconds(first[row.peer]),
            *(f"{nanoseconds(times[row.subject])} "
              f"({ratio_text(times[row.peer] / times[row.subject])})"
              for times in columns.values()),
        ]
    return table(["Nanoseconds", "Boost", *columns], map(cells, rows))


def report(figures: dict[str, Times]) -> str:
    fastest = next(iter(figures.values()))

    def named(prefix: str) -> Times:
        return {name.removeprefix(prefix): time for name, time in fastest.items()
                if name.startswith(prefix)}

    limits = " and ".join(f"{nanoseconds(time)} ns for {name}"
                          for name, time in named(LIMIT).items())
    rates = {name: f"{1000 / time:.0f}" for name, time in named(THREADS).items()}
    making = {"static": fastest, "portable": figures["portable"], "shared": figures["shared"]}
    return "\n\n".join([
        ratios(GENERATION, making),
        ratios(TEXT, figures),
        table(["Two threads together", *(name if " " in name else f"`{name}`" for name in rates)],
              [["Million ids a second", *rates.values()]]),
        f"This CPU takes {limits}.",
    ])
