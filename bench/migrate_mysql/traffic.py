"""An application that writes orders and items at a steady rate, and times each transaction."""

import random
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import pymysql
from pymysql.cursors import Cursor

CLIENTS = 8
TRANSACTIONS_PER_SECOND = 200


@dataclass
class Outcome:
    seconds: float = 0
    # The server's error for each transaction that failed.
    errors: list[int] = field(default_factory=list)
    # Each counts from when its transaction was due, so it includes any time in a queue.
    latencies_ms: list[float] = field(default_factory=list)

    def describe_errors(self) -> str:
        counts = sorted(Counter(self.errors).items())
        return ", ".join(f"{count} × {number}" for number, count in counts) or "0"


@dataclass
class Application:
    connect: Callable[[], Cursor]
    # The keys of some orders: integers, or UUIDs as the column takes them.
    keys: Sequence[object]
    # The share of transactions that read before they write, and so can deadlock with any DDL.
    reading_first: float

    def transact(self, cursor: Cursor, order: object) -> None:
        """Half of the transactions take the tables in each order."""
        key, link = ("id", "order_id") if isinstance(order, int) else ("uid", "order_uid")
        add_item = f"INSERT INTO items ({link}, sku, quantity) VALUES (%s, 'new', 1)"
        cursor.execute("BEGIN")
        if random.random() < self.reading_first:
            cursor.execute(f"SELECT total FROM orders WHERE {key} = %s", [order])
        if random.random() < 0.5:
            # Above every old id, as a new v7 is.
            fresh = uuid.UUID(int=time.time_ns() // 10**6 << 80 | 7 << 76 | 2 << 62
                              | random.getrandbits(62))
            made = {int: None, str: str(fresh), bytes: fresh.bytes}[type(order)]
            cursor.execute(f"INSERT INTO orders ({key}, customer) VALUES (%s, 1)", [made])
            order = made or cursor.lastrowid
            cursor.execute(add_item, [order])
        else:
            cursor.execute(add_item, [order])
            cursor.execute(f"UPDATE orders SET total = total + 1 WHERE {key} = %s", [order])
        cursor.execute(f"SELECT SUM(quantity) FROM items WHERE {link} = %s", [order])
        cursor.execute("COMMIT")

    def serve(self, keys: Sequence[object], outcome: Outcome, stop: threading.Event) -> None:
        with self.connect() as cursor:
            due = time.monotonic()
            while not stop.is_set():
                due += random.expovariate(TRANSACTIONS_PER_SECOND / CLIENTS)
                time.sleep(max(0, due - time.monotonic()))
                try:
                    self.transact(cursor, random.choice(keys))
                except pymysql.Error as error:
                    outcome.errors.append(error.args[0])
                    cursor.execute("ROLLBACK")
                outcome.latencies_ms.append(1000 * (time.monotonic() - due))

    def beside(self, work: Callable[[], object]) -> Outcome:
        outcome, stop = Outcome(), threading.Event()
        with ThreadPoolExecutor(CLIENTS) as pool:
            # Two clients that wrote one order could deadlock without any migration.
            clients = [pool.submit(self.serve, self.keys[first::CLIENTS], outcome, stop)
                       for first in range(CLIENTS)]
            try:
                time.sleep(1)
                start = time.monotonic()
                work()
                outcome.seconds = time.monotonic() - start
                time.sleep(1)
            finally:
                stop.set()
            for client in clients:
                client.result()
        outcome.latencies_ms.sort()
        return outcome
