"""Measures a migration on MySQL or MariaDB, prints the table of its doc, and fails on a miss."""

import argparse
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pymysql
from pymysql.cursors import Cursor

from traffic import Application, Outcome
from tests.support.server_process import MysqlProcess

# Durable and logged, unlike the tests' servers.
SETTINGS = {"innodb_buffer_pool_size": "1G", "innodb_flush_log_at_trx_commit": 1,
            "innodb_doublewrite": 1, "log_bin": "log", "binlog_format": "ROW", "server_id": 1}
MARIADB_SETTINGS = {"debug_no_sync": 0, "innodb_log_file_size": "1G"}
MYSQL_SETTINGS = {"innodb_redo_log_capacity": "1G"}
# `status` changes nothing, so it shows the load alone, and the client's memory at rest.
STEPS = ["status", "expand", "backfill", "verify", "switch", "contract"]
LONGEST_DELAY_MS = 1000
MOST_MEMORY_GROWTH = 1.25


@dataclass(frozen=True)
class Kind:
    key_type: str
    options: list[str]
    # What pt-online-schema-change does to the copy of each table.
    alterations: dict[str, str]
    key_at_contract: str
    reading_first: float
    # The targets: the steps' time over that of the copies, and the errors that are no miss.
    most_time: float
    retried_errors: set[int]


KINDS = {
    "v7": Kind(key_type="BIGINT", options=["--created-at=created_at"],
               alterations=dict.fromkeys(["orders", "items"], "ADD twin BINARY(16)"),
               key_at_contract="uid", reading_first=0, most_time=1, retried_errors=set()),
    # That tool cannot keep a foreign key whose type changes, so its copy checks none.
    "bigint": Kind(key_type="INT", options=["--kind=bigint"],
                   alterations={"orders": "MODIFY id BIGINT AUTO_INCREMENT", "items":
                                "DROP FOREIGN KEY _belongs, MODIFY order_id BIGINT NOT NULL"},
                   key_at_contract="id", reading_first=0.25, most_time=1.25,
                   retried_errors={159, 1213, 1412})}


class Shop:
    def __init__(self, server: MysqlProcess, kind: Kind, parents: int) -> None:
        self.server, self.kind, self.memory = server, kind, server.folder / "memory"
        with self.connect(None) as cursor:
            cursor.execute("CREATE DATABASE shop")
        with self.connect() as cursor:
            cursor.execute("SET @parents = %s", [parents])
            for statement in (Path(__file__).parent / "tables.sql").read_text().split(";\n"):
                cursor.execute(statement.format(key_type=kind.key_type))

    def connect(self, database: str | None = "shop") -> Cursor:
        return pymysql.connect(unix_socket=str(self.server.socket), user="admin", autocommit=True,
                               password=self.server.password, database=database,
                               binary_prefix=True).cursor()

    def column(self, sql: str) -> list[object]:
        with self.connect() as cursor:
            cursor.execute(sql)
            return [row[0] for row in cursor.fetchall()]

    def run(self, *command: str) -> None:
        subprocess.run(["time", "--format=%M", f"--output={self.memory}", *command], check=True,
                       stdout=sys.stderr)

    def copy_tables(self) -> None:
        """It alters copies, which it then drops."""
        for table, alteration in self.kind.alterations.items():
            self.run("pt-online-schema-change", "--execute", "--quiet", "--no-swap-tables",
                     f"--alter={alteration}", "--alter-foreign-keys-method=none", "--force",
                     "--recursion-method=none", "--no-version-check",
                     f"S={self.server.socket},u=admin,p={self.server.password},D=shop,t={table}")

    def migrate(self, idmill: Path, step: str) -> None:
        self.run(str(idmill), "db", "migrate", step, self.server.url, "--table=shop.orders",
                 *self.kind.options, "--yes", "--quiet-for=0s")

    def measure(self, title: str, key: str, work: partial[None]) -> tuple[Outcome, float]:
        keys = self.column(f"SELECT {key} FROM orders WHERE id MOD 50 = 0")
        outcome = Application(self.connect, keys, self.kind.reading_first).beside(work)
        times, megabytes = outcome.latencies_ms, int(self.memory.read_text()) / 1024
        print(f"| {title} | {outcome.seconds:.1f} | {times[len(times) // 2]:.1f} | {times[-1]:.0f} "
              f"| {len(times)} | {outcome.describe_errors()} | {megabytes:.1f} |", flush=True)
        return outcome, megabytes


def report(shop: Shop, idmill: Path) -> dict[str, bool]:
    """Returns each figure, and whether it meets its target."""
    print("| Work | Seconds | Median ms | Slowest ms | Transactions | Errors | Peak MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    copying, _ = shop.measure("pt-online-schema-change", "id", partial(shop.copy_tables))
    kind = shop.kind
    steps = {step: shop.measure(f"`{step}`", kind.key_at_contract if step == "contract" else "id",
                                partial(shop.migrate, idmill, step)) for step in STEPS}
    # That tool makes the copies and their triggers and fills them, but compares nothing.
    ratio = (steps["expand"][0].seconds + steps["backfill"][0].seconds) / copying.seconds
    delay = max(outcome.latencies_ms[-1] for outcome, _ in steps.values())
    errors = [number for outcome, _ in steps.values() for number in outcome.errors]
    total = sum(len(outcome.latencies_ms) for outcome, _ in steps.values())
    growth = max(megabytes for _, megabytes in steps.values()) / steps["status"][1]
    return {f"expand and backfill take {ratio:.2f} times the copy's time": ratio <= kind.most_time,
            f"the slowest transaction takes {delay:.0f} ms": delay <= LONGEST_DELAY_MS,
            f"{len(errors)} of {total} transactions fail": set(errors) <= kind.retried_errors,
            f"idmill's memory is {growth:.2f} times that at rest": growth <= MOST_MEMORY_GROWTH}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--idmill", type=Path, required=True, help="the program to measure")
    parser.add_argument("--kind", choices=KINDS, default="v7", help="what the keys become")
    parser.add_argument("--parents", type=int, default=1_000_000,
                        help="whole thousands, up to a million; each has three children")
    arguments = parser.parse_args()
    with closing(MysqlProcess(SETTINGS)) as server:
        server.install()
        server.start(MARIADB_SETTINGS if server.is_mariadb else MYSQL_SETTINGS)
        shop = Shop(server, KINDS[arguments.kind], arguments.parents)
        print(f"{shop.column('SELECT VERSION()')[0]}, {arguments.parents:,} orders\n")
        verdicts = report(shop, arguments.idmill)
    print()
    for figure, met in verdicts.items():
        print(f"{'met' if met else 'MISSED'}: {figure}")
    return 0 if all(verdicts.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
