"""Migrations beside a running application, and interrupted at every change they make."""

import random
import threading
from uuid import uuid4

import pytest

from support.killer import Killer
from support.migration import (LABELS, NO_TIME_TO_REWRITE, SHOP_SCHEMA, STEPS, Migration, dump,
                               finish, wrong_shop_links)
from support.tripwire import Tripwire
from support.waiting import wait_until


class Writer(threading.Thread):
    """Writes orders of its own by one kind of key, and remembers what they should hold."""

    def __init__(self, db, key):
        super().__init__(daemon=True)
        self.connection, self.key = db.connect(), key
        self.random = random.Random(key)
        self.orders, self.items = {}, {}
        self.writes, self.error, self.stopping = 0, None, threading.Event()
        self.start()

    def run(self):
        actions = [self.insert, self.update, self.move, self.insert_child_first, self.delete]
        try:
            while not self.stopping.wait(0.01):
                with self.connection.transaction():
                    self.random.choice(actions if len(self.orders) > 3 else actions[:1])()
                self.writes += 1
        except Exception as error:
            self.error = error

    def execute(self, sql, *parameters):
        sql = sql.format(key=self.key, Key=self.key.title(), labels=LABELS)
        return self.connection.execute(sql, parameters)

    def pick(self):
        tag = self.random.choice(list(self.orders))
        return tag, self.orders[tag]["key"]

    def insert(self):
        tag = str(uuid4())
        (key,) = self.execute("INSERT INTO orders (tag) VALUES (%s) RETURNING {key}",
                              tag).fetchone()
        self.orders[tag] = {"key": key, "total": 0}
        self.execute("INSERT INTO events (region, order_{key}, tag) VALUES (%s, %s, %s)",
                     self.writes % 2, key, tag)
        item = self.execute("INSERT INTO items (order_{key}, tag, gift_order_{key}, gift_tag) "
                            "VALUES (%s, %s, %s, %s) RETURNING id", key, tag, *self.pick()[::-1])
        self.items[item.fetchone()[0]] = tag

    def insert_child_first(self):
        tag = str(uuid4())
        key = uuid4() if self.key == "uid" else 10**6 + self.writes
        self.execute('INSERT INTO {labels} ("order{Key}", label, tag) VALUES (%s, %s, %s)',
                     key, "early", tag)
        self.execute("INSERT INTO orders ({key}, tag) VALUES (%s, %s)", key, tag)
        self.orders[tag] = {"key": key, "total": 0}

    def update(self):
        tag, key = self.pick()
        self.execute("UPDATE orders SET total = total + 1 WHERE {key} = %s", key)
        self.orders[tag]["total"] += 1

    def move(self):
        tag, key = self.pick()
        for item in list(self.items)[-1:]:
            self.execute("UPDATE items SET order_{key} = %s, tag = %s WHERE id = %s",
                         key, tag, item)
            self.items[item] = tag

    def delete(self):
        tag, key = self.pick()
        self.execute("DELETE FROM orders WHERE {key} = %s", key)
        del self.orders[tag]
        self.items = {item: owner for item, owner in self.items.items() if owner != tag}

    def stop(self):
        enough = self.writes + 10
        wait_until(lambda: self.writes >= enough or self.error)
        self.stopping.set()
        self.join()
        assert self.error is None


def assert_holds_all_writes(db, writers):
    totals = {f"o{n}": 0 for n in range(1, 201)}
    items = {}
    for writer in writers:
        totals.update((tag, order["total"]) for tag, order in writer.orders.items())
        items.update(writer.items)
    # The user's trigger counts updates: the backfill must have added none.
    assert sorted(db.rows("SELECT tag, total, touched FROM orders")) == sorted(
        (tag, total, total) for tag, total in totals.items())
    assert dict(db.rows("SELECT id, tag FROM items WHERE id > 400")) == items
    assert db.value("SELECT count(*) FROM items WHERE id <= 400") == 400


@pytest.mark.slow
@pytest.mark.parametrize("end", ["contract", "rollback"])
def test_no_write_fails_or_is_lost_when_every_step_is_killed(shop, db, end):
    original = dump(db)
    # One ending is enough to kill the steps that both share.
    killer = Killer(shop)
    run = killer.run if end == "contract" else shop
    old = Writer(db, "id")
    for step in ["expand", "backfill", "verify"]:
        run(step)
    new = Writer(db, "uid")
    run("switch")
    assert wrong_shop_links(db) == []

    leaving, staying = (old, new) if end == "contract" else (new, old)
    leaving.stop()
    killer.run(end)
    staying.stop()
    assert_holds_all_writes(db, [old, new])
    assert wrong_shop_links(db, integers=end == "rollback", uuids=end == "contract") == []
    if end == "rollback":
        assert dump(db) == original
    else:
        mapped = dict(db.rows("SELECT tag, id FROM orders JOIN orders_id_map USING (uid)"))
        assert all(mapped[tag] == order["key"] for tag, order in old.orders.items())
        assert db.rows("SELECT relname FROM pg_class WHERE relname ~ '^idmill_[0-9a-f]{12}'") == []


@pytest.mark.slow
@pytest.mark.parametrize("step", ["expand", "backfill", "switch", "contract"])
def test_rollback_works_from_the_middle_of_a_step(idmill, db, step):
    db.execute("""
        CREATE TABLE orders (id serial PRIMARY KEY, uid uuid);
        CREATE UNIQUE INDEX both_keys ON orders (id, uid);
        CREATE TABLE parts (k int, order_id int NOT NULL REFERENCES orders) PARTITION BY LIST (k);
        CREATE TABLE parts_1 PARTITION OF parts DEFAULT;
        INSERT INTO orders DEFAULT VALUES; INSERT INTO parts VALUES (1, 1)""")
    original = dump(db)
    migration = Migration(idmill, db, "--adopt")
    killer = Killer(migration)
    for changes in range(99):
        for earlier in STEPS[:STEPS.index(step)]:
            migration(earlier)
        killer.tripwire.seen.clear()
        killer.spare = changes
        survived = killer.survives(step)
        rollback = idmill.run(*migration.arguments("rollback", "--json"))
        if '"code": "wrong-stage"' in rollback.stdout:
            break
        assert rollback.returncode == 0, rollback.stderr
        assert dump(db) == original
        if survived:
            break
    assert 2 < changes < 98


def test_every_step_reconnects_and_resumes(small, db):
    small.url = Tripwire(db, lambda: True).url
    for step in STEPS:
        assert "lost the connection" in finish(small.start(step, "--yes"))
    assert db.value("SELECT count(*) FROM items JOIN orders ON uid = order_uid AND name = 'o' || n"
                    ) == 20


def test_backfill_resumes_after_the_server_crashes(idmill, private_server):
    server = private_server("postgresql")
    db = server.owner()
    db.execute(SHOP_SCHEMA)
    shop = Migration(idmill, db, "--guard-triggers")
    shop("expand")
    # The crash frees the row that holds the backfill up.
    db.connect().execute("BEGIN; SELECT FROM items WHERE id = 5 FOR UPDATE")
    backfill = shop.start("backfill")
    wait_until(lambda: db.value("SELECT count(uid) FROM orders") == 200)
    ids = db.rows("SELECT id, uid FROM orders ORDER BY id")
    server.restart(crash=True)
    assert "lost the connection" in finish(backfill)
    db.reconnect()
    shop("switch")
    assert db.rows("SELECT id, uid FROM orders ORDER BY id") == ids
    assert wrong_shop_links(db) == []


def test_a_half_built_index_is_built_again(small, db, postgresql):
    small.through("verify")
    reader = db.connect()
    reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    switch = small.start("switch")
    invalid = "SELECT count(*) FROM pg_index WHERE NOT indisvalid"
    wait_until(lambda: db.value(invalid) == 1)
    switch.kill()
    wait_until(lambda: "is running" not in small("status"))
    assert db.value(invalid) == 1
    reader.execute("COMMIT")
    small("switch")
    assert db.value(invalid) == 0


def test_two_runs_at_once_take_turns(shop, db):
    for step in STEPS:
        for process in [shop.start(step, "--yes") for _ in range(2)]:
            finish(process)
    assert wrong_shop_links(db, integers=False) == []


def test_waiting_for_a_lock_does_not_block_the_application(small, db):
    reader = db.connect()
    reader.execute("BEGIN; SELECT FROM items")
    small.refuses("gave-up", "expand", "--give-up-after", "300ms", "--lock-timeout", "20ms",
                  naming=["public.items", f"process {reader.info.backend_pid}"])
    assert small.stage() == "expanding"

    expand = small.start("expand")
    wait_until(lambda: db.rows("SELECT 1 FROM pg_locks WHERE relation = 'items'::regclass "
                               "AND NOT granted"))
    db.execute("SET lock_timeout = '60s'", "INSERT INTO items (order_id) VALUES (1)")
    reader.execute("COMMIT")
    finish(expand)


def test_contract_loses_no_link_written_after_its_verification(small, db):
    db.execute("CREATE TABLE notes (subject int)")
    small("expand", "--references", "notes.subject")
    small.through("switch", start="backfill")

    def add_orphan():
        if db.value("SELECT to_regclass('orders_id_map') IS NOT NULL AND count(*) = 0 FROM notes"):
            db.execute("INSERT INTO notes VALUES (404)")

    small.url = Tripwire(db, add_orphan).url
    small.refuses("verification-failed", "contract", "--yes", naming=["public.notes"])
    assert db.column("SELECT subject FROM notes") == [404]


def test_contract_notices_an_index_made_while_it_prepared(small, db):
    small.through("switch")

    def make_index_late():
        if db.value("SELECT to_regclass('sudden') IS NULL "
                    "AND EXISTS (SELECT FROM pg_constraint WHERE conname ~ '^idmill_.{12}_')"):
            db.execute("CREATE INDEX sudden ON items (n, order_id)")

    direct, small.url = small.url, Tripwire(db, make_index_late).url
    small.refuses("schema-changed", "contract", "--yes")
    small.url = direct
    small("contract", "--yes")
    assert db.value("SELECT pg_get_indexdef('sudden'::regclass)").endswith("(n, order_uid)")


@pytest.mark.slow
@pytest.mark.parametrize("end, twins", [("contract", True), ("rollback", True),
                                        ("contract", False)])
def test_no_write_fails_while_a_key_is_widened_and_every_step_is_killed(idmill, db, end, twins):
    db.execute(SHOP_SCHEMA.replace("id bigserial,", "id serial,").replace("bigint", "int"))
    original = dump(db)
    shop = Migration(idmill, db, "--kind", "bigint", "--guard-triggers")
    if twins:
        shop("expand", NO_TIME_TO_REWRITE)
    killer = Killer(shop)
    writer = Writer(db, "id")
    if end == "contract":
        killer.run("run")
    else:
        shop.through("switch")
        killer.run("rollback")
    writer.stop()
    assert_holds_all_writes(db, [writer])
    assert wrong_shop_links(db, uuids=False) == []
    if end == "rollback":
        assert dump(db) == original
    else:
        assert db.value("SELECT pg_typeof(order_id)::text FROM events") == "bigint"
        assert db.rows("SELECT conname FROM pg_constraint WHERE NOT convalidated") == []


def test_a_run_that_keeps_names_resumes_after_each_kill(idmill, small, db):
    killer = Killer(Migration(idmill, db, "--keep-names"))
    killer.run("run")
    killer.run("cleanup")
    assert db.value("SELECT count(*) FROM items JOIN orders o ON o.id = order_id "
                    "AND name = 'o' || n AND pg_typeof(o.id) = 'uuid'::regtype") == 20
    assert db.value("SELECT to_regnamespace('idmill_next')") is None
