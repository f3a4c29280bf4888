"""Each step on a quiet database."""

import re
import subprocess

import pytest

from support.migration import STEPS, Migration, milliseconds
from support.mysql_migration import (INTEGERS, LABELS, SMALL, UUIDS, as_uuid, create, dump,
                                     moves_columns_instantly, shop_links)
from support.servers import MysqlDatabase

VISIBLE = ["SELECT * FROM orders ORDER BY tag", "SELECT * FROM items ORDER BY id",
           f"SELECT * FROM {LABELS} ORDER BY orderId, label", "SELECT * FROM audit"]


def test_nothing_visible_changes_until_contract(shop, db):
    rows, links = [db.rows(query) for query in VISIBLE], shop_links(db, INTEGERS)
    shop.through("switch")
    assert [db.rows(query) for query in VISIBLE] == rows
    assert shop_links(db, UUIDS) == links
    ids = dict(db.rows("SELECT id, uid FROM orders"))
    shop("contract", "--yes")
    assert shop_links(db, UUIDS) == links
    assert dict(db.rows("SELECT id, uid FROM orders_id_map")) == ids
    assert db.value("SELECT COUNT(*) FROM audit") == 0
    db.execute("INSERT INTO orders (tag) VALUES ('later')")
    assert as_uuid(db.value("SELECT uid FROM orders WHERE tag = 'later'")).version == 7
    shop("cleanup")
    assert shop.stage() == "complete"


def test_kept_names_end_in_the_same_schema_with_another_type(shop, db):
    tables, triggers, _ = dump(db)
    links = shop_links(db, INTEGERS)
    shop("run", "--keep-names", "--yes")
    shop("cleanup")
    assert shop_links(db, INTEGERS) == links
    after, triggers_after, routines = dump(db)
    assert (triggers_after, routines, set(after) - set(tables)) == (triggers, [], {"orders_id_map"})
    kind = "uuid" if db.engine == "mariadb" else "binary(16)"
    for name, text in tables.items():
        expected = re.sub(r"(`\w*(id|Id)`) int\S*", rf"\1 {kind}", text)
        if name == "orders":
            after[name] = re.sub(r"DEFAULT \(?unhex.*(?= COMMENT)", "AUTO_INCREMENT", after[name])
        assert sorted(after[name].replace(",\n", "\n").splitlines()) == sorted(
            expected.replace(",\n", "\n").splitlines())


@pytest.mark.parametrize("last", STEPS[:-1])
def test_rollback_restores_every_definition(shop, db, last):
    original, links = dump(db), shop_links(db, INTEGERS)
    shop.through(last)
    assert dump(db) != original
    shop("rollback")
    assert (dump(db), shop_links(db, INTEGERS)) == (original, links)


def test_ids_carry_their_times_and_keep_the_order_of_rows(shop, db):
    shop.through("backfill")
    db.execute("INSERT INTO orders (tag) VALUES ('now')",
               "INSERT INTO orders (tag, created_at) VALUE ('then', FROM_UNIXTIME(1700000000.123))")
    rows = [(key, as_uuid(uid), time) for key, uid, time in db.rows(
        "SELECT id, uid, UNIX_TIMESTAMP(created_at) * 1000 FROM orders ORDER BY uid")]
    assert all(milliseconds(uid) == time for _, uid, time in rows if time)
    assert rows == sorted(rows, key=lambda row: row[1].bytes)
    assert rows == sorted(rows, key=lambda row: (milliseconds(row[1]), row[0]))
    assert rows[-1][0] == db.value("SELECT id FROM orders WHERE tag = 'now'")
    undated = [uid.int >> 40 for _, uid, time in rows if not time]
    assert len({b - a for a, b in zip(undated, undated[1:])}) == len(undated) - 1 > 30
    assert len({uid.bytes[-5:] for _, uid, _ in rows}) == len(rows)


@pytest.mark.parametrize("kind, zone, expected", [
    ("DATETIME(6)", "UTC", 1593604800123), ("DATETIME(6)", "+02:00", 1593597600123),
    ("DATE", "utc", 1593561600000)])
def test_a_time_without_a_zone_needs_one(idmill, db, kind, zone, expected):
    db.execute("SET sql_mode = ''",
               f"CREATE TABLE orders (id BIGINT UNSIGNED PRIMARY KEY, made {kind})",
               "INSERT INTO orders VALUES (1, '2020-07-01 12:00:00.123999'), (2, '0000-00-00')")
    migration = Migration(idmill, db, "--created-at=MADE")
    migration.refuses("bad-option", "plan", naming=["--time-zone"])
    migration.refuses("bad-option", "plan", "--time-zone=Mars", naming=["Mars"])
    migration("run", f"--time-zone={zone}")
    db.execute("INSERT INTO orders VALUES (3, '2020-07-01 12:00:00.123999'), (4, '0000-00-00')")
    times = [milliseconds(as_uuid(uid)) for uid in db.column("SELECT uid FROM orders ORDER BY id")]
    assert times[0::2] == [expected] * 2 and expected < times[1] < times[3]


def test_v4_in_a_compressed_table_and_beside_a_virtual_column(idmill, db):
    if not moves_columns_instantly(db):
        pytest.skip("this MySQL cannot drop a column online beside a virtual one")
    create(db, """
        CREATE TABLE orders (id INT AUTO_INCREMENT PRIMARY KEY, n INT) ROW_FORMAT=COMPRESSED;
        CREATE TABLE items (order_id INT, n INT, twice INT AS (2 * n) VIRTUAL,
          FOREIGN KEY (order_id) REFERENCES orders (id));
        INSERT INTO orders (n) VALUES (1), (2);
        INSERT INTO items (order_id, n) VALUES (1, 1), (2, 2), (2, 2), (NULL, 3)""")
    migration = Migration(idmill, db, "--kind=v4", "--batch-size=1")
    assert "expand will rebuild" in migration("plan")
    migration("run", "--yes")
    assert db.rows("""SELECT o.n, twice FROM items LEFT JOIN orders o ON o.uid = order_uid
                      ORDER BY twice""") == [(1, 2), (2, 4), (2, 4), (None, 6)]
    assert {as_uuid(uid).version for uid in db.column("SELECT uid FROM orders")} == {4}


@pytest.mark.parametrize("index", ["", ", ADD UNIQUE KEY mine (token)"])
def test_an_adopted_column_keeps_its_values(small, db, mysql, index):
    mysql.execute(f"GRANT PROCESS ON *.* TO {db.account}")
    db.execute(f"ALTER TABLE orders ADD token BINARY(16) COMMENT 'public'{index}",
               "UPDATE orders SET token = X'0cc175b9c0f14ba8b1c399e269772661' WHERE name = 'a'")
    original = dump(db)
    small.options = ["--adopt", "--column=token"]
    small.through("switch")
    small("rollback")
    assert dump(db) == original
    small("run", "--yes")
    assert db.column("SELECT HEX(order_token) FROM items WHERE n = 1") == [
        "0CC175B9C0F14BA8B1C399E269772661"]


def test_plan_changes_nothing_and_lists_what_is_run(shop, db):
    original = dump(db)
    text, plan = shop("plan"), shop.json("plan")
    assert dump(db) == original and len(text.splitlines()) < 200
    for words in ["switch will rebuild", "MB of free disk", "Replicas", "TRIGGER",
                  "log_bin_trust_function_creators", "--guard-triggers"]:
        assert words in text
    alters = [sql for step in plan["steps"] for action in step["actions"] for sql in action["sql"]
              if sql.startswith("ALTER")]
    assert len(alters) > 20
    online = "ALGORITHM=INSTANT", "ALGORITHM=INPLACE, LOCK=NONE"
    assert all(sql.endswith(online) for sql in alters)
    shop.through("switch")
    assert shop.json("plan")["steps"][0]["actions"] == plan["steps"][4]["actions"]


def test_rollback_restores_a_zerofill_link(idmill, db):
    create(db, SMALL.replace("id INT", "id INT(5) ZEROFILL"))
    original, migration = dump(db), Migration(idmill, db)
    migration.through("switch")
    migration("rollback")
    assert dump(db) == original


def test_mariadb_drops_a_numbered_key_beside_a_virtual_column(small, db):
    if db.engine == "mysql":
        pytest.skip("MySQL cannot, and `plan` refuses")
    db.execute("ALTER TABLE orders ADD loud TEXT AS (UPPER(name))",
               "ALTER TABLE items ADD KEY hashed (order_id, n) USING HASH")
    small("run", "--yes")
    assert db.column("SELECT loud FROM items JOIN orders ON uid = order_uid ORDER BY n") == [*"ABC"]


def test_a_dump_under_another_name_is_a_migration_of_its_own(idmill, mysql, mysql_server):
    create(mysql, SMALL)
    Migration(idmill, mysql)("run")
    copy = MysqlDatabase.fresh(mysql_server)
    mysql.cleanup.callback(copy.drop)
    client, *options = [word for word in mysql.client if word != "--batch"]
    dumper = ([client + "-dump", *options] if mysql.engine == "mariadb"
              else [client + "dump", *options, "--set-gtid-purged=OFF"])
    subprocess.run(copy.client, input=subprocess.check_output(dumper), check=True)
    original = dump(mysql)
    copy.execute("INSERT INTO orders VALUES (4, 'd')", "INSERT INTO items VALUES (4, 4, 4)")
    Migration(idmill, copy)("run", "--yes")
    assert copy.column("SELECT name FROM items JOIN orders ON uid = order_uid ORDER BY n") == [
        *"abcd"]
    assert dump(mysql) == original
