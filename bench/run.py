"""Measures the programs that scripts/bench built, and prints the figures as Markdown."""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import chart
import commands
import in_process

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build/bench"
IDMILL = ROOT / "build/release/bin/idmill"
START, END = "<!-- scripts/bench --publish writes the {} from here -->", "<!-- to here -->"


def machine() -> str:
    facts = dict(re.findall(r"^\s*([^:]+):\s+(.*)$", subprocess.check_output(
        ["lscpu"], env={**os.environ, "LC_ALL": "C"}, text=True), re.MULTILINE))
    compiler = subprocess.check_output([os.environ.get("CXX", "c++"), "--version"], text=True)
    family = f" (family {facts['CPU family']})" if "CPU family" in facts else ""
    cores = "virtual CPUs" if "Hypervisor vendor" in facts else "CPUs"
    return (f"Measured on {facts['Model name']}{family} with {os.cpu_count()} {cores}, "
            f"{platform.freedesktop_os_release()['PRETTY_NAME']},\n{compiler.splitlines()[0]}.")


def command_table() -> str:
    programs = {name: BUILD / "peers/bin" / name for name in ["uuidgen", "uuidparse"]}
    programs["idmill"] = IDMILL
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        return commands.report(commands.Runner(programs, Path(folder)))


def show(part: str, tables: dict[str, str], publish: bool) -> None:
    figures = "\n\n".join([*(f"### {name}\n\n{rows}" for name, rows in tables.items()), machine()])
    print(figures, flush=True)
    if publish:
        page, start = ROOT / "docs/performance.md", START.format(part)
        before, rest = page.read_text().split(start)
        page.write_text(f"{before}{start}\n\n{figures}\n\n{END}{rest.split(END, 1)[1]}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--only", choices=["library", "threads", "commands"])
    parser.add_argument("--publish", action="store_true",
                        help="also rewrite docs/performance.md's tables and its chart")
    options = parser.parse_args()

    times = {} if options.only == "commands" else in_process.measure(BUILD)
    if options.only in (None, "library"):
        show("library", in_process.report(times), options.publish)
        if options.publish:
            drawing = chart.draw(*next(iter(times.items())))
            (ROOT / "docs/images/performance.svg").write_text(drawing)
    if options.only in (None, "threads"):
        show("threads", in_process.threads_report(times), options.publish)
    if options.only in (None, "commands"):
        show("commands", {"The command line": command_table()}, options.publish)
        print("\n### Logs and exported columns\n", flush=True)
        subprocess.run([sys.executable, ROOT / "bench/reading.py", IDMILL], check=True)


if __name__ == "__main__":
    main()
