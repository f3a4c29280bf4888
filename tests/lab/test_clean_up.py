"""However a run ends, the lab's tables are gone and the user's are as they were."""

import os
import re
import resource
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from support.waiting import wait_until

ENDLESS = ["--keys", "bigint", "--rows", "1e9"]


def process_figure(process, file, name):
    return int(re.search(rf"{name}:\s+(\d+)", Path(f"/proc/{process.pid}/{file}").read_text())[1])


def wait_until_written(process, mebibytes):
    wait_until(lambda: process_figure(process, "io", "wchar") > mebibytes << 20)


@contextmanager
def running(idmill, *args, **options):
    with subprocess.Popen([idmill.path, "db", "lab", *args], stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(params=["postgresql", "postgresql --logged", "mysql"])
def server(request):
    """A database with a table of the user's, named as the lab's are, and the lab's `arguments`."""
    engine, *options = request.param.split()
    database = request.getfixturevalue(engine)
    database.execute("CREATE TABLE idmill_lab_mine (n int)",
                     "INSERT INTO idmill_lab_mine VALUES (7)")
    database.arguments = [database.url, *options]
    yield database
    assert database.column("SELECT n FROM idmill_lab_mine") == [7]


def test_after_a_whole_run(lab, tables, server):
    lab(*server.arguments, "--keys", "v4,bigint+v4", "--rows", 100)
    assert tables(server) == ["idmill_lab_mine"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_after_a_signal(idmill, tables, server, number):
    with running(idmill, *server.arguments, *ENDLESS) as process:
        wait_until(lambda: len(tables(server)) == 2)
        process.send_signal(number)
        output, _ = process.communicate(timeout=120)
    assert (process.returncode, output) == (-number, "")
    assert tables(server) == ["idmill_lab_mine"]


def test_after_a_lost_connection(idmill, tables, server):
    with running(idmill, *server.arguments, *ENDLESS) as process:
        wait_until(lambda: len(tables(server)) == 2)
        if server.engine == "postgresql":
            server.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                           "WHERE datname = current_database() AND pid <> pg_backend_pid()")
        else:
            session = server.value("SELECT id FROM information_schema.processlist "
                                   "WHERE db = DATABASE() AND id <> CONNECTION_ID()")
            server.execute(f"KILL {session}")
        _, errors = process.communicate(timeout=120)
    assert process.returncode == 1 and "could not remove" not in errors
    wait_until(lambda: tables(server) == ["idmill_lab_mine"])


def test_after_a_failed_insert(idmill, tables, postgresql):
    with running(idmill, postgresql.url, "--logged", *ENDLESS) as process:
        (table,) = wait_until(lambda: tables(postgresql))
        postgresql.execute(f"ALTER TABLE {table} ADD CONSTRAINT no_more CHECK (id < 0) NOT VALID")
        _, errors = process.communicate(timeout=120)
    assert process.returncode == 1 and "no_more" in errors
    assert tables(postgresql) == []


def test_a_table_that_cannot_be_removed_is_named(idmill, tables, postgresql):
    with running(idmill, postgresql.url, "--logged", *ENDLESS) as process:
        (table,) = wait_until(lambda: tables(postgresql))
        postgresql.execute(f"CREATE VIEW in_the_way AS SELECT * FROM {table}")
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=120)
    assert f"run: DROP TABLE IF EXISTS {table};" in errors
    assert postgresql.value("SELECT to_regclass('in_the_way') IS NOT NULL")


def test_two_runs_at_once_keep_apart_and_innodbs_shared_counters_are_flagged(
        idmill, lab, tables, mysql):
    with running(idmill, mysql.url, *ENDLESS) as process:
        first = wait_until(lambda: tables(mysql))
        report = lab(mysql.url, "--keys", "bigint", "--rows", 50_000)
        assert tables(mysql) == first and process.poll() is None
    assert re.search("Other sessions ran .* whose work is included", report["notes"][0])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_sqlite_leaves_no_file_even_when_killed(idmill, tmp_path, number):
    with running(idmill, *ENDLESS, env={**os.environ, "TMPDIR": str(tmp_path)}) as process:
        wait_until_written(process, 1)
        process.send_signal(number)
        assert process.wait(120) == -number
    assert list(tmp_path.iterdir()) == []


def test_rows_do_not_pile_up_in_the_client(idmill):
    # AddressSanitizer would hold on to freed memory.
    environment = {**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=0"}
    with running(idmill, "--keys", "v7", "--rows", "1e9", env=environment) as process:
        wait_until_written(process, 4)
        early_kib = process_figure(process, "status", "VmHWM")
        wait_until_written(process, 28)
        assert process_figure(process, "status", "VmHWM") < early_kib + 4096


def test_sqlite_with_no_room(idmill, tmp_path):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    errors = idmill.fails(1, "db", "lab", *ENDLESS, env={"TMPDIR": str(tmp_path)},
                          preexec_fn=limit_files)
    assert f"scratch file was in {tmp_path}" in errors
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_the_users_sqlite_file_lends_its_page_size_and_stays_as_it_is(lab, sqlite, journal):
    sqlite.execute("PRAGMA page_size = 16384", f"PRAGMA journal_mode = {journal}",
                   "CREATE TABLE mine (n)")
    sqlite.cleanup.close()
    before = sqlite.path.read_bytes()
    assert lab(sqlite.url, "--keys", "v7", "--rows", 1)["results"]["v7"]["table_bytes"] == 16384
    assert sqlite.path.read_bytes() == before
    assert list(sqlite.path.parent.iterdir()) == [sqlite.path]
