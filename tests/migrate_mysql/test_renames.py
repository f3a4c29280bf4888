"""--keep-names passes each integer's name to its twin, which one careless ALTER makes fatal."""

import re

import pytest

from support.migration import Migration
from support.mysql_migration import create, dump
from support.tripwire import Tripwire

# `items` keeps its primary key, so it is never rebuilt, and its twins stay instantly added columns.
# Its first column is a link: InnoDB asks only that one whether the table has such columns.
JOIN_TABLE = """
    CREATE TABLE orders (id INT UNSIGNED AUTO_INCREMENT PRIMARY KEY, name VARCHAR(9));
    CREATE TABLE items (order_id INT UNSIGNED NOT NULL, id INT AUTO_INCREMENT PRIMARY KEY, n INT,
      gift_id INT UNSIGNED, spare_id INT UNSIGNED NOT NULL DEFAULT 1, note VARCHAR(9),
      UNIQUE KEY pair (order_id, n), KEY reverse_pair (n, order_id),
      FOREIGN KEY (order_id) REFERENCES orders (id), FOREIGN KEY (gift_id) REFERENCES orders (id),
      FOREIGN KEY (spare_id) REFERENCES orders (id));
    INSERT INTO orders VALUES (1, 'a'), (2, 'b');
    INSERT INTO items (order_id, n, gift_id, note) VALUES (1, 7, 2, 'seven'), (2, 8, NULL, NULL)"""
ITEMS = [(1, 7, "seven", "a", "b", "a"), (2, 8, None, "b", None, "a")]


def assert_items_are_sound(db):
    names = ", ".join(f"(SELECT name FROM orders WHERE orders.id = {link})"
                      for link in ["order_id", "gift_id", "spare_id"])
    for index in ["PRIMARY", "pair", "reverse_pair"]:
        assert sorted(db.rows(f"SELECT id, n, note, {names} FROM items FORCE INDEX ({index}) "
                              "WHERE id > 0 AND n > 0 AND order_id IS NOT NULL")) == ITEMS
    assert [row[3] for row in db.rows("CHECK TABLE orders, items")] == ["OK", "OK"]


def test_a_join_table_is_sound_after_a_restart(idmill, private_server):
    db = private_server("mysql")
    create(db, JOIN_TABLE)
    Migration(idmill, db, "--keep-names")("run", "--yes")
    assert_items_are_sound(db)
    db.restart()
    assert_items_are_sound(db)


@pytest.mark.parametrize("options", [[], ["--keep-names"]])
def test_columns_are_renamed_alone_and_only_to_free_names(shop, options):
    statements = re.findall(r"ALTER TABLE .*", shop("plan", "--sql", *options))
    renamings = [sql for sql in statements if re.search(r"\b(CHANGE|RENAME COLUMN) ", sql)]
    assert len(renamings) == 3 * (1 + len(options))
    for sql in renamings:
        clause = r"RENAME COLUMN `([^`]+)` TO `([^`]+)`, "
        assert re.fullmatch(rf"ALTER TABLE `\w+`\.`[^`]+` ({clause})+ALGORITHM=[^`]+", sql)
        freed, taken = zip(*re.findall(clause, sql))
        assert not set(freed) & set(taken)


def test_only_tables_that_links_join_are_locked_together(idmill, copier):
    create(copier, JOIN_TABLE + ";\nCREATE TABLE apart (id INT AUTO_INCREMENT PRIMARY KEY, n INT)")
    migration = Migration(idmill, copier, "--all", "--keep-names", table=None)
    locks = re.findall(r"LOCK TABLES (`.*);", migration("plan", "--sql"))
    assert sorted(sorted(re.findall(r"(\w+)` WRITE", lock)) for lock in locks) == [
        ["apart"], ["items", "orders"]]
    migration("run", "--yes")
    assert "idmill" not in str([dump(copier)[0][name] for name in ["apart", "items", "orders"]])


@pytest.mark.parametrize("statements_run", range(1, 7))
@pytest.mark.usefixtures("rebuilder")
def test_contract_finishes_an_exchange_that_the_server_left_halfway(idmill, db, statements_run):
    create(db, JOIN_TABLE)
    migration = Migration(idmill, db, "--keep-names")
    migration.through("switch")
    wire = Tripwire(db, lambda: False)
    wire.cuts = re.compile(rb"CALL ")
    migration.url = wire.url
    # The step may also give up before it has made the procedure, at its first wait for a lock.
    while not dump(db)[2]:
        migration.refuses("gave-up", "contract", "--yes", "--give-up-after=1ms")
    (procedure,) = dump(db)[2]
    body = db.rows(f"SHOW CREATE PROCEDURE {procedure}")[0][2].partition("BEGIN\n")[2]
    db.execute(*body.split(";\n")[:statements_run])
    migration.url = db.url
    migration("contract", "--yes")
    assert_items_are_sound(db)
    assert "idmill" not in str(dump(db)[0]["items"]) and not dump(db)[1]
    db.execute("INSERT INTO items (order_id, n) SELECT id, 9 FROM orders WHERE name = 'b'")
    assert db.column("""SELECT name FROM items JOIN orders ON orders.id = spare_id
                        WHERE n = 9""") == ["a"]
