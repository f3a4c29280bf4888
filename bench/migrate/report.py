"""Measures a migration, prints the tables of docs/performance.md, and fails on a missed target."""

import argparse
import sys
from contextlib import closing
from pathlib import Path

from overhead import Comparison, compare_backfill, compare_inserts, least
from shop import Shop
from under_load import Measurement, measure_steps
from tests.support.server_process import PostgresqlProcess

# Durable, unlike the tests' servers.
SETTINGS = {"fsync": "on", "full_page_writes": "on", "shared_buffers": "512MB",
            "max_wal_size": "4GB"}

LONGEST_BACKFILL = 1.25
LEAST_INSERT_RATE = 0.75
LONGEST_DELAY_MS = 1000
MOST_MEMORY_GROWTH = 1.25

# Each figure, and whether it meets its target.
Verdicts = dict[str, bool]


def print_comparison(work: str, comparison: Comparison) -> float:
    plain, migrating = least(comparison.plain), least(comparison.migrating)
    ratio = migrating.seconds / plain.seconds
    print(f"| {work} | {plain.seconds:.2f} | {migrating.seconds:.2f} | {ratio:.2f} "
          f"| {migrating.server_cpu_seconds / plain.server_cpu_seconds:.2f} |", flush=True)
    return ratio


def report_overhead(shop: Shop, turns: int) -> Verdicts:
    print("| Work | Seconds without idmill | Seconds with idmill | Ratio "
          "| Ratio of the server's CPU |")
    print("|---|--:|--:|--:|--:|")
    ratio = print_comparison("Filling and indexing the twins", compare_backfill(shop, turns))
    verdicts = {f"backfill takes {ratio:.2f} times a blocking UPDATE": ratio <= LONGEST_BACKFILL}
    for step, comparison in compare_inserts(shop).items():
        rate = 1 / print_comparison(f"Inserts after `{step}`", comparison)
        verdicts[f"inserts keep {rate:.0%} of their rate after {step}"] = rate >= LEAST_INSERT_RATE
    return verdicts


def report_steps(results: list[Measurement]) -> Verdicts:
    print("| Step | Seconds | Median ms | Slowest ms | idmill's peak MB |")
    print("|---|--:|--:|--:|--:|")
    for each in results:
        times = each.latencies_ms
        remark = " (the load alone)" if each.step == "status" else ""
        print(f"| `{each.step}`{remark} | {each.seconds:.1f} "
              f"| {times[len(times) // 2]:.1f} | {times[-1]:.0f} | {each.megabytes:.1f} |")
    delay = max(each.latencies_ms[-1] for each in results)
    growth = max(each.megabytes for each in results) / results[0].megabytes
    return {f"the slowest transaction takes {delay:.0f} ms": delay <= LONGEST_DELAY_MS,
            f"idmill's memory is {growth:.2f} times that at rest": growth <= MOST_MEMORY_GROWTH}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--idmill", type=Path, required=True, help="the program to measure")
    parser.add_argument("--parents", type=int, default=200_000, help="each has three children")
    parser.add_argument("--turns", type=int, default=2, help="backfills; the fastest counts")
    arguments = parser.parse_args()
    with closing(PostgresqlProcess(SETTINGS)) as server:
        server.install()
        server.start()
        shop = Shop(server, arguments.idmill, arguments.parents)
        print(f"PostgreSQL {shop.administer('SHOW server_version')}, {shop.parents:,} orders\n")
        verdicts = report_overhead(shop, arguments.turns)
        print()
        verdicts |= report_steps(measure_steps(shop))
    print()
    for figure, met in verdicts.items():
        print(f"{'met' if met else 'MISSED'}: {figure}")
    return 0 if all(verdicts.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
