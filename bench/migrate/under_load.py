"""Runs each step of a migration under pgbench, and fails when a target is missed."""

import argparse
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from tests.support.server_process import PostgresqlProcess, postgresql_bin

HERE = Path(__file__).parent
# Durable, unlike the tests' servers.
SETTINGS = {"fsync": "on", "full_page_writes": "on", "shared_buffers": "512MB",
            "max_wal_size": "4GB"}
TRANSACTIONS_PER_SECOND = 200
# `status` changes nothing, so it shows the load alone, and the client's memory at rest.
STEPS = ["status", "expand", "backfill", "verify", "switch", "contract"]

LEAST_ROWS_PER_SECOND = 30_000
LONGEST_DELAY_MS = 1000
MOST_MEMORY_GROWTH = 1.25


@dataclass
class Measurement:
    step: str
    seconds: float
    megabytes: float
    # Sorted. Each counts from when its transaction was due, so it includes any time in a queue.
    latencies_ms: list[float]


def psql(url: str, *arguments: str) -> str:
    command = [str(postgresql_bin() / "psql"), "-XqAt", "--set=ON_ERROR_STOP=1", *arguments, url]
    return subprocess.check_output(command, text=True).strip()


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


def measure(program: Path, url: str, step: str, parents: int) -> Measurement:
    script = "by_uuid.sql" if step == "contract" else "by_integer.sql"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with start_load(url, script, parents, folder) as load:
            try:
                time.sleep(2)
                start = time.monotonic()
                subprocess.run(
                    ["time", "--format=%M", f"--output={folder / 'memory'}", str(program),
                     "migrate", step, url, "--table=orders", "--created-at=created_at", "--yes"],
                    check=True, stdout=sys.stderr)
                seconds = time.monotonic() - start
                time.sleep(1)
            finally:
                # This is how --time ends it, with its log complete.
                load.send_signal(signal.SIGALRM)
        if load.returncode != 0:
            sys.exit(f"pgbench failed during {step}")
        megabytes = int((folder / "memory").read_text()) / 1024
        return Measurement(step, seconds, megabytes, read_latencies(folder))


def report(results: list[Measurement], rows: int) -> bool:
    print("| Step | Seconds | Transactions | Median ms | Slowest ms | Client MB |")
    print("|---|--:|--:|--:|--:|--:|")
    for each in results:
        times = each.latencies_ms
        print(f"| `{each.step}` | {each.seconds:.1f} | {len(times):,} "
              f"| {times[len(times) // 2]:.1f} | {times[-1]:.0f} | {each.megabytes:.1f} |")
    rate = rows / results[STEPS.index("backfill")].seconds
    delay = max(each.latencies_ms[-1] for each in results)
    growth = max(each.megabytes for each in results) / results[0].megabytes
    targets = {
        f"{rate:,.0f} rows a second, with vacuums and index builds": rate >= LEAST_ROWS_PER_SECOND,
        f"slowest transaction {delay:.0f} ms": delay <= LONGEST_DELAY_MS,
        f"client memory {growth:.2f} times that at rest": growth <= MOST_MEMORY_GROWTH}
    for figure, met in targets.items():
        print(f"{'met' if met else 'MISSED'}: {figure}")
    return all(targets.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="idmill-db")
    parser.add_argument("--parents", type=int, default=1_000_000)
    arguments = parser.parse_args()
    with closing(PostgresqlProcess(SETTINGS)) as server:
        server.install()
        server.start()
        psql(server.url, f"--command=CREATE USER shop PASSWORD '{server.password}'",
             "--command=GRANT CREATE ON SCHEMA public TO shop")
        url = server.url.replace("//admin:", "//shop:")
        psql(url, f"--set=parents={arguments.parents}", f"--file={HERE / 'schema.sql'}")
        psql(server.url, "--command=CHECKPOINT")
        results = [measure(arguments.program, url, step, arguments.parents) for step in STEPS]
        print("PostgreSQL", psql(url, "--command=SHOW server_version"))
    return 0 if report(results, 4 * arguments.parents) else 1


if __name__ == "__main__":
    sys.exit(main())
