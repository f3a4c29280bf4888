#!/usr/bin/env python3
"""Times find, convert --in-text, scan and stamp. Usage: bench/reading.py PATH_OF_IDMILL"""

import os
import random
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

LOG_REPEATS = 40
SCANNED_IDS = 10_000_000
ORDERS = 2_000_000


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
    # Linux counts a parent's memory in its child's peak, so the command needs a small parent.
    memory = source.with_name("memory")
    timed = ["/usr/bin/time", "--format=%M", f"--output={memory}", *command]
    for _ in range(rounds):
        with source.open("rb") as stdin:
            with subprocess.Popen(timed, stdin=stdin, stdout=subprocess.DEVNULL) as process:
                _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"{' '.join(command)} failed")
        least = min(least, usage.ru_utime + usage.ru_stime)
        peak = max(peak, int(memory.read_text()) * 1024)
    return least, peak


def write_orders(path: Path, pick: random.Random) -> None:
    customers = [str(uuid.UUID(int=pick.getrandbits(128), version=4)) for _ in range(1000)]
    notes = ["gift wrap", "", "call first", '"ring twice, then ""knock"""']
    with path.open("w") as orders:
        orders.write("id,customer_id,created_at,name,total,note\n")
        for row in range(ORDERS):
            bits = (1733652807184 + row * 40) << 80 | 7 << 76 | 2 << 62 | pick.getrandbits(62)
            orders.write(f"{uuid.UUID(int=bits)},{customers[row % 1000]},"
                         f"2024-12-08 10:{row // 60 % 60:02}:{row % 60:02},Customer {row},"
                         f"{row % 9000}.50,{notes[row % 4]}\n")


def print_table_row(idmill: str, arguments: str, source: Path, what: str, ids: int | None) -> None:
    seconds, peak = measure([idmill, *arguments.split()], source, rounds=3)
    memory = f"{peak / ids:.1f} bytes an id" if ids else f"{peak / 1e6:.0f} MB"
    speed = source.stat().st_size / seconds / 1e6
    print(f"| `{arguments}` | {what} | {speed:.0f} MB/s | {memory} |")


def main(idmill: str, scratch: Path) -> None:
    pick = random.Random(1)
    block = "".join(log_line(pick) for _ in range(20_000))
    with scratch.open("w") as log:
        log.writelines([block] * LOG_REPEATS)
    print("| Command | Input | Speed | Peak memory |\n|---|---|--:|--:|")
    for arguments in ("find", "convert --in-text --to ulid"):
        print_table_row(idmill, arguments, scratch, "the log", None)
    with scratch.open("wb") as column:
        subprocess.run([idmill, "new", "v4", "-n", str(SCANNED_IDS)], stdout=column, check=True)
    print_table_row(idmill, "scan", scratch, "ten million v4", SCANNED_IDS)
    write_orders(scratch, pick)
    print_table_row(idmill, "scan", scratch, "the orders", ORDERS)
    print_table_row(idmill, "stamp --column uid --time-from created_at", scratch, "the orders",
                    None)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder) / "input")
