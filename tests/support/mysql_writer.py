"""An application that writes the shop, and keeps its own ledger of what it wrote."""

import itertools
import random
import threading
import time
import uuid

import pymysql

from support.mysql_migration import INTEGERS, LABELS, is_mysql_9, stored


class Writer(threading.Thread):
    """With `names` of INTEGERS it knows no UUID, and with UUIDS no integer. Nothing is retried."""

    numbers = itertools.count()

    def __init__(self, db, names):
        super().__init__()
        self.engine, self.names, self.cursor = db.engine, names, db.connect().cursor()
        self.new_uuid = None if names is INTEGERS else lambda: stored(db, uuid.uuid4())
        # As the manual says, MySQL 9 can refuse that while any statement holds a binary value.
        self.may_clear_one_half = not is_mysql_9(db)
        # Gap locks would let the writers deadlock with each other.
        self.cursor.execute("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED")
        self.keys, self.previous, self.items, self.updates = {}, {}, {}, []
        self.random = random.Random(next(self.numbers))
        self.stopping, self.error, self.transactions = False, None, 0
        db.cleanup.callback(self.halt)
        self.start()

    def run(self):
        try:
            while not self.stopping:
                work = self.random.choice([self.add, self.add, self.move, self.remove])
                self.transact(work if len(self.keys) > 2 else self.add)
                self.transactions += 1
                time.sleep(0.01)
        except Exception as error:
            self.error = error
            self.cursor.connection.rollback()

    def transact(self, work):
        self.cursor.execute("BEGIN")
        try:
            work()
        except pymysql.OperationalError as error:
            # On MySQL, the first and the last triggers can cost a child-first write a deadlock.
            if not (error.args[0] == 1213 and work == self.move and self.is_unprotected()):
                raise
        self.cursor.execute("COMMIT")

    def is_unprotected(self):
        self.cursor.execute("SHOW TRIGGERS WHERE `Trigger` LIKE 'idmill_sync%'")
        return self.engine == "mysql" and not self.cursor.fetchall()

    def halt(self):
        self.stopping = True
        self.join()

    def stop(self):
        self.halt()
        if self.error:
            raise self.error
        assert self.transactions > 0

    def write(self, sql, *values):
        self.cursor.execute(sql.format(**self.names, labels=LABELS), values)
        assert self.cursor.rowcount > 0, sql

    def some_order(self):
        return self.random.choice([*self.keys][-6:] + [None])

    def add(self):
        tag, previous, gift = f"new {next(self.numbers)}", self.some_order(), self.some_order()
        key = self.new_uuid and self.new_uuid()
        self.write("INSERT INTO orders ({key}, tag, {previous}) VALUES (%s, %s, %s)",
                   key, tag, self.keys.get(previous))
        key = self.keys[tag] = key or self.cursor.lastrowid
        self.write("INSERT INTO items ({order}, {gift}, tag) SELECT %s, %s, %s",
                   key, self.keys.get(gift), tag)
        self.write("INSERT INTO {labels} ({label}, label) VALUES (%s, 'new')", key)
        self.previous[tag], self.items[tag] = previous, (tag, gift)

    def move(self):
        """A child first, then its parent."""
        if not self.items:
            return
        item = self.random.choice([*self.items][-6:])
        order, gift = self.random.choice([*self.keys][-6:]), self.some_order()
        if not self.may_clear_one_half:
            gift = gift or order
        self.cursor.execute("UPDATE items SET {order} = %s, {gift} = %s WHERE tag = %s".format(
            **self.names), (self.keys[order], self.keys.get(gift), item))
        self.write("UPDATE orders SET total = total + 1 WHERE {key} = %s", self.keys[order])
        self.items[item] = order, gift
        self.updates.append(order)

    def remove(self):
        tag = self.random.choice([*self.keys][-6:])
        self.write("DELETE FROM orders WHERE {key} = %s", self.keys.pop(tag))
        del self.previous[tag]
        self.previous = {order: None if other == tag else other
                         for order, other in self.previous.items()}
        self.items = {item: (order, None if gift == tag else gift)
                      for item, (order, gift) in self.items.items() if order != tag}


def with_ledgers(links, writers):
    """The shop's `links` from before the writers, and what they have added."""
    return {
        "orders": sorted(links["orders"] + [row for w in writers for row in w.previous.items()]),
        "items": sorted(links["items"] + [(item, *orders) for w in writers
                                          for item, orders in w.items.items()]),
        "labels": sorted(links["labels"] + [(tag, "new") for w in writers for tag in w.keys])}
