"""Runs library.cpp's programs on each kernel, and lays out their figures."""

import os
import subprocess
from pathlib import Path

from comparison import Comparison, ratio_text, table

Times = dict[str, float]

KERNELS = ["avx512", "avx2", "neon", "portable"]
RUNS = 5
GENERATION = [
    Comparison("uuid7()", "Boost v7"),
    Comparison("uuid7(), with threads", "Boost v7, with threads"),
    Comparison("fill_uuid7", "Boost v7"),
    Comparison("uuid4()", "Boost v4"),
    Comparison("fill_uuid4", "Boost v4"),
    Comparison("ulid()", "Boost v7"),
    Comparison("fill_ulid", "Boost v7"),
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
LIBUUID = [
    Comparison("uuid4()", "libuuid v4"),
    Comparison("UUID to_chars", "libuuid unparse"),
    Comparison("UUID try_parse", "libuuid parse"),
]
LIMIT = "limit: "
THREADS = "2 threads: "
LOCKED_BOOST = THREADS + "Boost v7 behind a mutex"
TWO_THREADS = [
    Comparison(THREADS + "uuid7()", LOCKED_BOOST),
    Comparison(THREADS + "fill_uuid7", LOCKED_BOOST),
    Comparison(THREADS + "ulid()", LOCKED_BOOST),
    Comparison(THREADS + "uuid4()", LOCKED_BOOST),
]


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


def measure(build: Path) -> dict[str, Times]:
    """Times by column: each kernel, fastest first, then "shared" and "native"."""
    static = build / "library/idmill_bench"
    kernels = [kernel for kernel in KERNELS if run(static, kernel, "no case")[0] == kernel]
    columns = {kernel: (static, kernel) for kernel in kernels}
    columns["shared"] = (build / "library/idmill_bench_shared", kernels[0])
    columns["native"] = (build / "library/idmill_bench_native", kernels[0])
    runs = [{name: run(*column)[1] for name, column in columns.items()} for _ in range(RUNS)]
    return {name: combine([times[name] for times in runs]) for name in columns}


def nanoseconds(time: float) -> str:
    return f"{time:.{0 if time >= 100 else 1 if time >= 3 else 2}f} ns"


def millions_a_second(time: float) -> str:
    return f"{1000 / time:.0f} M/s"


def ratios(rows: list[Comparison], columns: dict[str, Times]) -> str:
    first = next(iter(columns.values()))
    unit = millions_a_second if rows is TWO_THREADS else nanoseconds

    def cells(row: Comparison) -> list[str]:
        return [
            f"`{row.subject.removeprefix(THREADS)}`",
            f"{row.peer.removeprefix(THREADS)}, {unit(first[row.peer])}",
            *(f"{unit(times[row.subject])}, {ratio_text(times[row.peer] / times[row.subject])}"
              for times in columns.values()),
        ]
    return table(["idmill", "Against", *columns], map(cells, rows))


def without_native(figures: dict[str, Times]) -> dict[str, Times]:
    return {name: times for name, times in figures.items() if name != "native"}


def threads_report(figures: dict[str, Times]) -> dict[str, str]:
    return {"Two threads together": ratios(TWO_THREADS, without_native(figures))}


def report(figures: dict[str, Times]) -> dict[str, str]:
    """Tables by heading."""
    columns = without_native(figures)
    fastest = next(iter(columns))
    native = [row for row in TEXT if row.subject.startswith("UUID")]
    return {
        "Making ids": ratios(GENERATION, columns),
        "Writing and reading text": ratios(TEXT, columns),
        "Against libuuid": ratios(LIBUUID, {fastest: figures[fastest]}),
        "Against Boost compiled with `-march=native`": ratios(native, {fastest: figures["native"]}),
        "What a call cannot avoid": table(["Step", "Time"], (
            [name.removeprefix(LIMIT), nanoseconds(time)]
            for name, time in figures[fastest].items() if name.startswith(LIMIT))),
    }
