"""The steps beside writers, with kills, and with a replica."""

import pytest

from support.killer import Killer
from support.migration import Migration, finish
from support.mysql_migration import (INTEGERS, SHOP, UUIDS, catch_up, contents, create, dump,
                                     is_mysql_9, shop_links)
from support.mysql_writer import Writer, with_ledgers
from support.waiting import wait_until


def migrate_under_load(db, take):
    """Returns the links that the shop must have."""
    links = shop_links(db, INTEGERS)
    old = [Writer(db, INTEGERS), Writer(db, INTEGERS)]
    for step in ["expand", "backfill", "verify"]:
        take(step)
    new = [Writer(db, UUIDS), Writer(db, UUIDS)]
    take("switch")
    for writer in old + new:
        writer.stop()
    assert shop_links(db, INTEGERS) == shop_links(db, UUIDS) == with_ledgers(links, old + new)
    last = [Writer(db, UUIDS), Writer(db, UUIDS)]
    take("contract")
    for writer in last:
        writer.stop()
    writers = old + new + last
    assert shop_links(db, UUIDS) == with_ledgers(links, writers)
    assert sorted(db.column("SELECT tag FROM audit")) == sorted(
        tag for writer in writers for tag in writer.updates)


def test_no_write_fails_while_a_step_runs(shop, db):
    migrate_under_load(db, lambda step: shop(step, "--yes"))


@pytest.mark.slow
@pytest.mark.parametrize("log_format", ["ROW", "MIXED"])
def test_a_replica_ends_with_the_same_ids_after_a_kill_at_every_change(idmill, pair, log_format):
    source, replica = pair(log_format)
    if is_mysql_9(source):
        pytest.skip("MySQL 9 can fail an unlink by one half if the statement has a binary value")
    create(source, SHOP)
    migration = Migration(idmill, source, "--created-at=created_at", "--guard-triggers",
                          "--batch-size=100")
    migrate_under_load(source, Killer(migration).run if log_format == "ROW" else
                       lambda step: migration(step, "--yes"))
    source.execute("INSERT INTO orders (tag) VALUES ('by default')")
    catch_up(source, replica)
    assert contents(replica) == contents(source)
    assert dump(replica) == dump(source)


def test_max_lag_waits_for_a_stopped_replica(idmill, pair):
    source, replica = pair("ROW")
    create(source, SHOP)
    migration = Migration(idmill, source, "--guard-triggers", "--batch-size=5", "--max-lag=100ms")
    migration.url = source.network_url
    catch_up(source, replica)
    migration("expand")
    replica.execute("STOP REPLICA SQL_THREAD")
    migration.refuses("gave-up", "backfill", "--give-up-after=500ms", "--max-rate=200/s",
                      f"--replica={replica.url}", naming=["replica"])
    process = migration.start("backfill", "--max-rate=500/s")
    assert "waiting for a replica" in process.stderr.readline()
    replica.execute("START REPLICA")
    finish(process)
    source.execute("SET GLOBAL binlog_format = STATEMENT")
    migration.refuses("unsupported-server", "plan", naming=["binlog_format"])
    migration.refuses("unsupported-server", "verify", naming=["binlog_format"])


@pytest.mark.slow
def test_a_killed_rollback_restores_the_schema_beside_writers(shop, db):
    original, links = dump(db), shop_links(db, INTEGERS)
    writers = [Writer(db, INTEGERS), Writer(db, INTEGERS)]
    shop.through("switch")
    Killer(shop).run("rollback")
    for writer in writers:
        writer.stop()
    assert (dump(db), shop_links(db, INTEGERS)) == (original, with_ledgers(links, writers))


def test_no_kill_leaves_a_broken_trigger_while_names_are_exchanged(small, db):
    small.options = ["--keep-names"]
    small.through("switch")
    killer, names = Killer(small), ["a", "b", "c"]
    while not killer.survives("contract"):
        names.append(f"after {len(names)}")
        db.execute(f"INSERT INTO orders (name) VALUES ('{names[-1]}')",
                   f"INSERT INTO items (order_id) SELECT id FROM orders WHERE name = '{names[-1]}'")
    assert len(names) > 15
    assert db.column("""SELECT name FROM items JOIN orders ON orders.id = order_id
                        ORDER BY items.id""") == names
    assert len(db.value("SELECT HEX(order_id) FROM items")) == 32


def test_a_restarted_server_lets_the_backfill_resume_in_order(idmill, private_server):
    db = private_server("mysql")
    create(db, SHOP)
    migration = Migration(idmill, db, "--guard-triggers", "--batch-size=20")
    migration("expand")
    process = migration.start("backfill", "--max-rate=400/s")
    wait_until(lambda: db.value("SELECT COUNT(*) FROM orders WHERE HEX(uid) LIKE '01%'") > 30)
    # The backfill must not end before the crash, however long the disk takes to flush.
    holder = db.connect()
    holder.begin()
    holder.cursor().execute("SELECT * FROM items ORDER BY id DESC LIMIT 1 FOR UPDATE")
    db.execute("FLUSH ENGINE LOGS")
    db.restart(crash=True)
    assert "lost the connection" in finish(process)
    migration("verify")
    assert db.column("SELECT id FROM orders ORDER BY uid") == list(range(1, 301))


def test_a_step_lets_others_pass_while_it_waits_for_a_lock(small, db):
    holder = db.connect()
    holder.begin()
    holder.cursor().execute("SELECT * FROM orders")
    process = small.start("expand")
    assert "waiting for a lock on" in process.stderr.readline()
    db.execute("SET lock_wait_timeout = 30", "INSERT INTO orders (name) VALUES ('past it')")
    assert process.poll() is None
    holder.commit()
    finish(process)
    holder.begin()
    holder.cursor().execute("UPDATE orders SET name = 'held' WHERE id = 2")
    small.refuses("gave-up", "backfill", "--give-up-after=300ms", naming=["orders"])
    holder.commit()
    small.through("verify", start="backfill")
    assert db.column("SELECT id FROM orders ORDER BY uid") == [1, 2, 3, 4]
