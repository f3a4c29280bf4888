"""A v7 in the tables that the server cannot rebuild in place."""

import threading

import pymysql
import pytest

from support.killer import Killer
from support.migration import Migration, finish
from support.mysql_migration import SMALL, create, dump, is_mysql_9, skip_unless_triggers_are_copied
from support.waiting import wait_until

DEADLOCK = 1213
JOINED = "SELECT name FROM items JOIN orders ON uid = order_uid ORDER BY n"
FULLTEXT = "ALTER TABLE orders ADD FULLTEXT words (name)"


@pytest.mark.parametrize("change", [
    FULLTEXT,
    "ALTER TABLE items ADD note TEXT, ADD FULLTEXT (note)",
    "ALTER TABLE orders ADD place POINT;\nUPDATE orders SET place = POINT(id, 0.1);\n"
    "ALTER TABLE orders MODIFY place POINT NOT NULL;\nALTER TABLE orders ADD SPATIAL KEY (place)",
    "ALTER TABLE orders ADD size INT AS (LENGTH(name)) VIRTUAL, ADD KEY (size)",
    "ALTER TABLE orders ADD size INT AS (LENGTH(name)), ROW_FORMAT=COMPRESSED",
], ids=["fulltext", "fulltext child", "spatial", "indexed virtual", "compressed virtual"])
def test_the_table_is_copied_there_and_back(idmill, copier, change):
    skip_unless_triggers_are_copied(copier)
    create(copier, SMALL + ";\n" + change)
    original, rows = dump(copier), copier.rows("SELECT * FROM orders")
    migration = Migration(idmill, copier)
    assert " will copy " in migration("plan")
    migration.through("switch")
    migration("rollback")
    assert (dump(copier), copier.rows("SELECT * FROM orders")) == (original, rows)
    migration.through("contract")
    migration("cleanup")
    assert copier.column(JOINED) == [*"abc"]
    tables = dump(copier)[0]
    assert "idmill" not in str(tables)
    for table, definition in original[0].items():
        assert tables[table].count(" KEY ") == definition.count(" KEY ")


def test_a_user_who_may_not_copy_is_refused_untouched(small, db):
    skip_unless_triggers_are_copied(db)
    db.execute(FULLTEXT)
    original = dump(db)
    for step in ["plan", "expand"]:
        small.refuses("unsupported-schema", step, naming=["PROCESS"])
    assert dump(db) == original


def test_contract_asks_for_the_privileges_of_a_copy_while_there_is_a_way_back(small, db):
    skip_unless_triggers_are_copied(db)
    if db.engine == "mariadb":
        pytest.skip("no upsert makes MariaDB's rebuild fail")
    db.execute("ALTER TABLE orders ADD UNIQUE (name)")
    small.through("switch")
    small.refuses("dependent-objects", "contract", "--yes", naming=["upsert", "PROCESS"])
    assert small.stage() == "switched"


def test_rollback_discards_a_copy_that_was_interrupted(idmill, copier):
    skip_unless_triggers_are_copied(copier)
    create(copier, SMALL + ";\n" + FULLTEXT)
    original, migration = dump(copier), Migration(idmill, copier)
    killer = Killer(migration)
    while "idmill_copy_" not in str(copier.column("SHOW TRIGGERS")):
        assert not killer.survives("expand")
    migration("rollback")
    assert dump(copier) == original


@pytest.mark.parametrize("kind, change", [
    ("v7", FULLTEXT), ("bigint", "CREATE TRIGGER mine BEFORE INSERT ON items FOR EACH ROW DO 1")])
def test_mysql_9_refuses_to_copy_triggers(idmill, copier, kind, change):
    if not is_mysql_9(copier):
        pytest.skip("this server copies triggers")
    create(copier, SMALL + ";\n" + change)
    original = dump(copier)
    for step in ["plan", "expand"]:
        Migration(idmill, copier, f"--kind={kind}").refuses(
            "unsupported-schema", step, naming=["MySQL 9", "trigger"])
    assert dump(copier) == original


def take_beside_upserts(migration, take):
    """Returns how many upserts were made beside `take`, and its result."""
    db, stop, made = migration.db, threading.Event(), []

    def upsert(cursor):
        while not stop.wait(0.002):
            try:
                made.append(cursor.execute("INSERT INTO orders (name) VALUES ('1') "
                                           "ON DUPLICATE KEY UPDATE n = n + 1"))
            except pymysql.OperationalError as error:
                assert error.args[0] == DEADLOCK

    writer = threading.Thread(target=upsert, args=[db.connect().cursor()])
    writer.start()
    try:
        wait_until(lambda: made)
        result = take()
        assert writer.is_alive()
    finally:
        stop.set()
        writer.join()
    return len(made), result


@pytest.mark.slow
@pytest.mark.parametrize("last", ["contract", "rollback"])
def test_upserts_keep_no_step_from_ending(idmill, copier, last):
    create(copier, """
        CREATE TABLE orders (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(20) UNIQUE,
          n INT NOT NULL DEFAULT 0);
        INSERT INTO orders (name)
        WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < 99)
        SELECT 100 * high.n + low.n FROM numbers high, numbers low""")
    migration = Migration(idmill, copier, "--kind=v4")
    migration.through("verify")
    if is_mysql_9(copier):
        made, _ = take_beside_upserts(migration, lambda: migration.refuses(
            "unsupported-server", "switch", naming=["Pause its upserts"]))
        migration("switch")
        migration(last, "--yes")
    else:
        counts, messages = zip(*(
            take_beside_upserts(migration, lambda step=step: finish(migration.start(step, "--yes")))
            for step in ["switch", last]))
        made = sum(counts)
        # MariaDB logs a write only when it commits, so its rebuild in place goes through.
        assert copier.engine == "mariadb" or "the rebuild in place has failed" in "".join(messages)
    assert copier.rows("SELECT COUNT(*), SUM(n) FROM orders") == [(10000, made)]
