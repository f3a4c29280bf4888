"""Migrations that the first release began, from its own dumps at each stage.

Never edit those in format_1/. Each was made by running that release on not_started.sql with
--created-at created_at --guard-triggers, killing it for the stages that end in -ing, and pg_dump.
"""

import re
from pathlib import Path

import pytest

from support.migration import Migration, definitions, dump

DUMPS = Path(__file__).with_name("format_1")
UNDER_WAY = ["expanding", "expanded", "backfilling", "backfilled", "verified", "switching",
             "switched", "contracting"]


def restore(idmill, db, stage):
    db.execute((DUMPS / f"{stage}.sql").read_text(), "RESET ALL")
    return Migration(idmill, db)


@pytest.mark.parametrize("stage", [*UNDER_WAY, "contracted"])
def test_it_finishes(idmill, db, stage):
    migration = restore(idmill, db, stage)
    assert migration.stage() == stage.replace("backfilling", "expanded")
    migration("plan")
    ids = db.rows("SELECT name, uid FROM orders WHERE uid IS NOT NULL")
    migration("run", "--yes")
    assert set(ids) <= set(db.rows("SELECT name, uid FROM orders"))
    assert db.rows("""
        SELECT name, id, touched FROM orders JOIN orders_id_map USING (uid) JOIN items USING (name)
        WHERE order_uid = uid ORDER BY 1""") == [("a", 1, 0), ("b", 2, 0), ("c", 3, 0)]
    assert definitions(db, "items") == {
        "items_order_id_fkey": "FOREIGN KEY (order_uid) REFERENCES orders(uid) ON DELETE CASCADE",
        "items_order_id_name_idx": "CREATE btree (order_uid, name)"}
    migration("cleanup")
    assert "idmill" not in dump(db).replace("idmill.last_tick", "")


@pytest.mark.parametrize("stage", [*UNDER_WAY, "rolling_back"])
def test_it_rolls_back(idmill, db, stage):
    restore(idmill, db, "not_started")
    # PostgreSQL 18 names a partition's NOT NULL after its parent's, unless it is restored.
    original = re.sub(r" CONSTRAINT \w+_not_null", "", dump(db))
    db.execute("DROP TABLE items, orders", "DROP FUNCTION touch")
    restore(idmill, db, stage)("rollback")
    assert dump(db) == original
    assert db.value("SELECT count(*) FROM items JOIN orders USING (name) WHERE order_id = id") == 3
