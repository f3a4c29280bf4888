"""MySQL 9 cannot list its sessions in SQL while one's statement holds an emoji or binary value."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from support.migration import Migration
from support.mysql_migration import SMALL, create
from support.waiting import wait_until


@contextmanager
def running_with(db, value, table="orders"):
    """A transaction that has read the table, in the middle of a statement that holds the value."""
    cursor = db.connect().cursor()
    db.execute("DO GET_LOCK('gate', 0)")
    cursor.execute("BEGIN")
    cursor.execute(f"SELECT * FROM {table}")
    with ThreadPoolExecutor() as pool:
        pool.submit(cursor.execute, "DO GET_LOCK('begun', 0), GET_LOCK('gate', 600), %s", [value])
        try:
            wait_until(lambda: db.value("SELECT IS_USED_LOCK('begun')"))
            yield
        finally:
            db.execute("DO RELEASE_LOCK('gate')")
    cursor.execute("COMMIT")


@pytest.mark.parametrize("value", [b"\x96\xa0\xb5", "\N{GRINNING FACE}"], ids=["binary", "emoji"])
def test_a_step_waits_as_it_does_for_any_other(idmill, private_server, value):
    db = private_server("mysql")
    create(db, SMALL)
    small = Migration(idmill, db, "--kind=bigint")
    with running_with(db, value):
        small("expand")
        small.refuses("gave-up", "backfill", "--give-up-after=3s", naming=["a lock on"])
        # The wait was ended at --lock-timeout. MariaDB's first tries do not wait at all.
        assert db.engine == "mariadb" or int(db.rows("SHOW GLOBAL STATUS LIKE 'Com_kill'")[0][1])
    small("backfill")
    small("switch")
    assert db.value("SELECT COUNT(*) FROM items") == 3


def test_a_copy_waits_for_a_transaction_that_cannot_be_listed(idmill, private_server):
    db = private_server("mysql")
    create(db, SMALL)
    small = Migration(idmill, db, "--kind=bigint")
    small("expand")
    db.execute("CREATE TABLE notes (n INT)")
    with running_with(db, b"\x96\xa0\xb5", "notes"):
        small.refuses("gave-up", "backfill", "--give-up-after=3s", naming=["transaction"])
    small("backfill")
