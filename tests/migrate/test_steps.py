"""The steps in order, on a schema with every supported shape."""

import re

import pytest

from support.migration import (LABELS, STEPS, Migration, definitions, dump, milliseconds,
                               wrong_shop_links)

SHOP_ROWS = f"""
    SELECT tag, row(created_at, total, touched, previous_tag)::text FROM orders
    UNION ALL SELECT tag, row(id, gift_tag)::text FROM items
    UNION ALL SELECT tag, label FROM {LABELS}
    UNION ALL SELECT tag, row(region, serial)::text FROM events ORDER BY 1, 2"""


def test_each_step_twice_keeps_every_row_and_link(shop, db):
    rows = db.rows(SHOP_ROWS)
    files = "SELECT relname, relfilenode FROM pg_class WHERE relname ~ '^(orders|items|events_.)$'"
    storage = sorted(db.rows(files))
    assert shop.stage() == "not started"
    for step, stage in zip(STEPS, ["expanded", "backfilled", "verified", "switched", "contracted"]):
        shop(step, "--yes")
        schema = dump(db)
        shop(step, "--yes")
        assert dump(db) == schema
        assert shop.stage() == stage
        assert db.rows(SHOP_ROWS) == rows
        assert wrong_shop_links(db, integers=step != "contract", uuids=step != "expand") == []
    assert sorted(db.rows(files)) == storage, "a table was rewritten"
    for step in ["plan", *STEPS]:
        shop(step)
    shop.refuses("wrong-stage", "rollback")


@pytest.mark.parametrize("last", STEPS[:-1])
def test_rollback_gives_the_original_dump(shop, db, last):
    original = dump(db)
    shop.through(last)
    db.execute("INSERT INTO orders (tag) VALUES ('meanwhile')",
               "INSERT INTO items (order_id, tag) VALUES (201, 'meanwhile')")
    rows = db.rows(SHOP_ROWS)
    shop("rollback")
    assert dump(db) == original
    assert db.rows(SHOP_ROWS) == rows
    assert wrong_shop_links(db, uuids=False) == []
    assert "Nothing to roll back" in shop("rollback")


def test_plan_changes_nothing_and_names_what_is_involved(shop, db):
    db.execute("CREATE VIEW totals AS SELECT id, total FROM orders",
               "CREATE PUBLICATION feed FOR TABLE orders")
    original = dump(db)
    assert len(shop("plan").splitlines()) < 100
    plan = shop("plan", "--sql")
    assert dump(db) == original
    for expected in [
        "public.items: 400 rows", "public.events: 200 rows", "gift_order_id → gift_order_uid",
        "items_order_id_fkey", "view public.totals reads public.orders", "TRIGGER touch",
        "feed publishes public.orders", "Where that is NULL", "needs --guard-triggers",
        "Made again on the new columns\n  view public.totals", "private to",
        "prepared SELECT *", "INSERT … SELECT *", "NEW.*", "COPY without a column list",
        "GROUP BY id", "ON CONFLICT ON CONSTRAINT orders_pkey", "ACCESS EXCLUSIVE",
        'ADD COLUMN "uid" uuid', "CREATE UNIQUE INDEX CONCURRENTLY", "VALIDATE CONSTRAINT",
        'DROP COLUMN "id"', "SQL of rollback",
    ]:
        assert expected in plan
    shop.through("switch")
    plan = shop("plan", "--sql")
    assert "SQL of contract" in plan and "SQL of switch" not in plan


def test_plan_names_the_triggers_that_need_care(small, db):
    db.execute("""
        CREATE FUNCTION copy() RETURNS trigger LANGUAGE plpgsql
          AS $$ BEGIN INSERT INTO history SELECT NEW.*; PERFORM NEW.order_id; RETURN NEW; END $$;
        CREATE TRIGGER keep BEFORE UPDATE OF order_id ON items FOR EACH ROW
          EXECUTE FUNCTION copy()""")
    assert "trigger keep on public.items uses NEW.*" in small("plan")


def test_switch_moves_the_key_with_its_properties(shop, db):
    shop.through("switch")
    assert db.rows("""
        SELECT pg_get_constraintdef(k.oid), reloptions, indisclustered, indisreplident,
          obj_description(k.oid, 'pg_constraint'), obj_description(c.oid, 'pg_class')
        FROM pg_constraint k JOIN pg_index ON indexrelid = conindid
        JOIN pg_class c ON c.oid = conindid
        WHERE conrelid = 'orders'::regclass AND contype = 'p'""") == [
        ("PRIMARY KEY (uid)", ["fillfactor=80"], True, True, "the key", "the key's index")]
    assert definitions(db, "orders")["orders_pkey"] == "UNIQUE (id)"
    items = definitions(db, "items")
    assert items["items_order_id_fkey"] == (
        "FOREIGN KEY (order_id) REFERENCES orders(id) ON UPDATE CASCADE ON DELETE CASCADE")
    assert items["items_gift_order_uid_fkey"] == (
        "FOREIGN KEY (gift_order_uid) REFERENCES orders(uid) ON UPDATE CASCADE ON DELETE SET NULL")
    assert definitions(db, LABELS)['Order "Labels"_orderUid_fkey'].endswith("INITIALLY DEFERRED")
    assert "events_order_uid_fkey" in definitions(db, "events")
    assert db.rows("SELECT conname FROM pg_constraint WHERE NOT convalidated") == []


def test_contract_rebuilds_what_contained_an_integer(shop, db):
    shop.through("switch")
    pairs = db.rows("SELECT id, uid FROM orders ORDER BY id")
    shop.refuses("not-confirmed", "contract", naming=["--yes", "orders.id"])
    assert shop.stage() == "switched"
    shop("contract", "--yes", "--batch-size", "7")

    assert db.rows("SELECT id, uid FROM orders_id_map ORDER BY id") == pairs
    to_orders = "REFERENCES orders(uid) ON UPDATE CASCADE ON DELETE"
    assert definitions(db, "items") == {
        "items_pkey": "PRIMARY KEY (id)",
        "items_order": "CREATE btree (order_uid)",
        "items_gifts": "CREATE btree (gift_order_uid DESC, tag) WHERE (gift_order_uid IS NOT NULL)",
        "items_gift_order_uid_idmill_idx": "CREATE btree (gift_order_uid)",
        "items_order_id_fkey": f"FOREIGN KEY (order_uid) {to_orders} CASCADE",
        "items_gift_order_id_fkey": f"FOREIGN KEY (gift_order_uid) {to_orders} SET NULL"}
    assert definitions(db, "orders")["orders_pkey"] == "PRIMARY KEY (uid)"
    assert definitions(db, "orders")["not_its_own"] == "CHECK ((previous_uid <> uid))"
    assert definitions(db, LABELS)['Order "Labels"_pkey'] == 'PRIMARY KEY ("orderUid", label)'
    for table in ["events", "events_0", "events_1"]:
        assert definitions(db, table)[f"{table}_pkey"] == "PRIMARY KEY (order_uid, region, serial)"
    assert db.column("SELECT attname FROM pg_attribute WHERE attrelid = 'items'::regclass "
                     "AND attname ~ 'uid' AND attnotnull") == ["order_uid"]
    assert db.rows("SELECT proname FROM pg_proc WHERE proname ~ 'idmill'") == []
    assert db.rows("SELECT relname FROM pg_class WHERE relname ~ '^idmill_[0-9a-f]{12}'") == []
    assert db.value("INSERT INTO orders (tag) VALUES ('after') RETURNING uid").version == 7


def test_contract_changes_only_column_names_in_a_definition(small, db):
    db.execute("""
        CREATE TABLE pairs (
          a_id int REFERENCES orders, b_id int REFERENCES orders, note text,
          CONSTRAINT some_side CHECK (num_nonnulls(a_id, b_id, note) > 0),
          CONSTRAINT sides CHECK (a_id IS DISTINCT FROM b_id OR note = 'it''s a_id'),
          CONSTRAINT once UNIQUE NULLS NOT DISTINCT (a_id, b_id));
        CREATE INDEX covering ON pairs (lower(note), a_id NULLS FIRST) INCLUDE (b_id);
        COMMENT ON COLUMN pairs.a_id IS 'left'""")
    expected = {name: re.sub(r"(?<!s )\b([ab])_id\b", r"\1_uid", text).replace("(id)", "(uid)")
                for name, text in definitions(db, "pairs").items()}
    small.through("contract")
    assert expected.items() <= definitions(db, "pairs").items()
    assert db.value("SELECT col_description('pairs'::regclass, 4)") == "left"


def test_no_scan_happens_under_an_exclusive_lock(shop, db, postgresql):
    """A transaction that holds such a lock must end with no scan of a user's table counted."""
    postgresql.execute("""
        CREATE FUNCTION forbid_scans() RETURNS event_trigger LANGUAGE plpgsql AS $$
        DECLARE scanned text;
        BEGIN
          SELECT relname INTO scanned FROM pg_stat_xact_user_tables t
          WHERE seq_scan > coalesce(
              (nullif(current_setting('test.scans', true), '')::jsonb ->> relname)::bigint, 0)
            AND relname ~* '^(order|items|events)' AND relname !~ 'map' AND EXISTS (
              SELECT FROM pg_locks WHERE pid = pg_backend_pid() AND relation = t.relid
                AND mode IN ('ShareLock', 'ShareRowExclusiveLock', 'AccessExclusiveLock'));
          IF FOUND AND tg_event = 'ddl_command_end' THEN
            RAISE 'scanned % under a lock', scanned;
          END IF;
          PERFORM set_config('test.scans', jsonb_object_agg(relname, seq_scan)::text, false)
          FROM pg_stat_xact_user_tables;
        END $$;
        CREATE EVENT TRIGGER before_ddl ON ddl_command_start EXECUTE FUNCTION forbid_scans();
        CREATE EVENT TRIGGER after_ddl ON ddl_command_end EXECUTE FUNCTION forbid_scans()""")
    with pytest.raises(Exception, match="scanned items under a lock"):
        db.execute("ALTER TABLE items ADD CHECK (id > 0)")
    shop.through("switch")
    shop("rollback")
    shop.through("contract")


def test_steps_out_of_order_say_what_to_run(small):
    small.refuses("wrong-stage", "backfill", naming=["`expand`"])
    small("expand")
    small.refuses("wrong-stage", "switch", naming=["`backfill`"])
    small.refuses("wrong-stage", "verify", naming=["`backfill`"])
    small("backfill")
    small.refuses("wrong-stage", "contract", "--yes", naming=["`verify`"])
    small("switch")


def test_later_steps_need_only_the_table_and_refuse_other_options(idmill, small, db):
    small("expand", "--column", "public_id", "--created-at", "created_at")
    for option, value in [("--column", "uid"), ("--kind", "v4"), ("--created-at", "name"),
                          ("--references", "items.n")]:
        small.refuses("other-options", "backfill", option, value, naming=[option])
    small("backfill")
    small("verify", "--column", "PUBLIC_ID", "--created-at", "created_at", "--kind", "v7")
    assert db.value("SELECT count(order_public_id) FROM items") == 20


def test_stopping_after_verify_gives_a_random_public_id(small, db):
    small("expand", "--kind", "v4")
    small.through("verify", start="backfill")
    db.execute("INSERT INTO orders DEFAULT VALUES")
    assert {uid.version for uid in db.column("SELECT uid FROM orders")} == {4}
    assert definitions(db, "orders")["orders_pkey"] == "PRIMARY KEY (id)"
    with pytest.raises(Exception, match="duplicate key"):
        db.execute("INSERT INTO orders (uid) SELECT uid FROM orders LIMIT 1")


@pytest.mark.parametrize("declaration", ["uuid", "uuid UNIQUE",
                                         "uuid NOT NULL DEFAULT gen_random_uuid()"])
def test_adopt_keeps_the_ids_that_exist(idmill, small, db, declaration):
    db.execute(f"ALTER TABLE orders ADD uid {declaration}",
               "UPDATE orders SET uid = gen_random_uuid() WHERE id <= 5")
    kept = "SELECT id, uid FROM orders WHERE id <= 5 ORDER BY id"
    ids, original = db.rows(kept), dump(db)
    small.refuses("unsupported-schema", "expand", naming=["--adopt"])
    adopting = Migration(idmill, db, "--adopt")
    adopting.through("switch")
    adopting("rollback")
    assert (db.rows(kept), dump(db)) == (ids, original)
    adopting.through("contract")
    assert db.rows(kept.replace("orders", "orders_id_map")) == ids
    assert db.value("INSERT INTO orders DEFAULT VALUES RETURNING uid").version == (
        4 if "DEFAULT" in declaration else 7)


@pytest.mark.parametrize("zone", ["UTC", "Europe/Madrid", "Asia/Kathmandu"])
def test_each_v7_carries_its_creation_millisecond_in_any_zone(shop, db, zone):
    db.execute(f"ALTER ROLE CURRENT_USER SET timezone = '{zone}'", f"SET timezone = '{zone}'")
    edges = "('1970-01-01 00:00Z'), ('2021-10-31 00:59:59.9999Z'), ('10889-08-02 05:31:50.655Z')"
    insert = ("INSERT INTO orders (tag, created_at) "
              f"SELECT '', t::timestamptz FROM (VALUES {edges}) v (t)")
    db.execute(insert)
    shop.through("backfill")
    db.execute(insert)
    rows = db.rows("SELECT uid, (extract(epoch FROM created_at) * 1e6)::bigint / 1000 FROM orders")
    assert [milliseconds(uid) for uid, _ in rows] == [time for _, time in rows]
    assert {0, 1635641999999, 2**48 - 1} < {time for _, time in rows}


@pytest.mark.parametrize("type, expected", [("timestamp", 1625133600250), ("date", 1625090400000)])
def test_a_time_without_a_zone_needs_one(small, db, type, expected):
    db.execute(f"ALTER TABLE orders ADD made {type} DEFAULT '2021-07-01 12:00:00.25'")
    small.refuses("bad-option", "plan", "--created-at", "made", naming=["--time-zone"])
    small.refuses("bad-option", "plan", "--created-at", "made", "--time-zone", "+02",
                  naming=["+02"])
    small("expand", "--created-at", "made", "--time-zone", "europe/madrid")
    small("backfill", env={"PGTZ": "America/Lima"})
    db.execute("INSERT INTO orders DEFAULT VALUES")
    assert {milliseconds(uid) for uid in db.column("SELECT uid FROM orders")} == {expected}


def test_rows_without_a_usable_time_get_the_present(small, db):
    now = "SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)"
    db.execute("UPDATE orders SET created_at = NULL")
    start = db.value(now)
    small("expand", "--created-at", "created_at")
    db.execute("INSERT INTO orders (created_at) VALUES ('infinity'), ('1900-01-01')")
    small("backfill")
    end = db.value(now)
    assert all(start <= milliseconds(uid) <= end for uid in db.column("SELECT uid FROM orders"))


def test_odd_and_long_names_stay_names(idmill, db):
    schema, child = db.quote("a.b; --"), db.quote("é" * 31)
    table = schema + "." + db.quote("it's $body$ {id} \\ \"x\"\n" + "y" * 38)
    key, link = db.quote("select"), db.quote("parent_key 100% " + "z" * 47)
    db.execute(f"""CREATE SCHEMA {schema};
        CREATE TABLE {table} ({key} int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, parent_id int);
        CREATE TABLE {child} ({link} smallint REFERENCES {table}, heir_id int UNIQUE);
        CREATE INDEX ON {child} ({link}, heir_id);
        INSERT INTO {table} DEFAULT VALUES; INSERT INTO {child} VALUES (1, 1)""")
    original = dump(db)
    migration = Migration(idmill, db, "--column", '"Public {Id}"', table=table)
    migration("plan")
    migration.through("switch")
    db.execute(f"INSERT INTO {child} VALUES (1, 2)")
    migration("rollback")
    assert dump(db) == original
    migration.through("contract")
    uid = db.value(f'SELECT "Public {{Id}}" FROM {table}')
    assert sorted(db.rows(f"SELECT * FROM {child}")) == [(1, uid), (2, uid)]


def test_both_parents_of_a_join_table_migrate_at_once(idmill, small, db):
    db.execute("""
        CREATE TABLE picks (order_id bigint REFERENCES orders, item_id int REFERENCES items,
                            PRIMARY KEY (order_id, item_id));
        INSERT INTO picks SELECT order_id, id FROM items""")
    items = Migration(idmill, db, table="items")
    for step in STEPS:
        small(step, "--yes")
        items(step, "--yes")
    assert definitions(db, "picks")["picks_pkey"] == "PRIMARY KEY (order_uid, item_uid)"
    assert db.value("""SELECT count(*) FROM picks p JOIN items i ON i.uid = p.item_uid
                       JOIN orders o ON o.uid = p.order_uid AND o.name = 'o' || i.n""") == 20


def test_a_published_table_takes_updates_throughout(small, db):
    db.execute("ALTER TABLE orders REPLICA IDENTITY USING INDEX orders_pkey",
               "CREATE UNIQUE INDEX by_order ON items (order_id, id)",
               "ALTER TABLE items REPLICA IDENTITY USING INDEX by_order",
               "CREATE PUBLICATION feed FOR TABLE orders, items")
    for step in [*STEPS[:-1], "rollback", *STEPS]:
        small(step, "--yes")
        assert db.column("UPDATE orders SET name = 'x' RETURNING 1") == [1] * 20
        assert db.column("UPDATE items SET n = 0 RETURNING 1") == [1] * 20


def test_a_superuser_leaves_everything_to_the_owner(idmill, small, db, postgresql):
    Migration(idmill, postgresql)("expand")
    assert db.column("SELECT DISTINCT proowner::regrole::text FROM pg_proc WHERE proname ~ 'idmill'"
                     ) == [db.user]
    small.through("contract", start="backfill")


def test_tables_may_come_and_go_between_steps(small, db):
    small.through("verify")
    db.execute("DROP TABLE items",
               "CREATE TABLE refunds (order_id bigint REFERENCES orders)",
               "INSERT INTO refunds VALUES (3)")
    small.refuses("verification-failed", "switch", naming=["refunds.order_id"])
    small.through("switch")
    db.execute("ALTER TABLE refunds RENAME TO credits")
    small.refuses("schema-changed", "contract", "--yes", naming=["refunds"])
    db.execute("ALTER TABLE credits RENAME TO refunds")
    small("contract", "--yes")
    assert db.column("SELECT name FROM refunds JOIN orders ON uid = order_uid") == ["o3"]


def test_a_newer_or_damaged_state_is_refused(small, db):
    small("expand")
    assert db.column("SELECT proname FROM pg_proc WHERE proname ~ 'idmill' ORDER BY 1") == [
        "idmill_migrate_orders_" + name for name in
        ["mint", "relink", "settle_67d428d347a3", "sync_67d428d347a3"]]
    db.execute("UPDATE idmill_migrate_orders SET format = 4")
    small.refuses("bad-state", "rollback", naming=["format 4"])
    db.execute("UPDATE idmill_migrate_orders SET format = 2, state = state - 'parents'")
    small.refuses("bad-state", "status", naming=["parents"])


@pytest.mark.parametrize("options", [[], ["--keep-names"]])
def test_the_hint_for_postgrest_names_one_foreign_key_at_every_stage(small, db, options):
    db.execute("ALTER TABLE orders ADD previous_id bigint REFERENCES orders")
    plan = small("plan", *options)
    assert "orders!previous_id(…) in orders" in plan
    assert ("orders!previous_uid(…)" in plan) == (options == [])
    (hint,) = re.findall(r"orders!(\w+)\(…\) in items, and items!\1\(…\) in orders", plan)
    for step, keys in [(["run", *options], 1), (["switch"], 2), (["contract", "--yes"], 1)]:
        small(*step)
        names = db.column("SELECT conname FROM pg_constraint WHERE contype = 'f' "
                          "AND conrelid = 'items'::regclass")
        assert len(names) == keys and hint in names
