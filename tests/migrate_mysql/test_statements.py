"""Statements whose meaning a trigger cannot tell from the row alone."""

import contextlib

import pymysql
import pytest

from support.migration import finish
from support.mysql_migration import create


@pytest.mark.parametrize("more", ["", "CREATE TRIGGER t BEFORE UPDATE ON items FOR EACH ROW DO 1"])
def test_a_second_save_fails_and_either_half_alone_unlinks(small, db, more):
    db.execute("ALTER TABLE items MODIFY order_id INT NULL, ADD note BLOB", *[more] * bool(more))
    small("run", "--guard-triggers")
    uid = db.value("SELECT uid FROM orders WHERE id = 1")
    for halves in [(1, None), (None, uid)]:
        with pytest.raises(pymysql.Error, match="set both"):
            db.rows("UPDATE items SET `items`.`order_id` = %s, order_uid=%s, note = %s WHERE n = 1",
                    [*halves, b"\xff\x00"])
    assert db.rows("SELECT order_id, order_uid FROM items WHERE n = 1") == [(1, uid)]
    db.execute("UPDATE items SET order_uid = NULL WHERE n = 1")
    db.execute("UPDATE items SET order_id = NULL WHERE order_id = 2",
               "UPDATE items SET order_id = NULL, order_uid = NULL WHERE n = 3")
    assert db.rows("SELECT DISTINCT order_id, order_uid FROM items") == [(None, None)]


def test_replace_cannot_part_a_rows_two_keys(small, db):
    db.execute("ALTER TABLE items DROP FOREIGN KEY belongs")
    small("run", "--references=items.order_id")
    ids = db.rows("SELECT id, uid FROM orders ORDER BY id")
    uid = ids[0][1]
    with pytest.raises(pymysql.Error, match="REPLACE must give"):
        db.rows("REPLACE INTO orders (uid, name) VALUES (%s, 'x')", [uid])
    with pytest.raises(pymysql.Error, match="cannot change"):
        db.rows("REPLACE INTO orders (id, uid) VALUES (1, %s)", [uid[::-1] if isinstance(
            uid, bytes) else "00000000-0000-4000-8000-000000000001"])
    db.rows("REPLACE INTO orders (id, uid, name) VALUES (1, %s, 'x')", [uid])
    db.execute("INSERT IGNORE INTO orders VALUES (2, 'y')", "REPLACE INTO orders VALUES (2, 'y')")
    assert db.rows("SELECT id, uid FROM orders ORDER BY id") == ids
    with contextlib.suppress(pymysql.IntegrityError):
        db.execute("REPLACE INTO orders VALUES (2, '😀')")
    assert db.rows("SELECT id, uid FROM orders ORDER BY id") == ids
    db.execute("INSERT IGNORE INTO orders VALUES (3, 'z')", "DELETE FROM orders WHERE id = 3")


def test_an_upsert_that_locks_a_row_does_not_start_the_snapshot(small, db):
    small("run")
    cursor = db.connect().cursor()
    cursor.execute("BEGIN")
    cursor.execute("/* a */ INSERT INTO orders VALUES (1, '😀') ON DUPLICATE KEY UPDATE id = id")
    db.execute("UPDATE orders SET name = 'fresh' WHERE id = 2")
    cursor.execute("SELECT name FROM orders WHERE id = 2")
    assert cursor.fetchall() == (("fresh",),)
    cursor.execute("COMMIT")


def test_a_copy_made_with_like_takes_every_row(small, db):
    create(db, """
        CREATE TABLE tags (order_id INT, tag INT, PRIMARY KEY (order_id, tag),
          FOREIGN KEY (order_id) REFERENCES orders (id));
        INSERT INTO tags SELECT id, 7 FROM orders""")
    small.through("switch")
    db.execute("INSERT INTO orders VALUES (4, 'd')", "INSERT INTO orders (name) SELECT 'e'",
               "INSERT INTO tags VALUES (4, 7)", "INSERT INTO tags SELECT 5, 7",
               "UPDATE orders SET uid = DEFAULT")
    for table, columns in [("orders", "id, name"), ("tags", "order_id, tag")]:
        db.execute(f"CREATE TEMPORARY TABLE copy LIKE {table}",
                   f"INSERT IGNORE INTO copy SELECT * FROM {table}",
                   f"REPLACE INTO copy ({columns}) VALUES (8, 7), (9, 7)")
        assert db.value("SELECT COUNT(*) FROM copy") == 7
        db.execute("DROP TEMPORARY TABLE copy")
    assert db.value("SELECT COUNT(*) FROM orders JOIN tags ON uid = order_uid "
                    "WHERE SUBSTR(HEX(uid), 13, 1) = '7'") == 5


def test_snapshot_isolation_fails_no_write_of_a_loose_link_and_still_holds(small, db):
    if not db.rows("SHOW VARIABLES LIKE 'innodb_snapshot_isolation'"):
        pytest.skip("only MariaDB has that setting")
    db.execute("ALTER TABLE items DROP FOREIGN KEY belongs")
    small("run", "--references=items.order_id")
    cursor = db.connect().cursor()
    cursor.execute("SET innodb_snapshot_isolation = ON")
    cursor.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT")
    db.execute("UPDATE orders SET name = 'new'", "UPDATE items SET n = 20 WHERE id = 2")
    cursor.execute("INSERT INTO items (order_id, n) VALUES (1, 4)")
    cursor.execute("INSERT INTO items (order_uid, n) VALUES (%s, 5)",
                   [db.value("SELECT uid FROM orders WHERE id = 2")])
    with pytest.raises(pymysql.Error, match="1020.*items"):
        cursor.execute("UPDATE items SET order_id = 3 WHERE id IN (1, 2)")
    cursor.execute("ROLLBACK")


def test_a_guarded_trigger_fires_once_for_a_transaction_with_an_older_snapshot(small, db):
    db.execute("CREATE TABLE audit (n INT)",
               "CREATE TRIGGER audited AFTER UPDATE ON orders FOR EACH ROW "
               "INSERT INTO audit VALUES (1)")
    small("expand")
    cursor, updates = db.connect().cursor(), 0
    process = small.start("backfill", "--guard-triggers")
    # Each transaction takes its snapshot, lets idmill change a trigger if it will, and updates.
    while process.poll() is None:
        cursor.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT")
        cursor.execute("DO SLEEP(0.03)")
        try:
            cursor.execute("UPDATE orders SET name = %s WHERE id = 1", [updates])
            updates += 1
        except pymysql.Error as error:
            assert error.args[0] in (159, 1020, 1213, 1412)
        cursor.execute("COMMIT")
    finish(process)
    assert db.value("SELECT COUNT(*) FROM audit") == updates
