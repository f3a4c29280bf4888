"""The schemas of the MySQL and MariaDB migration tests, and ways to look at them."""

import re
import time
import uuid

import pytest

from support.program import ROOT
from support.waiting import wait_until

LABELS = "`Order {Labels}`"
SHOP = (ROOT / "tests" / "migrate_mysql" / "shop.sql").read_text()
SMALL = """
    CREATE TABLE orders (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(20));
    CREATE TABLE items (id INT AUTO_INCREMENT PRIMARY KEY, order_id INT NOT NULL, n INT,
      CONSTRAINT belongs FOREIGN KEY (order_id) REFERENCES orders (id));
    INSERT INTO orders (name) VALUES ('a'), ('b'), ('c');
    INSERT INTO items (order_id, n) SELECT id, id FROM orders"""
# The names of the shop's key and links in each style of code.
INTEGERS = {"key": "id", "order": "order_id", "gift": "gift_order_id", "previous": "previous_id",
            "label": "orderId"}
UUIDS = {"key": "uid", "order": "order_uid", "gift": "gift_order_uid", "previous": "previous_uid",
         "label": "orderUid"}


def create(db, script):
    db.execute(*script.split(";\n"))


def is_mysql_9(db):
    return db.engine == "mysql" and db.value("SELECT VERSION()").startswith("9.")


def moves_columns_instantly(db):
    """Before 8.0.32 the twins come last, and `contract` rebuilds every table."""
    return not re.match(r"8\.0\.(2\d|3[01])", db.value("SELECT VERSION()"))


def skip_unless_triggers_are_copied(db):
    if is_mysql_9(db):
        pytest.skip("on MySQL 9, a table with a trigger is not copied")


def as_uuid(value):
    return uuid.UUID(value) if isinstance(value, str) else uuid.UUID(bytes=value)


def stored(db, value):
    """A UUID as the engine's column takes it."""
    return str(value) if db.engine == "mariadb" else value.bytes


def dump(db):
    """Every definition in the database, without the counters."""
    tables = {name: re.sub(r" AUTO_INCREMENT=\d+", "",
                           db.rows(f"SHOW CREATE TABLE {db.quote(name)}")[0][1])
              for name in db.column("SHOW TABLES")}
    triggers = [db.rows(f"SHOW CREATE TRIGGER {db.quote(name)}")[0][:5] for name in db.column(
        """SELECT TRIGGER_NAME FROM information_schema.TRIGGERS WHERE TRIGGER_SCHEMA = DATABASE()
           ORDER BY EVENT_OBJECT_TABLE, EVENT_MANIPULATION, ACTION_TIMING, ACTION_ORDER""")]
    routines = db.column(
        "SELECT ROUTINE_NAME FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE()")
    return tables, triggers, routines


def shop_links(db, names):
    """What each row refers to, by the tags, which no migration touches."""
    def tag(link):
        column = f"c.{names[link]}"
        return f"""IF({column} IS NULL, NULL,
            IFNULL((SELECT p.tag FROM orders p WHERE p.{names['key']} = {column}), 'dangling'))"""

    return {"orders": sorted(db.rows(f"SELECT c.tag, {tag('previous')} FROM orders c")),
            "items": sorted(db.rows(f"SELECT c.tag, {tag('order')}, {tag('gift')} FROM items c")),
            "labels": sorted(db.rows(f"SELECT {tag('label')}, c.label FROM {LABELS} c"))}


def catch_up(source, replica):
    mark = f"mark_{time.monotonic_ns()}"
    source.execute(f"CREATE DATABASE {mark}")
    wait_until(lambda: mark in replica.column("SHOW DATABASES"))
    replica.execute(f"USE {source.name}")


def contents(db):
    return {table: sorted(db.rows(f"SELECT * FROM {db.quote(table)}"), key=repr)
            for table in db.column("SHOW TABLES")}
