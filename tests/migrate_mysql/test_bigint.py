"""--kind bigint, which copies whole tables, on a database that is quiet or written step by step."""

import json
import re

import pymysql
import pytest

from support.migration import STEPS, Migration, finish
from support.mysql_migration import (LABELS, SHOP, SMALL, create, dump,
                                     skip_unless_triggers_are_copied)
from support.waiting import wait_until

ODDITIES = """
    CREATE TABLE customers (id INT PRIMARY KEY);
    CREATE TABLE orders (
      id MEDIUMINT UNSIGNED AUTO_INCREMENT PRIMARY KEY COMMENT 'it''s the key',
      customer_id INT, code VARCHAR(9) COLLATE utf8mb4_bin UNIQUE, body TEXT, spot POINT NOT NULL,
      doc JSON, mood ENUM('a', 'b'), ratio FLOAT, born DATE NOT NULL DEFAULT '2020-01-01',
      hidden INT DEFAULT 7 INVISIBLE, total INT CHECK (total >= 0),
      twice INT AS (total * 2) VIRTUAL, thrice INT AS (total * 3) STORED,
      FULLTEXT (body), SPATIAL (spot), CONSTRAINT modest CHECK (total < 1000),
      FOREIGN KEY (customer_id) REFERENCES customers (id) ON UPDATE CASCADE
    ) COMMENT 'AUTO_INCREMENT=3' STATS_PERSISTENT = 1;
    CREATE TABLE items (id INT AUTO_INCREMENT PRIMARY KEY, order_id MEDIUMINT UNSIGNED NOT NULL,
      FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE);
    CREATE TABLE parts (id INT PRIMARY KEY, item_id INT, n INT, KEY (n),
      FOREIGN KEY (item_id) REFERENCES items (id) ON DELETE CASCADE);
    CREATE TABLE visits (order_id MEDIUMINT UNSIGNED, what VARCHAR(9),
      FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE SET NULL);
    CREATE TABLE notes (id INT PRIMARY KEY, order_id INT(8) UNSIGNED ZEROFILL DEFAULT 1);
    INSERT INTO customers VALUES (1), (2);
    SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES';
    INSERT INTO orders (id, customer_id, code, body, spot, doc, mood, ratio, born, hidden, total)
    VALUES (0, 1, 'a', 'zero words', POINT(1, 2), '{"a": 1.0}', 'none', 0.1, '0000-00-00', 1, 5),
      (1, 2, 'A', NULL, POINT(0, 0), NULL, 'b', NULL, '2021-02-31', NULL, NULL),
      (90, 2, NULL, '', POINT(0, 0), NULL, NULL, 3, '2021-01-01', 2, 0);
    DELETE FROM orders WHERE id = 90;
    INSERT INTO items VALUES (1, 0), (2, 1);
    INSERT INTO parts VALUES (1, 1, 1), (2, 2, 2);
    INSERT INTO visits VALUES (1, 'x'), (1, 'x'), (1, 'X'), (NULL, NULL);
    INSERT INTO notes VALUES (1, 1);
    SET sql_mode = 'ANSI_QUOTES,PIPES_AS_CONCAT';
    create trigger later before insert on orders for each row SET NEW."body" = NEW.body || '2';
    CREATE TRIGGER sooner BEFORE INSERT ON orders FOR EACH ROW PRECEDES later
      SET NEW.body = NEW.body || '1';
    SET sql_mode = DEFAULT;
    CREATE TRIGGER starter AFTER INSERT ON orders FOR EACH ROW
      INSERT INTO items (order_id) VALUES (NEW.id);
    CREATE VIEW sales AS SELECT id, total FROM orders"""


@pytest.fixture
def db(copier):
    return copier


@pytest.fixture
def widen(idmill, db):
    def migration(script, *options, table="orders"):
        create(db, script)
        return Migration(idmill, db, "--kind=bigint", *options, table=table)

    return migration


def rows_of(db):
    return {name: sorted(db.rows(f"SELECT * FROM {db.quote(name)}"), key=repr)
            for name in db.column("SHOW TABLES") if "idmill_" not in name}


def with_types(definitions, types):
    """The dump with other types for the columns that `types` names by table."""
    tables, *rest = definitions
    tables = dict(tables)
    for table, columns in types.items():
        for column in columns.split():
            tables[table], count = re.subn(
                rf"(?m)^(  `{column}`) \w*int(\(\d+\)(?! unsigned zerofill))?", r"\1 WIDE",
                tables[table])
            assert count == 1
    return tables, *rest


def type_of(db, table, column):
    return db.value("""SELECT DATA_TYPE FROM information_schema.COLUMNS WHERE TABLE_SCHEMA =
                       DATABASE() AND TABLE_NAME = %s AND COLUMN_NAME = %s""", (table, column))


def assert_widened(db, before, types):
    assert with_types(dump(db), types) == with_types(before, types)
    assert {type_of(db, table, column) for table in types for column in types[table].split()} == {
        "bigint"}


def test_only_the_types_change(widen, db):
    skip_unless_triggers_are_copied(db)
    shop = widen(SHOP, "--batch-size=100")
    before, rows = dump(db), rows_of(db)
    assert "MB of free disk" in shop("plan")
    plan = shop.json("plan")
    assert {(column["route"], column["twin"]) for column in plan["columns"]} == {("copy", None)}
    assert [step["step"] for step in plan["steps"] if any(
        action["locks"] for action in step["actions"])] == ["backfill", "switch", "rollback"]
    assert dump(db) == before
    shop.through("contract")
    shop("cleanup")
    assert rows_of(db) == rows
    assert_widened(db, before, {"orders": "id previous_id", "items": "order_id gift_order_id",
                                LABELS.strip("`"): "orderId"})
    db.execute("INSERT INTO orders (id, tag) VALUES (5000000000, 'wide')",
               "INSERT INTO items (order_id, tag) VALUES (5000000000, 'wide')",
               "UPDATE orders SET total = 1 WHERE tag = 'wide'")
    assert db.column("SELECT tag FROM audit") == ["wide"]
    shop.refuses("nothing-to-migrate", "plan", naming=["already"])


@pytest.mark.slow
def test_oddities_are_carried_there_and_back(widen, db, mysql):
    skip_unless_triggers_are_copied(db)
    odd = widen(ODDITIES, "--references=notes.order_id")
    clerk = mysql.role(*(f"SELECT, INSERT ON {db.name}.{name}" for name in ("orders", "sales")))
    before = dump(db)
    odd.through("backfill")
    clerk.execute("INSERT INTO orders (body, spot) VALUES ('b', POINT(3, 4))")
    assert clerk.rows("SELECT id, body FROM orders WHERE id = LAST_INSERT_ID()") == [(91, "b12")]
    db.execute("UPDATE customers SET id = 3 WHERE id = 1", "UPDATE orders SET total = 9",
               "DELETE FROM visits WHERE what = BINARY 'x' LIMIT 1",
               "UPDATE visits SET what = 'y' WHERE what = BINARY 'X'")
    with pytest.raises(pymysql.IntegrityError):
        db.execute("INSERT INTO orders (code, spot) VALUES ('a', POINT(0, 0))")
    rows, hidden = rows_of(db), db.rows("SELECT id, hidden FROM orders ORDER BY id")
    odd("switch")
    assert (rows_of(db), db.rows("SELECT id, hidden FROM orders ORDER BY id")) == (rows, hidden)
    clerk.execute("INSERT INTO orders (body, spot) VALUES ('c', POINT(3, 4))")
    assert clerk.rows("SELECT id, body FROM orders WHERE id = LAST_INSERT_ID()") == [(93, "c12")]
    assert db.column("SELECT id FROM orders WHERE MATCH (body) AGAINST ('words')") == [0]
    types = {"orders": "id", "items": "order_id", "visits": "order_id", "notes": "order_id"}
    after = dump(db)
    del after[0]["idmill_migrate_orders"]
    assert with_types(after, types) == with_types(before, types)
    assert type_of(db, "sales", "id") == type_of(db, "notes", "order_id") == "bigint"
    rows = rows_of(db)
    odd("rollback")
    assert (dump(db), rows_of(db)) == (before, rows)


def test_a_row_that_update_ignore_skips_is_skipped_in_the_copy(widen, db):
    small = widen(SMALL + """;
        CREATE TABLE tags (order_id INT, n INT, FOREIGN KEY (order_id) REFERENCES orders (id));
        INSERT INTO tags VALUES (1, 1), (1, 1), (2, 2)""")
    small.through("backfill")
    db.execute("UPDATE IGNORE items SET order_id = 99", "UPDATE IGNORE items SET id = 1",
               "UPDATE IGNORE tags SET order_id = 99", "UPDATE tags SET n = 5 LIMIT 1",
               "UPDATE items SET n = 5")
    assert db.rows("SHOW WARNINGS") == []
    small("verify")


def test_all_takes_a_cycle_whose_keys_cascade(widen, db):
    everything = widen("""
        CREATE TABLE store (id TINYINT UNSIGNED PRIMARY KEY, boss_id SMALLINT);
        CREATE TABLE staff (id SMALLINT PRIMARY KEY, store_id TINYINT UNSIGNED,
          CONSTRAINT works FOREIGN KEY (store_id) REFERENCES store (id) ON UPDATE CASCADE);
        ALTER TABLE store ADD CONSTRAINT led FOREIGN KEY (boss_id) REFERENCES staff (id)
          ON DELETE SET NULL;
        CREATE TABLE old (id INT PRIMARY KEY) ENGINE = MyISAM;
        INSERT INTO store VALUES (1, NULL);
        INSERT INTO staff VALUES (1, 1), (2, 1);
        UPDATE store SET boss_id = 1""", "--all", table=None)
    before = dump(db)
    assert "MyISAM" in everything("run")
    db.execute("DELETE FROM staff WHERE id = 1", "UPDATE store SET id = 2")
    everything("run", "--yes")
    everything("cleanup")
    assert db.rows("SELECT * FROM store, staff") == [(2, None, 2, 2)]
    assert_widened(db, before, {"store": "id boss_id", "staff": "id store_id"})


@pytest.mark.parametrize("last", STEPS[:2])
def test_rollback_before_switch_leaves_nothing(widen, db, last):
    skip_unless_triggers_are_copied(db)
    shop = widen(SHOP)
    before = dump(db)
    shop.through(last)
    shop("rollback")
    assert dump(db) == before


def test_rollback_waits_for_the_values_and_the_counter_to_fit(widen, db):
    small = widen(SMALL)
    before = dump(db)
    small.through("switch")
    db.execute("INSERT INTO orders VALUES (5000000000, 'wide')")
    small.refuses("values-do-not-fit", "rollback", naming=["orders.id", "5000000000"])
    db.execute("DELETE FROM orders WHERE name = 'wide'")
    small.refuses("values-do-not-fit", "rollback", naming=["AUTO_INCREMENT"])
    db.execute("ALTER TABLE orders AUTO_INCREMENT = 4")
    small("rollback")
    assert dump(db) == before


def older_snapshot(mysql):
    """A session whose snapshot is open, and which has touched none of the copied tables."""
    reader = mysql.owner()
    reader.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT")
    return reader


def test_a_value_that_outgrows_a_rollback_is_written_and_kept(widen, db, mysql):
    small = widen(SMALL)
    small.through("switch")
    reader = older_snapshot(mysql)
    rollback = small.start("rollback")
    next(line for line in rollback.stderr if "an older transaction" in line)
    db.execute("INSERT INTO orders VALUES (5000000000, 'wide')")
    reader.execute("COMMIT")
    assert rollback.wait() == 1
    small("contract", "--yes")
    assert db.value("SELECT MAX(id) FROM orders") == 5000000000
    assert dump(db)[0].keys() == {"orders", "items", "idmill_migrate_orders"}


def test_no_snapshot_sees_a_table_without_its_rows(idmill, private_server):
    # Another suite's migration can keep a shared server's list of transactions stale for a second.
    db = private_server("mysql")
    create(db, SMALL)
    small = Migration(idmill, db, "--kind=bigint")
    small("expand")
    reader = older_snapshot(db)
    small.refuses("gave-up", "backfill", "--give-up-after=1s", naming=["older transaction"])
    small.refuses("wrong-stage", "switch")
    reader.execute("COMMIT")
    small("backfill")
    reader.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT")
    db.execute("DELETE FROM items")
    small("switch")
    assert reader.value("SELECT COUNT(*) FROM items") == 3


@pytest.mark.parametrize("change, code", [
    ("ALTER TABLE items ADD extra INT DEFAULT 4", "schema-changed"),
    ("ALTER TABLE items DROP n", "schema-changed"),
    ("ALTER TABLE items DROP FOREIGN KEY belongs", "schema-changed"),
    ("DROP TABLE idmill_copy_of_items", "schema-changed"),
    ("TRUNCATE items", "verification-failed"),
    ("UPDATE idmill_copy_of_orders SET name = 'A' WHERE id = 1", "verification-failed"),
])
def test_a_change_is_refused_until_backfill_has_followed_it(widen, db, change, code):
    small = widen(SMALL)
    small("run")
    db.execute(change, "INSERT INTO items (id, order_id) VALUES (7, 1)")
    assert bool(small.json("status")["drift"]) == (code == "schema-changed")
    small.refuses(code, "switch", naming=["`backfill`"])
    rows, table = rows_of(db), dump(db)[0]["items"]
    small("backfill")
    small("switch")
    assert rows_of(db) == rows
    assert dump(db)[0]["items"].splitlines()[3:] == table.splitlines()[3:]


def test_a_new_child_joins_and_a_renamed_table_is_refused(widen, db):
    small = widen(SMALL)
    small("run")
    db.execute("CREATE TABLE gifts (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES orders (id))",
               "RENAME TABLE items TO lines_")
    small.refuses("schema-changed", "switch", naming=["items.order_id"])
    db.execute("RENAME TABLE lines_ TO items")
    small.refuses("schema-changed", "switch", naming=["gifts", "`expand`"])
    small("run", "--yes")
    assert type_of(db, "gifts", "id") == "bigint"


@pytest.mark.parametrize("change", [
    "TRUNCATE items", "ALTER TABLE items ADD extra INT",
    "CREATE TRIGGER late BEFORE INSERT ON items FOR EACH ROW SET NEW.n = 9"])
def test_a_change_while_switch_waits_is_not_missed(widen, db, mysql, change):
    if "TRIGGER" in change:
        skip_unless_triggers_are_copied(db)
    small = widen(SMALL + ";\nCREATE TABLE notes (id INT PRIMARY KEY, order_id INT)",
                  "--references=notes.order_id")
    small("run")
    # Nothing but the exchange waits for a reader of the last table, once its copy is ready.
    reader = mysql.owner()
    reader.execute("BEGIN", "SELECT * FROM notes")
    switch = small.start("switch")
    wait_until(lambda: switch.poll() is not None or db.rows(
        "SELECT 1 FROM information_schema.REFERENTIAL_CONSTRAINTS WHERE CONSTRAINT_SCHEMA = "
        "DATABASE() AND CONSTRAINT_NAME = 'idmill_copy_key_belongs'"))
    db.execute(change)
    rows = rows_of(db)
    assert switch.wait(120) == 1 and "items" in switch.stderr.read()
    reader.execute("COMMIT")
    assert type_of(db, "orders", "id") == "int"
    small("backfill")
    finish(small.start("switch"))
    assert rows_of(db) == rows


@pytest.mark.parametrize("script, names", [
    ("CREATE TABLE t (id INT PRIMARY KEY, o INT) PARTITION BY HASH (id)", "PARTITION"),
    ("CREATE TABLE t (id INT PRIMARY KEY, o INT) ENGINE = MyISAM", "MyISAM"),
    ("CREATE TABLE t (id INT PRIMARY KEY, o INT AS (id) STORED)", "t.o generated"),
    ("CREATE TABLE t (id INT PRIMARY KEY, o VARCHAR(9))", "t.o varchar"),
    ("CREATE TABLE t (o INT) SELECT a.id AS o FROM orders a, orders b, orders c, orders d",
     "--lock-timeout"),
    ("CREATE TABLE t (id INT PRIMARY KEY, o INT, FOREIGN KEY (o) REFERENCES items (id))",
     "t.o items.id"),
])
def test_what_cannot_be_copied_is_refused_by_name(widen, db, script, names):
    small = widen(f"{SMALL};\n{script}", "--references=t.o", "--lock-timeout=2ms")
    before = dump(db)
    small.refuses("unsupported-schema", "expand", naming=names.split())
    assert dump(db) == before


def test_privileges_and_uuid_are_refused_early(idmill, widen, db, mysql):
    small = widen(SMALL)
    Migration(idmill, mysql.owner(), "--kind=bigint").refuses(
        "unsupported-schema", "plan", naming=["PROCESS"])
    Migration(idmill, db, "--kind=uuid").refuses("unsupported-server", "plan", naming=["by copy"])
    mysql.execute("CREATE TRIGGER theirs BEFORE INSERT ON items FOR EACH ROW SET NEW.n = 1")
    small.refuses("unsupported-schema", "plan", naming=["theirs", "definer"])


def test_the_audit_gives_the_command(idmill, widen, db):
    widen(SMALL + ";\nINSERT INTO orders VALUES (2147483000, 'late')")
    findings = json.loads(idmill.run("db", "audit", db.url, "--json").stdout)["findings"]
    assert f'idmill db migrate run "$URL" --table {db.name}.orders --kind bigint' in [
        finding["command"] for finding in findings]
