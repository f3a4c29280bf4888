"""The backfill changes nothing but its own columns, and goes gently."""

import time

import pytest

from support.migration import Migration, dump
from support.waiting import wait_until

AUDIT = """
    CREATE TABLE audit (what text);
    CREATE FUNCTION log() RETURNS trigger LANGUAGE plpgsql
      AS $$ BEGIN INSERT INTO audit VALUES (TG_NAME); RETURN NEW; END $$;
    CREATE TRIGGER plain AFTER UPDATE ON orders FOR EACH ROW EXECUTE FUNCTION log(' WHEN ');
    CREATE TRIGGER "with when" BEFORE INSERT OR UPDATE ON items FOR EACH ROW
      WHEN (NEW.n > 0 AND NEW.n < 99) EXECUTE FUNCTION log();
    CREATE TRIGGER whole AFTER UPDATE ON items REFERENCING NEW TABLE AS rows EXECUTE FUNCTION log();
    CREATE CONSTRAINT TRIGGER late AFTER UPDATE ON orders INITIALLY DEFERRED FOR EACH ROW
      EXECUTE FUNCTION log();
    COMMENT ON TRIGGER plain ON orders IS 'kept';
    CREATE TABLE parts (k int, order_id int REFERENCES orders) PARTITION BY LIST (k);
    CREATE TABLE parts_1 PARTITION OF parts FOR VALUES IN (1);
    CREATE TABLE parts_2 PARTITION OF parts FOR VALUES IN (2);
    INSERT INTO parts VALUES (1, 1), (2, 2);
    CREATE TRIGGER copied AFTER UPDATE ON parts FOR EACH ROW EXECUTE FUNCTION log();
    ALTER TABLE parts_2 DISABLE TRIGGER copied"""

TRIGGERS = """
    SELECT pg_get_triggerdef(oid), tgenabled, obj_description(oid, 'pg_trigger') FROM pg_trigger
    WHERE tgfoid = 'log()'::regprocedure ORDER BY 1"""


def test_triggers_stop_the_backfill_until_they_may_be_guarded(small, db):
    db.execute(AUDIT)
    triggers = db.rows(TRIGGERS)
    small("expand")
    small.refuses("triggers-would-fire", "backfill",
                  naming=["--guard-triggers", '"with when" on public.items'])
    assert db.value("SELECT count(uid) FROM orders") == 0
    small("backfill", "--guard-triggers")
    assert db.rows("TABLE audit") == []
    assert db.rows(TRIGGERS) == triggers


@pytest.mark.parametrize("then", ["backfill", "rollback"])
def test_guarded_triggers_fire_for_others_and_come_back_after_a_kill(small, db, then):
    db.execute(AUDIT)
    original, triggers = dump(db), db.rows(TRIGGERS)
    small("expand")
    backfill = small.start("backfill", "--guard-triggers", "--max-rate", "1/min")
    wait_until(lambda: db.value("SELECT count(uid) FROM orders") > 0)
    assert "A step is running" in small("status")
    backfill.kill()
    assert "guarded" in small("status")
    db.execute("UPDATE orders SET name = '' WHERE id = 20")
    small(then)
    assert sorted(db.column("TABLE audit")) == ["late", "plain"]
    assert db.rows(TRIGGERS) == triggers
    assert then == "backfill" or dump(db) == original


@pytest.mark.parametrize("always", [False, True])
def test_the_replication_role_is_used_where_it_is_granted_and_enough(small, db, postgresql, always):
    db.execute(AUDIT, "ALTER TABLE orders ENABLE ALWAYS TRIGGER plain" * always)
    triggers = db.rows(TRIGGERS)
    postgresql.execute(f"GRANT SET ON PARAMETER session_replication_role TO {db.user}")
    try:
        small("expand")
        if always:
            small.refuses("triggers-would-fire", "backfill", naming=["--guard-triggers"])
        small("backfill", *["--guard-triggers"] * always)
    finally:
        postgresql.execute(f"REVOKE SET ON PARAMETER session_replication_role FROM {db.user}")
    assert db.rows("TABLE audit") == []
    assert db.rows(TRIGGERS) == triggers


def test_a_trigger_on_other_columns_needs_no_guard(small, db):
    db.execute("CREATE TRIGGER t BEFORE UPDATE OF name ON orders FOR EACH ROW "
               "EXECUTE FUNCTION suppress_redundant_updates_trigger()")
    small.through("verify")


def test_the_users_functions_find_their_tables(small, db):
    db.execute("""
        CREATE TABLE limits AS SELECT 99 AS most;
        CREATE FUNCTION allowed(n int) RETURNS bool LANGUAGE plpgsql
          AS $$ BEGIN RETURN n <= (SELECT most FROM limits); END $$;
        ALTER TABLE items ADD CHECK (allowed(n) OR order_id IS NULL) NOT VALID,
          ALTER CONSTRAINT items_order_id_fkey INITIALLY DEFERRED""")
    small.through("switch")
    db.execute("INSERT INTO items (order_id, n) VALUES (50, 1); INSERT INTO orders VALUES (50)")
    small("contract", "--yes")


def test_batches_are_small_and_keep_to_the_rate(small, db):
    small("expand")
    start = time.monotonic()
    small("backfill", "--batch-size", "3", "--max-rate", "100/s")
    assert time.monotonic() - start >= 0.3
    for table in ["orders", "items"]:
        assert max(db.column(f"SELECT count(*) FROM {table} GROUP BY xmin::text")) == 3


def test_the_table_does_not_double(idmill, private_server):
    # On a server of its own: another test's snapshot could hold the vacuums back.
    db = private_server("postgresql", autovacuum="off").owner()
    db.execute("CREATE TABLE orders (id serial PRIMARY KEY, body text)",
               "INSERT INTO orders (body) SELECT repeat('x', 200) FROM generate_series(1, 40000)")
    size = "SELECT pg_relation_size('orders')"
    before = db.value(size)
    Migration(idmill, db).through("backfill")
    assert db.value(size) < 1.4 * before
