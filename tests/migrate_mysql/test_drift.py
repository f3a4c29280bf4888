"""DDL in mid-migration is followed or refused, and a catalog that lacks a table is not believed."""

import threading
from contextlib import suppress

import pymysql
import pytest

from support.migration import finish
from support.mysql_migration import create, dump, moves_columns_instantly
from support.tripwire import Tripwire
from support.waiting import wait_until


@pytest.mark.usefixtures("rebuilder")
def test_indexes_are_followed(small, db):
    db.execute("ALTER TABLE items ADD KEY single (n, order_id), ADD KEY gone (id, order_id)")
    small.options = ["--keep-names"]
    small.through("switch")
    assert small.json("status")["drift"] == []
    db.execute("ALTER TABLE items DROP KEY single, ADD UNIQUE KEY single (n, order_id), "
               "DROP KEY gone, ADD KEY late (order_id, id)")
    expected = {line.rstrip(",") for line in dump(db)[0]["items"].splitlines()
                if " KEY `" in line and "idmill" not in line}
    drift = "\n".join(small.json("status")["drift"])
    assert all(name in drift for name in ["single", "gone", "late"])
    small("verify")
    assert small.json("status")["drift"] == []
    small("contract", "--yes")
    assert {line.rstrip(",") for line in dump(db)[0]["items"].splitlines()
            if " KEY `" in line} == expected


@pytest.mark.parametrize("change, name", [
    ("ALTER TABLE items MODIFY order_id INT NULL", "allows NULL"),
    ("ALTER TABLE items ALTER order_id SET DEFAULT 2", "default"),
    ("ALTER TABLE items DROP FOREIGN KEY belongs", "idmill_of_belongs"),
])
def test_a_changed_link_is_refused_and_rollback_keeps_the_change(small, db, change, name):
    original = dump(db)[0]["items"]
    small.through("switch")
    db.execute("SET foreign_key_checks = 0", change)
    assert small.refuses("schema-changed", "contract", "--yes",
                         naming=[name]) == small.json("status")["drift"]
    small("rollback")
    rolled_back = dump(db)[0]["items"]
    db.execute("DROP TABLE items", original, change)
    assert rolled_back == dump(db)[0]["items"]


def test_a_changed_foreign_key_is_copied_again_once_its_old_copy_is_dropped(small, db):
    small.through("switch")
    db.execute("ALTER TABLE items DROP FOREIGN KEY belongs",
               "ALTER TABLE items ADD CONSTRAINT belongs FOREIGN KEY (order_id) "
               "REFERENCES orders (id) ON DELETE CASCADE")
    (reason,) = small.refuses("schema-changed", "verify")
    db.execute(reason.partition("run ")[2].partition(", and then")[0])
    small("contract", "--yes")
    db.execute("DELETE FROM orders WHERE name = 'a'")
    assert db.column("SELECT n FROM items ORDER BY n") == [2, 3]


def test_a_primary_key_that_was_replaced_is_not_undone(small, db):
    create(db, """CREATE TABLE tags (order_id INT, tag INT, k INT, PRIMARY KEY (order_id, tag),
                  FOREIGN KEY (order_id) REFERENCES orders (id))""")
    small.through("switch")
    db.execute("ALTER TABLE tags DROP PRIMARY KEY, ADD PRIMARY KEY (order_uid, tag, k)")
    for step in ["contract", "rollback"]:
        small.refuses("schema-changed", step, "--yes", naming=["tags", "primary key"])


def test_a_column_that_comes_between_an_integer_and_its_twin_needs_consent(small, db):
    if not moves_columns_instantly(db):
        pytest.skip("on this MySQL the twins always come last")
    small.consents = []
    small.through("switch")
    db.execute("ALTER TABLE items ADD note INT AFTER order_id")
    small.refuses("not-confirmed", "contract", "--yes", naming=["items", "--reorder-columns"])
    db.execute("ALTER TABLE items MODIFY note INT AFTER order_uid")
    small("contract", "--yes")


def test_status_reports_a_trigger_that_runs_after_idmills(small, db):
    small.through("verify")
    db.execute("CREATE TRIGGER late BEFORE INSERT ON items FOR EACH ROW SET NEW.order_id = 2")
    (drift,) = small.json("status")["drift"]
    assert "items" in drift and "run `verify`" in drift


@pytest.mark.usefixtures("rebuilder")
def test_contract_compares_again_before_it_drops_anything(small, db):
    small.through("switch")
    changes = ["ALTER TABLE items ADD UNIQUE KEY late (order_id, n)"]
    small.url = Tripwire(db, lambda: changes and db.execute(changes.pop())).url
    small.refuses("schema-changed", "contract", "--yes", naming=["late"])
    small("contract", "--yes")
    assert "UNIQUE KEY `late` (`order_uid`,`n`)" in dump(db)[0]["items"]


def await_a_wait_for_a_table(db):
    wait_until(lambda: db.value("SELECT COUNT(*) FROM information_schema.PROCESSLIST "
                                "WHERE STATE LIKE '%%metadata lock'", []))


def test_a_child_that_is_locked_is_not_forgotten(small, db, mysql):
    small.through("verify")
    db.execute("CREATE TABLE zz (n INT PRIMARY KEY)")
    reader, renamer = db.connect(), db.connect()
    reader.begin()
    reader.cursor().execute("SELECT * FROM zz")

    def hold_items():
        with suppress(pymysql.Error):
            renamer.cursor().execute("RENAME TABLE items TO i2, i2 TO items, zz TO z2")

    thread = threading.Thread(target=hold_items)
    thread.start()
    await_a_wait_for_a_table(db)
    process = small.start("verify")
    first_words = process.stderr.readline()
    mysql.execute(f"KILL QUERY {renamer.thread_id()}")
    thread.join()
    reader.commit()
    assert "waiting for a table" in first_words
    assert "dropped" not in finish(process)
    assert len(small.json("status")["columns"]) == 2


def test_a_table_in_the_middle_of_a_rename_is_found(small, db):
    if db.engine != "mariadb":
        pytest.skip("MySQL renames all tables at once")
    small("expand")
    db.execute("CREATE TABLE zz (n INT PRIMARY KEY)",
               "CREATE TABLE child (n INT, FOREIGN KEY (n) REFERENCES zz (n))")
    holder, renamer = db.connect(), db.connect()
    holder.begin()
    holder.cursor().execute("SELECT * FROM child FOR UPDATE")
    thread = threading.Thread(target=renamer.cursor().execute,
                              args=["RENAME TABLE orders TO away, zz TO z2, away TO orders"])
    thread.start()
    wait_until(lambda: "away" in db.column("SHOW TABLES LIKE 'awa%'"))
    process = small.start("backfill")
    await_a_wait_for_a_table(db)
    holder.commit()
    thread.join()
    finish(process)
    small("verify")
