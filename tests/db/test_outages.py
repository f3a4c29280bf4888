"""SequenceBlocks when its server stops answering, or hangs up."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from db.blocks import DATABASE_FAILURE, Source, assert_distinct
from support.waiting import wait_until


def tcp_url(database, tls):
    return (f"{database.url.split(':')[0]}://{database.user}:{database.password}@127.0.0.1:"
            f"{database.tcp_port}/{database.name}?ssl={tls}")


def sessions(database):
    """The server's numbers for the other sessions in this database."""
    return database.column(
        "SELECT pid FROM pg_stat_activity WHERE datname = current_database() "
        "AND application_name = 'idmill'" if database.engine == "postgresql" else
        "SELECT id FROM information_schema.processlist "
        "WHERE db = DATABASE() AND id <> CONNECTION_ID()")


def is_stopped(process):
    try:
        return all("State:\tT" in (thread / "status").read_text()
                   for thread in Path(f"/proc/{process}/task").iterdir())
    except (FileNotFoundError, ProcessLookupError):
        return False  # A thread ended while it was being read.


@contextmanager
def stopped(database):
    processes = [database.process.process.pid]
    processes += sessions(database) if database.engine == "postgresql" else []
    try:
        for process in processes:
            os.kill(process, signal.SIGSTOP)
        # The signal wakes one thread, and the others go on answering until that one has run.
        wait_until(lambda: all(map(is_stopped, processes)))
        yield
    finally:
        for process in processes:
            os.kill(process, signal.SIGCONT)


def new_counter(database, stack):
    wait_until(lambda: not sessions(database))
    database.execute("DROP TABLE IF EXISTS idmill_counters")
    return Source(database, "counter", stack).create()


def test_a_stopped_server_costs_a_time_out_and_no_id(tls_server, stack):
    source = new_counter(tls_server, stack)
    clients = [source.client(5, 3000, url) for url in
               [tls_server.url, tcp_url(tls_server, "false"), tcp_url(tls_server, "true")]]
    ids = [id for client in clients for id in client.take(5)]
    with ThreadPoolExecutor() as pool, stopped(tls_server):
        for answer in pool.map(lambda client: client.ask("next", 1), clients, timeout=60):
            assert answer.startswith(DATABASE_FAILURE + "the server did not answer")
        # These must log in again, and each has threads that wait for one another.
        for answer in pool.map(lambda client: client.ask("threads", 1), clients, timeout=60):
            assert answer.startswith(DATABASE_FAILURE)
    assert_distinct(ids + [id for client in clients for id in client.take(5)], 30)


def test_without_a_limit_a_slow_answer_is_awaited_over_tls(tls_mysql, stack):
    client = new_counter(tls_mysql, stack).client(5, 0, tcp_url(tls_mysql, "true"))
    tls_mysql.execute("CREATE TRIGGER slow BEFORE UPDATE ON idmill_counters FOR EACH ROW "
                      "SET @slept = SLEEP(0.5)")
    assert client.take(1) == [1]


def test_a_session_closed_for_being_idle_is_replaced(tls_mysql, stack, tmp_path):
    source = new_counter(tls_mysql, stack)
    (tmp_path / ".my.cnf").write_text("[client]\ninit-command = SET wait_timeout = 1\n")
    # Over TCP, MySQL leaves error 4031 to be read, where MariaDB only hangs up.
    client = source.client(5, url=tcp_url(tls_mysql, "false"))
    ids = client.take(5)
    wait_until(lambda: not sessions(tls_mysql))
    assert_distinct(ids + client.take(5), 10)


@pytest.mark.parametrize("tls", ["false", "true"])
def test_a_lost_connection_neither_raises_nor_ignores_sigpipe(tls_server, stack, tls):
    client = new_counter(tls_server, stack).client(5, url=tcp_url(tls_server, tls))
    ids = client.take(5)
    for _ in range(2):
        for session in sessions(tls_server):
            tls_server.execute(f"SELECT pg_terminate_backend({session})"
                               if tls_server.engine == "postgresql" else f"KILL {session}")
        wait_until(lambda: not sessions(tls_server))
        ids += client.take(5)
    assert_distinct(ids, 15)
    status = dict(line.split(":", 1) for line in
                  Path(f"/proc/{client.process.pid}/status").read_text().splitlines())
    for mask in ("SigIgn", "SigBlk"):
        assert not int(status[mask], 16) & 1 << signal.SIGPIPE - 1
