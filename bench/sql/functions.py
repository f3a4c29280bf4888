"""Times each SQL function on throw-away servers, in nanoseconds a row. scripts/bench runs it.

A figure is the engine's CPU time for `SELECT count(expression) FROM ids`, less that of the empty
loop, `SELECT count(1) FROM ids`: each the fastest of several runs.
"""

import ctypes
import os
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

import psycopg

from tests.support.server_process import MysqlProcess, PostgresqlProcess
from tests.support.staged_postgresql import staged_postgresql

ROUNDS = 9
# The plain functions are slow enough to show in fewer rows.
MANY_ROWS, FEW_ROWS = 100_000, 2_000

FUNCTIONS = {
    "uuid7()": "uuid7()",
    "uuid4()": "uuid4()",
    "nanoid()": "nanoid()",
    "uuid_to_ulid": "uuid_to_ulid(id)",
    "ulid_to_uuid": "ulid_to_uuid(code)",
    "uuid7_time": "uuid7_time(id)",
}
MASKING = {"id_mask": f"id_mask(id, '{'5a' * 32}')"}
BUILT_IN = {"uuid7()": "uuidv7()", "uuid4()": "gen_random_uuid()",
            "uuid7_time": "uuid_extract_timestamp(id)"}
FILL = ("CREATE TABLE ids AS SELECT id, uuid_to_ulid(id) AS code"
        " FROM (SELECT uuid7() AS id FROM {} LIMIT {}) AS new_ids")

Figures = dict[str, float]


def cpu_clock(pid: int) -> int:
    """Unlike the wall clock, it leaves out the client and the machine's other work."""
    clock = ctypes.c_int()
    if error := ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
        raise OSError(error, os.strerror(error))
    return clock.value


def measure(pid: int, run: Callable[[str], object], expressions: dict[str, str],
            rows: int) -> Figures:
    clock = cpu_clock(pid)
    expressions = {"empty": "1", **expressions}
    fastest = dict.fromkeys(expressions, float("inf"))
    # Taking turns spreads any disturbance over all of them.
    for _ in range(ROUNDS):
        for name, expression in expressions.items():
            start = time.clock_gettime_ns(clock)
            run(f"SELECT count({expression}) FROM ids")
            # Another process's clock is up to date only once it has left the CPU.
            time.sleep(0.01)
            fastest[name] = min(fastest[name], time.clock_gettime_ns(clock) - start)
    empty = fastest.pop("empty")
    return {name: (total - empty) / rows for name, total in fastest.items()}


def plain_script(build: Path, engine: str) -> str:
    return subprocess.check_output([build / "bin" / "idmill", "sql", engine], text=True)


def on_postgresql(build: Path) -> dict[str, Figures]:
    settings = {"max_parallel_workers_per_gather": 0, "shared_buffers": "256MB", "autovacuum": 0}
    with staged_postgresql(build) as staged, closing(PostgresqlProcess(*staged)) as server:
        server.install()
        server.start(settings)
        with psycopg.connect(server.url, autocommit=True) as connection:
            def run(sql: str) -> object:
                return connection.execute(sql.encode())

            def prepare(schema: str, installer: str, rows: int) -> None:
                for sql in (f"CREATE SCHEMA {schema}", f"SET search_path = {schema}", installer,
                            FILL.format(f"generate_series(1, {rows})", rows), "VACUUM FREEZE ids"):
                    run(sql)

            pid = connection.info.backend_pid
            version = connection.info.server_version // 10_000
            prepare("extension", "CREATE EXTENSION idmill", MANY_ROWS)
            columns = {f"PostgreSQL {version} extension":
                       measure(pid, run, FUNCTIONS | MASKING, MANY_ROWS)}
            if version >= 18:
                columns["PostgreSQL's own"] = measure(pid, run, BUILT_IN, MANY_ROWS)
            prepare("plain", plain_script(build, "postgresql"), FEW_ROWS)
            return columns | {"Plain PostgreSQL": measure(pid, run, FUNCTIONS, FEW_ROWS)}


def on_sqlite(build: Path) -> dict[str, Figures]:
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.enable_load_extension(True)
        connection.load_extension(str(build / "extensions" / "sqlite" / "idmill.so"))
        series = "(WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT 1 FROM s) SELECT n FROM s)"
        connection.execute(FILL.format(series, MANY_ROWS))
        return {f"SQLite {sqlite3.sqlite_version} extension":
                measure(os.getpid(), connection.execute, FUNCTIONS | MASKING, MANY_ROWS)}


def on_mariadb(build: Path) -> dict[str, Figures]:
    with closing(MysqlProcess()) as server:
        server.install()
        server.start()

        def run(sql: str) -> str:
            client = ["mariadb", "--no-defaults", "--skip-column-names", "--user=admin",
                      f"--socket={server.socket}", f"--password={server.password}"]
            script = f"CREATE DATABASE IF NOT EXISTS bench; USE bench;\n{sql}"
            return subprocess.check_output(client, input=script, text=True)

        version = run("SELECT version()").partition("-")[0]
        run(plain_script(build, "mariadb"))
        run(FILL.format(f"seq_1_to_{FEW_ROWS}", FEW_ROWS))
        assert server.process
        return {f"MariaDB {version}": measure(server.process.pid, run, FUNCTIONS, FEW_ROWS)}


def print_row(cells: Iterable[str]) -> None:
    print("|", " | ".join(cells), "|")


def main(build: Path) -> None:
    columns = on_postgresql(build) | on_sqlite(build) | on_mariadb(build)
    print_row(["Nanoseconds", *columns])
    print("|---|" + "--:|" * len(columns))
    for name in FUNCTIONS | MASKING:
        cells = (f"{column[name]:,.0f}" if name in column else "" for column in columns.values())
        print_row([f"`{name}`", *cells])


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
