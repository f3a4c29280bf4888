"""Times `idmill db audit` on throw-away databases, and prints a table.

scripts/bench runs it, as `--only audit`.
"""

import argparse
import random
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from urllib.parse import parse_qs, urlsplit

from tests.support.server_process import MysqlProcess, PostgresqlProcess, postgresql_bin

RUNS = 3
ROWS_PER_INSERT = 1000


@dataclass
class Database:
    url: str
    client: list[str]
    key_type: str
    literal: str


def statements(database: Database, tables: int, rows: int) -> Iterator[str]:
    """Tables whose key is a v7 in 16 bytes, made a second after the one before."""
    start = (int(time.time()) - rows) * 1000
    for table in range(tables):
        yield f"BEGIN; CREATE TABLE t{table} (id {database.key_type} PRIMARY KEY);"
        for first in range(0, rows, ROWS_PER_INSERT):
            ids = (f"{start + row * 1000:012x}7000{2 << 62 | random.getrandbits(62):x}"
                   for row in range(first, min(first + ROWS_PER_INSERT, rows)))
            yield f"INSERT INTO t{table} VALUES {','.join(map(database.literal.format, ids))};"
        yield "COMMIT;"


def measure(idmill: str, database: Database, tables: int, rows: int) -> float:
    def run(sql: Iterator[str]) -> None:
        subprocess.run(database.client, input="\n".join(sql), text=True, check=True)

    def audit() -> float:
        start = time.perf_counter()
        subprocess.run([idmill, "db", "audit", database.url, "--fail-on", "warning"], check=True,
                       stdout=subprocess.DEVNULL)
        return time.perf_counter() - start

    run(statements(database, tables, rows))
    seconds = min(audit() for _ in range(RUNS))
    run(f"DROP TABLE t{table};" for table in range(tables))
    return seconds


def mariadb_database(server_url: str) -> Database:
    url = urlsplit(server_url)
    client = ["mariadb", "--no-defaults", f"--socket={parse_qs(url.query)['socket'][0]}",
              f"--user={url.username}", f"--password={url.password}"]
    subprocess.run([*client, "--execute=CREATE DATABASE bench"], check=True)
    return Database(url._replace(path="/bench").geturl(), [*client, "bench"], "BINARY(16)",
                    "(X'{}')")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("idmill")
    parser.add_argument("--tables", type=int, default=1000)
    parser.add_argument("--rows", type=int, default=1_000_000)
    arguments = parser.parse_args()
    cases = {f"{arguments.tables:,} tables of 100 rows": (arguments.tables, 100),
             f"One table of {arguments.rows:,} rows": (1, arguments.rows)}
    with (tempfile.TemporaryDirectory() as folder, closing(PostgresqlProcess()) as postgresql,
          closing(MysqlProcess()) as mariadb):
        for server in (postgresql, mariadb):
            server.install()
            server.start()
        psql = [str(postgresql_bin() / "psql"), "-Xq", "--set=ON_ERROR_STOP=1", postgresql.url]
        databases = [
            Database(f"sqlite:{folder}/a", ["sqlite3", "-bail", f"{folder}/a"], "BLOB", "(X'{}')"),
            Database(postgresql.url, psql, "uuid", "('{}')"), mariadb_database(mariadb.url)]
        print("| Seconds to audit | SQLite | PostgreSQL | MariaDB |\n|---|--:|--:|--:|")
        for title, size in cases.items():
            times = (f"{measure(arguments.idmill, each, *size):.2f}" for each in databases)
            print("|", title, "|", " | ".join(times), "|")


if __name__ == "__main__":
    main()
