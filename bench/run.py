"""Measures what scripts/bench built, and prints the figures as docs/performance.md shows them."""

import argparse
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import chart
import commands
import in_process

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build/bench"
IDMILL = BUILD / "bin/idmill"
CHART = BUILD / "performance.svg"


def output_of(*command: str | Path, **variables: str | Path) -> str:
    environment = {**os.environ, "PYTHONPATH": ROOT, **variables}
    return subprocess.check_output(command, env=environment, text=True).strip()


def machine() -> str:
    facts = dict(re.findall(r"^\s*([^:]+):\s+(.*)$", output_of("lscpu", LC_ALL="C"), re.MULTILINE))
    compiler = output_of(os.environ.get("CXX", "c++"), "--version").splitlines()[0]
    family = f" (family {facts['CPU family']})" if "CPU family" in facts else ""
    cores = "virtual CPUs" if "Hypervisor vendor" in facts else "CPUs"
    return (f"Measured on {facts['Model name']}{family} with {os.cpu_count()} {cores}, "
            f"{platform.freedesktop_os_release()['PRETTY_NAME']},\n{compiler}.")


def library() -> str:
    times = in_process.measure(BUILD / "bin")
    CHART.write_text(chart.draw(*next(iter(times.items()))))
    return in_process.report(times)


def command_line() -> str:
    programs = {name: BUILD / "peers/bin" / name for name in ["uuidgen", "uuidparse"]}
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        return commands.report(commands.Runner({**programs, "idmill": IDMILL}, Path(folder)))


def java() -> str:
    classes = ROOT / "build/java-bench"
    return output_of("java", "-cp", f"{classes}:{(classes / 'classpath').read_text()}",
                     "bench.Report")


def dotnet() -> str:
    return output_of(shutil.which("dotnet") or ROOT / "build/dotnet-sdk/lib/dotnet/dotnet",
                     ROOT / "build/dotnet/bin/Bench/release/Bench.dll",
                     DOTNET_SYSTEM_GLOBALIZATION_INVARIANT="1")


PARTS: dict[str, Callable[[], str]] = {
    "library": library,
    "commands": command_line,
    "reading": lambda: output_of(sys.executable, "-B", ROOT / "bench/reading.py", IDMILL),
    "audit": lambda: output_of(sys.executable, "-B", ROOT / "bench/audit.py", IDMILL),
    "sql": lambda: output_of(sys.executable, "-B", ROOT / "bench/sql/functions.py", BUILD),
    "python": lambda: output_of(BUILD / "python/3.14/bin/python", "-B",
                                ROOT / "bench/python/python_peers.py", PYTHONPATH=BUILD / "python"),
    "node": lambda: output_of(BUILD / "node/runtime/bin/node", BUILD / "node/run.mjs"),
    "java": java,
    "dotnet": dotnet,
}


def publish(figures: dict[str, str], docs: Path) -> None:
    """Replaces what stands between `<!-- PART -->` and `<!-- end -->` in the page."""
    page = (docs / "performance.md").read_text()
    for part, text in figures.items():
        start, end = f"<!-- {part} -->", "<!-- end -->"
        before, rest = page.split(start)
        page = f"{before}{start}\n\n{text}\n\n{end}{rest.split(end, 1)[1]}"
    (docs / "performance.md").write_text(page)
    shutil.copy(CHART, docs / "images")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    # The page names one machine, so its figures are all replaced together.
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--only", choices=PARTS)
    choice.add_argument("--publish", action="store_true",
                        help="also rewrite docs/performance.md's tables and its chart")
    parser.add_argument("--list", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    parts = [options.only] if options.only else list(PARTS)
    if options.list:
        print(*parts)
        return

    figures = {}
    for part in parts:
        figures[part] = PARTS[part]()
        print(figures[part], end="\n\n", flush=True)
    if options.publish:
        publish({**figures, "machine": machine()}, ROOT / "docs")


if __name__ == "__main__":
    main()
