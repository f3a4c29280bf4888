"""Runs each step of a migration under pgbench."""

import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from shop import HERE, Shop
from tests.support.server_process import postgresql_bin

TRANSACTIONS_PER_SECOND = 200
# `status` changes nothing, so it shows the load alone, and the client's memory at rest.
STEPS = ["status", "expand", "backfill", "verify", "switch", "contract"]


@dataclass
class Measurement:
    step: str
    seconds: float
    megabytes: float
    # Sorted. Each counts from when its transaction was due, so it includes any time in a queue.
    latencies_ms: list[float]


def start_load(url: str, script: str, parents: int, folder: Path) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [postgresql_bin() / "pgbench", "--no-vacuum", "--client=8", "--protocol=prepared",
         f"--rate={TRANSACTIONS_PER_SECOND}", "--time=36000", f"--define=parents={parents}",
         f"--file={HERE / script}", "--log", f"--log-prefix={folder / 'log'}", url],
        stdout=subprocess.DEVNULL)


def read_latencies(folder: Path) -> list[float]:
    times = [line.split()[2] for log in folder.glob("log.*")
             for line in log.read_text().splitlines()]
    if not all(time.isdigit() for time in times):
        sys.exit("a transaction of pgbench failed")
    return sorted(int(time) / 1000 for time in times)


def measure(shop: Shop, url: str, step: str) -> Measurement:
    script = "by_uuid.sql" if step == "contract" else "by_integer.sql"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with start_load(url, script, shop.parents, folder) as load:
            try:
                time.sleep(2)
                start = time.monotonic()
                subprocess.run(
                    ["time", "--format=%M", f"--output={folder / 'memory'}",
                     *shop.command(step, url)], check=True, stdout=sys.stderr)
                seconds = time.monotonic() - start
                time.sleep(1)
            finally:
                # This is how --time ends it, with its log complete.
                load.send_signal(signal.SIGALRM)
        if load.returncode != 0:
            sys.exit(f"pgbench failed during {step}")
        megabytes = int((folder / "memory").read_text()) / 1024
        return Measurement(step, seconds, megabytes, read_latencies(folder))


def measure_steps(shop: Shop) -> list[Measurement]:
    with shop.copy("migrating") as url:
        return [measure(shop, url, step) for step in STEPS]
