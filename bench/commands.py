"""Times the command line with hyperfine, beside util-linux where that has a like command."""

import json
import random
import shlex
import subprocess
import uuid
from dataclasses import dataclass
from pathlib import Path

from targets import Comparison, table

NEW_COUNT = 5_000_000
INSPECT_COUNT = 500_000
SCAN_COUNT = 10_000_000
LOG_BYTES = 200_000_000
LOG_AIM = 500


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_bytes: int

    def time_text(self) -> str:
        return f"{self.seconds:.2f} s" if self.seconds >= 1 else f"{self.seconds * 1000:.3g} ms"

    def memory_text(self) -> str:
        return f"{self.peak_bytes / 1e6:.0f} MB"


@dataclass(frozen=True)
class Runner:
    """Runs commands in a scratch folder. A command's first word is one of `programs`."""

    programs: dict[str, Path]
    folder: Path

    def with_path(self, command: str) -> str:
        name, _, rest = command.partition(" ")
        return f"{shlex.quote(str(self.programs[name]))} {rest}"

    def run(self, line: str) -> None:
        subprocess.run(line, shell=True, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def usage(self, command: str, runs: int) -> Usage:
        """The least time of `runs`, after a first run that gives the peak memory."""
        line = self.with_path(command)
        self.run(f"/usr/bin/time --format %M --output memory {line}")
        shell = "sh" if "<" in command else "none"
        self.run(f"hyperfine --shell {shell} --runs {runs} --export-json times.json "
                 f"{shlex.quote(line)} 2>warnings")
        result = json.loads((self.folder / "times.json").read_text())["results"][0]
        return Usage(result["min"], int((self.folder / "memory").read_text()) * 1024)


def log_line(chance: random.Random) -> str:
    """A web service's line: four in five have a request id, and one in four another id."""
    def an_id() -> uuid.UUID:
        return uuid.UUID(int=chance.getrandbits(128), version=4)

    time = (f"2025-03-14T{chance.randrange(24):02}:{chance.randrange(60):02}:"
            f"{chance.uniform(0, 59.9):06.3f}Z")
    request = f" request_id={an_id()}" if chance.random() < 0.8 else ""
    path = f"/api/v2/orders/{an_id()}" if chance.random() < 0.25 else "/api/v2/products?page=3"
    return (f"{time} {chance.choice(['INFO', 'INFO', 'DEBUG', 'WARN'])} checkout-service{request} "
            f'method=GET path="{path}" status=200 duration_ms={chance.randrange(900)} '
            f'bytes={chance.randrange(90_000)} msg="request completed"\n')


def write_log(path: Path) -> None:
    chance = random.Random(1)
    block = "".join(log_line(chance) for _ in range(50_000)).encode()
    with path.open("wb") as log:
        while log.tell() < LOG_BYTES:
            log.write(block)


def against_util_linux(runner: Runner) -> str:
    runner.run(runner.with_path(f"idmill new -n {INSPECT_COUNT} >ids"))
    rows = []
    for row, runs, peer_runs in [
        (Comparison(f"idmill new -n {NEW_COUNT}", f"uuidgen -7 -C {NEW_COUNT}", 200), 30, 2),
        (Comparison("idmill inspect --brief <ids", "uuidparse -rn <ids", 20), 20, 2),
        (Comparison("idmill new", "uuidgen", 1 / 2.5), 1000, 1000),
    ]:
        ours, theirs = runner.usage(row.subject, runs), runner.usage(row.peer, peer_runs)
        rows.append([f"`{row.subject}`", f"{ours.time_text()}, {ours.memory_text()}",
                     f"`{row.peer}`", f"{theirs.time_text()}, {theirs.memory_text()}",
                     row.target_text(), row.ratio_text(theirs.seconds / ours.seconds)])
    return table(["idmill", "Time, memory", "Against", "Time, memory", "Aim", "Speed"], rows)


def through_files(runner: Runner) -> str:
    log = runner.folder / "log"
    write_log(log)
    rows = []
    for command in ["idmill find log", "idmill convert --in-text --to ulid <log"]:
        usage = runner.usage(command, 5)
        rate = log.stat().st_size / usage.seconds / 1e6
        rows.append([f"`{command}`", usage.time_text(), usage.memory_text(),
                     f"{rate:.0f} MB/s{' †' if rate < LOG_AIM else ''}"])
    for kind in ["v7", "v4"]:
        runner.run(runner.with_path(f"idmill new {kind} -n {SCAN_COUNT} >column"))
        usage = runner.usage("idmill scan column", 2)
        rows.append([f"`idmill scan`, {SCAN_COUNT:,} {kind}",
                     usage.time_text(), usage.memory_text(),
                     f"{SCAN_COUNT / usage.seconds / 1e6:.1f} M ids/s"])
    return table(["Command", "Time", "Memory", "Rate"], rows)


def report(runner: Runner) -> dict[str, str]:
    """Tables by heading."""
    return {
        "The command line": against_util_linux(runner),
        "Logs and exported columns": through_files(runner),
    }
