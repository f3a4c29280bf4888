"""Clerks who write the busy shop at once, and keep a ledger of what the server answered.

No two share a row. So their ledgers can be replayed in turn on a shop that nothing migrates, which
must give the same answers, and end with the same rows.
"""

import random
import re
import threading
import time
import uuid
from collections import Counter

import pymysql

from support.mysql_migration import INTEGERS, create, stored
from support.program import ROOT

BUSY_SHOP = (ROOT / "tests" / "migrate_mysql" / "busy_shop.sql").read_text()
# The shop's first rows refer only to rows whose numbers differ by a multiple of this.
CLERKS = 3
# A fifth of these rows are not there at first.
NUMBERS = range(1, 151)
BROKEN_RULES = {1062, 1451, 1452}
# The errors that the manual tells an application to retry. For 1452, see `answer`.
RETRIED = {159, 1213, 1412, 1452}
SERVER_IS_DOWN = {0, 2003, 2006, 2013}

# <orders> and <items> are the key of one of the clerk's rows or, if that is missing, of no row.
# '#' is one of the clerk's numbers.
WRITES = [
    "INSERT INTO orders (tag, {previous}) VALUES ('orders #', <orders>)",
    "INSERT INTO orders (tag) VALUES ('orders #') ON DUPLICATE KEY UPDATE total = total + 1",
    "INSERT INTO orders (tag) VALUES ('orders #'), ('orders #') ON DUPLICATE KEY UPDATE total = 0",
    "REPLACE INTO orders (tag, total) VALUES ('orders #', #)",
    "UPDATE orders SET total = total + # WHERE {key} = <orders>",
    "UPDATE orders SET {previous} = <orders> WHERE tag = 'orders #'",
    "DELETE FROM orders WHERE {key} = <orders>",
    "INSERT INTO items (tag, {order}, {gift}) VALUES ('items #', <orders>, <orders>)",
    "INSERT INTO items (tag, {order}) VALUES ('items #', <orders>) "
    "ON DUPLICATE KEY UPDATE quantity = quantity + 1",
    "REPLACE INTO items (tag, {order}) VALUES ('items #', <orders>)",
    "UPDATE items SET {order} = <orders>, quantity = quantity + 1 WHERE tag = 'items #'",
    "DELETE FROM items WHERE tag = 'items #'",
    "INSERT INTO labels ({label}, label) VALUES (<orders>, 'red') "
    "ON DUPLICATE KEY UPDATE uses = uses + 1",
    "UPDATE labels SET label = 'label #' WHERE {label} = <orders> AND label = 'red'",
    "REPLACE INTO notes VALUES ('notes #', <items>)",
    "INSERT INTO pins VALUES ('pins #', <items>)",
    "DELETE FROM pins WHERE item_id = <items>",
    "SELECT tag, quantity FROM items WHERE {order} = <orders> ORDER BY tag",
]
RENUMBERING = "UPDATE orders SET id = -id WHERE tag = 'orders #'"


def is_held_up_renumbering(sql, error):
    """While a child refers to both a table and its copy, a change of key cannot cascade."""
    return "SET id = -id" in sql and error.args[0] == 1452


def is_upsert_without_parent(cursor, sql):
    """A twin's trigger refuses it, where the server alone would only update the row."""
    match = re.match(r"INSERT INTO items .*<(orders \d+)>.* ON DUPLICATE", sql)
    return match and not cursor.execute("SELECT 1 FROM orders WHERE tag = %s", [match[1]])


def answer(db, cursor, sql, names):
    def key_of(match):
        table, number = match.groups()
        column = names["key"] if table == "orders" else "id"
        cursor.execute(f"SELECT {column} FROM {table} WHERE tag = '{table} {number}'")
        nothing = 999_999 if column == "id" else stored(db, uuid.uuid4())
        return cursor.connection.literal((cursor.fetchone() or [nothing])[0])

    if is_upsert_without_parent(cursor, sql):
        return "left out"
    try:
        cursor.execute(re.sub(r"<(\w+) (\d+)>", key_of, sql.format(**names)))
    except pymysql.Error as error:
        if error.args[0] not in BROKEN_RULES or is_held_up_renumbering(sql, error):
            raise
        return "refused"
    return cursor.fetchall() if cursor.description else cursor.rowcount


class Clerk(threading.Thread):
    def __init__(self, office, number):
        super().__init__()
        self.office, self.number, self.cursor = office, number, None
        self.dice, self.ledger, self.failure = random.Random(number), [], None
        self.start()

    def statement(self):
        sql = self.dice.choice(self.office.writes)
        mine = self.dice.sample(NUMBERS[self.number::CLERKS], 3)
        return re.sub("#", lambda _: str(mine.pop()), re.sub(r"<(\w+)>", r"<\1 #>", sql))

    def run(self):
        try:
            while not self.office.closing:
                names = self.office.names
                statements = [self.statement() for _ in range(self.dice.randint(1, 3))]
                self.ledger.append(list(zip(statements, self.commit(statements, names))))
                time.sleep(0.05)
        except Exception as error:
            self.failure = error
        if self.cursor:
            self.cursor.connection.close()

    def commit(self, statements, names):
        """Tries until it has. The table `commits` tells whether a lost COMMIT arrived."""
        answers, deadline = None, time.monotonic() + 180
        while True:
            try:
                if not self.cursor:
                    self.cursor = self.office.db.open().cursor()
                    self.cursor.execute(f"SELECT made FROM commits WHERE clerk = {self.number}")
                    if self.cursor.fetchall() == ((len(self.ledger),),):
                        return answers
                self.cursor.execute("BEGIN")
                answers = [answer(self.office, self.cursor, sql, names) for sql in statements]
                self.cursor.execute(f"REPLACE commits VALUES ({self.number}, {len(self.ledger)})")
                self.cursor.execute("COMMIT")
                return answers
            except pymysql.Error as error:
                if error.args[0] not in self.office.bearable or time.monotonic() > deadline:
                    raise AssertionError(f"{error} in {statements}") from error
                self.office.errors[error.args[0]] += 1
                self.recover(error)

    def recover(self, error):
        try:
            self.cursor.execute("ROLLBACK")
        except (pymysql.Error, AttributeError):
            self.cursor = None
        time.sleep(0.01 if error.args[0] in RETRIED else 0.2)


class Office:
    """Makes the shop in `db` and in `control`, and writes the first until `check`."""

    def __init__(self, db, control, more_sql, writes, bearable=RETRIED):
        self.db, self.control, self.engine, self.bearable = db, control, db.engine, bearable
        for shop in (db, control):
            create(shop, BUSY_SHOP)
            shop.execute(*more_sql)
        self.writes, self.names, self.closing, self.errors = writes, INTEGERS, False, Counter()
        self.clerks = [Clerk(self, number) for number in range(CLERKS)]
        db.cleanup.callback(self.close)

    def close(self):
        self.closing = True
        for clerk in self.clerks:
            clerk.join()

    def work(self, transactions=3):
        """Waits until each clerk has made so many more."""
        goals = [len(clerk.ledger) + transactions for clerk in self.clerks]
        for clerk, goal in zip(self.clerks, goals):
            while len(clerk.ledger) < goal:
                if clerk.failure:
                    raise clerk.failure
                time.sleep(0.02)

    def use(self, names):
        self.names = names
        self.work()

    def check(self):
        self.work()
        self.close()
        cursor = self.control.connection.cursor()
        for clerk in self.clerks:
            assert clerk.failure is None
            for number, transaction in enumerate(clerk.ledger):
                for sql, found in transaction:
                    expected = answer(self, cursor, sql, INTEGERS)
                    assert found == expected, f"{number}: {sql} gave {found}, not {expected}"
        assert rows_by_tags(self.db, self.names) == rows_by_tags(self.control, INTEGERS)
        print(f"{sum(len(clerk.ledger) for clerk in self.clerks)} transactions; {self.errors}")


def rows_by_tags(db, names):
    """Every row, with its parents' tags for its links."""
    def order(link):
        return (f"c.{names[link]} IS NULL, "
                f"(SELECT p.tag FROM orders p WHERE p.{names['key']} = c.{names[link]})")

    item = "(SELECT p.tag FROM items p WHERE p.id = c.item_id)"
    columns = {"orders": f"tag, total, touched, {order('previous')}",
               "items": f"tag, quantity, {order('order')}, {order('gift')}",
               "labels": f"label, uses, {order('label')}",
               "notes": f"tag, {item}", "pins": f"tag, {item}", "audit": "tag, what"}
    return {table: Counter(db.rows(f"SELECT {wanted} FROM {table} c"))
            for table, wanted in columns.items()}
