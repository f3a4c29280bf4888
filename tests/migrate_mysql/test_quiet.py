"""`contract` waits until nothing has written by integers alone for --quiet-for."""

from pathlib import Path

import pymysql
import pytest

from support.migration import Migration
from support.mysql_migration import SMALL, create, moves_columns_instantly
from support.old_writes import clocks, effect_of, let_pass, recorded
from support.stage_dumps import restore
from support.tripwire import Tripwire

OLD_WRITE = "INSERT INTO items (order_id) VALUES (1)"
KEYLESS = "INSERT INTO orders (name) VALUES ('x')"
UID = "(SELECT uid FROM orders WHERE name = 'b')"
NEW = "UNHEX('01900000000070008000000000000001')"


@pytest.fixture
def small(small):
    small.consents = [] if moves_columns_instantly(small.db) else ["--reorder-columns"]
    return small


def test_contract_waits_for_the_old_build(small, db):
    small.through("switch")
    db.execute(OLD_WRITE)
    assert "items was last written by integers alone" in small("status")
    assert len(small.refuses("not-quiet", "run", "--yes", naming=["items", "10 min"])) == 1
    let_pass(db, 602)
    small.refuses("not-quiet", "contract", "--yes", "--quiet-for=1h")
    small("contract", "--yes")
    assert clocks(db) == []


def test_what_counts(small, db):
    db.execute("""CREATE TABLE notes (n INT PRIMARY KEY, order_id INT,
                    FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE SET NULL)""",
               "INSERT INTO notes SELECT id, id FROM orders")
    small.through("switch")
    assert recorded(small) == set()
    cases = {
        OLD_WRITE: {"items"},
        f"BEGIN; {OLD_WRITE}; {OLD_WRITE}; ROLLBACK; {OLD_WRITE}": {"items"},
        "UPDATE items SET order_id = 3 WHERE n = 1": {"items"},
        "UPDATE notes SET order_id = NULL WHERE n = 1": {"notes"},
        "INSERT INTO orders (id) VALUES (100)": {"orders"},
        "UPDATE orders SET id = 101 WHERE id = 100": {"orders"},
        KEYLESS: {"orders?"},
        f"""INSERT INTO orders (uid) VALUES ({NEW}); INSERT INTO items (order_uid) VALUES ({UID});
            UPDATE items SET order_uid = {UID}; UPDATE notes SET order_uid = NULL WHERE n = 2;
            UPDATE items SET n = 0; UPDATE orders SET name = CONCAT(name, '2');
            INSERT INTO notes (n) VALUES (0); DELETE FROM orders WHERE name = 'c2'""": set()}
    if db.engine == "mariadb":
        cases |= {f"{KEYLESS} RETURNING `orders`.`id`": {"orders"},
                  "INSERT INTO orders (name) VALUES ('😀') RETURNING uid": {"orders?"}}
    assert {sql: effect_of(small, db, *sql.split(";")) for sql in cases} == cases
    assert effect_of(small, db, KEYLESS) == {"orders?"}
    small("contract", "--yes")


def test_with_kept_names_every_insert_is_the_old_builds(small, db):
    small("run", "--keep-names")
    db.execute(KEYLESS)
    small.refuses("not-quiet", "run", "--yes", naming=["orders", "Stop the old build"])
    let_pass(db, 7)
    small("contract", "--yes", "--quiet-for=5s")


def test_the_record_holds_up_no_writer_and_fails_none(idmill, mysql):
    db = mysql
    create(db, SMALL)
    migration = Migration(idmill, db)
    migration("run")
    writer = db.role(f"INSERT ON {db.name}.orders", f"INSERT ON {db.name}.items")
    cursors = [writer.connect().cursor() for _ in range(3)]
    # One more inserts into the same gap as the first.
    cursors.append(db.connect().cursor())
    first = cursors[0].connection.thread_id()
    cursors[-1].execute(f"SET pseudo_thread_id = {first + 256 * 10_000}")
    for cursor in cursors:
        cursor.execute("SET innodb_lock_wait_timeout = 1")
        cursor.execute("SET TRANSACTION ISOLATION LEVEL SERIALIZABLE")
        cursor.execute("BEGIN")
        for sql in [OLD_WRITE, KEYLESS]:
            assert cursor.execute(sql) == 1 and 3 < cursor.lastrowid < 20
            assert cursor.connection.show_warnings() == ()
    for cursor in cursors:
        cursor.execute("COMMIT")
    (record,) = clocks(db)
    assert db.value(f"SELECT COUNT(*) FROM {record} WHERE written > 0") == 2 * len(cursors)
    db.execute(f"DROP TABLE {record}")
    writer.execute(OLD_WRITE, KEYLESS)
    assert "items has no record" in migration("status")


def test_a_failed_write_holds_up_no_neighbour(small, db):
    small.through("switch")
    cursors = [db.connect().cursor() for _ in range(3)]
    for cursor in cursors:
        cursor.execute("SET innodb_lock_wait_timeout = 1")
        cursor.execute("BEGIN")
    with pytest.raises(pymysql.IntegrityError):
        cursors[1].execute("INSERT INTO items (id, order_id) VALUES (1, 1)")
    for cursor in cursors[::2]:
        cursor.execute(OLD_WRITE)
        cursor.execute("COMMIT")
    cursors[1].execute("COMMIT")
    assert db.value(f"SELECT COUNT(*) FROM {clocks(db)[0]} WHERE written > 0") == 2


def test_a_writer_keeps_no_named_lock(small, db):
    """With one, it would lose a deadlock with a step where it can back off."""
    small.through("switch")
    db.execute(OLD_WRITE, KEYLESS)
    assert recorded(small) == {"items", "orders?"}
    assert db.value("SELECT RELEASE_ALL_LOCKS()") == 0


def test_no_record_is_no_evidence(idmill, mysql):
    db = mysql
    restore(db, Path(__file__).with_name("format_2") / f"{db.engine}.sql", "switched")
    migration = Migration(idmill, db)
    migration.consents = ["--reorder-columns"]
    migration.refuses("not-quiet", "contract", "--yes", naming=["items", "only since"])
    let_pass(db, 602)
    db.execute("INSERT INTO items (order_id, name) VALUES (1, 'late')")
    assert len(migration.refuses("not-quiet", "contract", "--yes", naming=["items"])) == 1
    let_pass(db, 602)
    migration("contract", "--yes")


def test_contract_looks_again_while_there_is_a_way_back(small, db):
    small.through("switch")

    def write_late():
        if db.rows("SHOW TABLES LIKE 'orders_id_map'") and db.value(
                "SELECT COUNT(*) = 3 FROM items"):
            db.execute(OLD_WRITE)

    direct, small.url = small.url, Tripwire(db, write_late).url
    small.refuses("not-quiet", "contract", "--yes", naming=["items"])
    small.url = direct
    small("rollback")
    assert clocks(db) == []
