#!/usr/bin/env python3
"""Times find, convert --in-text and scan. Usage: bench/reading.py PATH_OF_IDMILL"""

import os
import random
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

LOG_REPEATS = 40
SCANNED_IDS = 10_000_000


def log_line(pick: random.Random) -> str:
    """A JSON log line of about 250 bytes, with one or two UUIDs and a trace id."""

    def id() -> uuid.UUID:
        return uuid.UUID(int=pick.getrandbits(128), version=4)

    path = pick.choice([f"/api/v2/orders/{id()}", "/healthz", "/api/v2/search?q=blue+shoes"])
    return (
        f'{{"time":"2024-12-08T10:{pick.randrange(60):02}:{pick.randrange(60):02}.184Z",'
        f'"level":"info","request_id":"{id()}","trace":"{pick.getrandbits(128):032x}",'
        f'"method":"GET","path":"{path}","status":200,"ms":{pick.randrange(900)},'
        f'"msg":"request completed"}}\n'
    )


def measure(command: list[str], source: Path, rounds: int) -> tuple[float, int]:
    """The least CPU seconds that the command took on `source`, and its peak memory in bytes."""
    least, peak = float("inf"), 0
    for _ in range(rounds):
        with source.open("rb") as stdin:
            with subprocess.Popen(command, stdin=stdin, stdout=subprocess.DEVNULL) as process:
                _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"{' '.join(command)} failed")
        least = min(least, usage.ru_utime + usage.ru_stime)
        peak = max(peak, usage.ru_maxrss * 1024)
    return least, peak


def main(idmill: str, scratch: Path) -> None:
    pick = random.Random(1)
    block = "".join(log_line(pick) for _ in range(20_000))
    with scratch.open("w") as log:
        log.writelines([block] * LOG_REPEATS)
    for arguments in ("find", "convert --in-text --to ulid"):
        seconds, _ = measure([idmill, *arguments.split()], scratch, rounds=5)
        print(f"{arguments:28} {scratch.stat().st_size / seconds / 1e6:6.0f} MB/s")

    for kind in ("v7", "v4"):
        with scratch.open("wb") as column:
            subprocess.run([idmill, "new", kind, "-n", str(SCANNED_IDS)], stdout=column, check=True)
        seconds, peak = measure([idmill, "scan"], scratch, rounds=2)
        label = f"scan, {SCANNED_IDS:,} {kind}"
        print(f"{label:28} {seconds:6.1f} s, {peak / SCANNED_IDS:.1f} bytes an id at peak")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder) / "input")
