"""--kind bigint and --kind uuid: the same names and values, in a new type."""

from uuid import UUID, uuid4

import pytest

from support.migration import LABELS, SHOP_SCHEMA, Migration, definitions, dump, wrong_shop_links

NARROW = """
    CREATE TABLE orders (id int {numbering} PRIMARY KEY, name text NOT NULL CHECK (id > 0));
    CREATE TABLE items (order_id int NOT NULL REFERENCES orders ON DELETE CASCADE, name text,
                        wide_id bigint REFERENCES orders,
                        tiny_id smallint DEFAULT 1 REFERENCES orders);
    CREATE INDEX ON items ((order_id % 10), name) WHERE order_id > 2;
    COMMENT ON COLUMN items.order_id IS 'whose';
    CREATE VIEW named AS SELECT o.id, o.name, count(*) FROM orders o JOIN items ON order_id = o.id
      GROUP BY o.id;
    CREATE POLICY few ON items USING (order_id < 100);
    CREATE FUNCTION check_it() RETURNS trigger LANGUAGE plpgsql
      AS $$ BEGIN IF NEW.order_id < 0 THEN RAISE 'no'; END IF; RETURN NEW; END $$;
    CREATE TRIGGER t BEFORE INSERT OR UPDATE OF order_id ON items FOR EACH ROW
      EXECUTE FUNCTION check_it();
    CREATE FUNCTION total(p_order_id int) RETURNS int LANGUAGE sql AS 'SELECT 1';
    INSERT INTO orders (name) SELECT n FROM generate_series(1, 20) n;
    INSERT INTO items SELECT id, name, id FROM orders"""
NUMBERINGS = ["serial", "int GENERATED ALWAYS AS IDENTITY (INCREMENT 2 CACHE 1)"]
WRITE = """WITH made AS (INSERT INTO orders (name) VALUES ('new') RETURNING id)
           INSERT INTO items (order_id, name) SELECT id, 'new' FROM made RETURNING order_id"""
TYPES = """SELECT attname, atttypid::regtype::text FROM pg_attribute WHERE attnum > 0
           AND attname ~ 'id$' AND attrelid IN ('orders'::regclass, 'items'::regclass)"""


@pytest.fixture(params=NUMBERINGS, ids=["serial", "identity"])
def narrow(idmill, db, postgresql, request, twins):
    db.execute(NARROW.replace("int {numbering}", request.param))
    postgresql.role("USAGE ON orders_id_seq", "SELECT (order_id) ON items", "SELECT ON named")
    return Migration(idmill, db, "--kind", "bigint", twins=twins)


def test_a_key_and_its_links_and_sequence_are_widened(narrow, db):
    expected = {table: definitions(db, table) for table in ["orders", "items"]}
    plan = narrow("plan")
    assert ("INSERT without a column list" in plan) == narrow.twins
    for warning in ["cached plan must not change result type",
                    "function public.total(integer) takes an integer"]:
        assert warning in plan
    written = []
    for step in ["expand", "backfill", "verify", "switch", "contract", "cleanup"]:
        narrow(step, "--yes")
        narrow(step, "--yes")
        written.append(db.value(WRITE))
    assert len({b - a for a, b in zip(written, written[1:])}) == 1
    assert dict(db.rows(TYPES)) == dict.fromkeys(["id", "order_id", "wide_id", "tiny_id"], "bigint")
    assert {table: {name: text.replace("(10)::bigint", "10")
                    for name, text in definitions(db, table).items()}
            for table in expected} == expected
    db.execute("SELECT setval('orders_id_seq', 2147483647)")
    assert db.value(WRITE) > 2**31 - 1
    assert db.value("SELECT count(*) FROM named JOIN items USING (name) WHERE order_id = id") == 27
    after = dump(db)
    assert "idmill" not in after
    for kept in ["IS 'whose'", "SELECT(order_id)", "USAGE ON SEQUENCE", "POLICY few", "TRIGGER t"]:
        assert kept in after


def test_rollback_works_while_the_values_fit(narrow, db):
    original = dump(db)
    narrow.through("switch")
    last = db.value(WRITE)
    db.execute("INSERT INTO orders (name, id) OVERRIDING SYSTEM VALUE VALUES ('big', 3000000000)")
    narrow.refuses("values-do-not-fit", "rollback", naming=["3000000000"])
    assert narrow.stage() == "switched"
    db.execute("DELETE FROM orders WHERE name = 'big'")
    narrow("rollback")
    assert dump(db) == original
    assert db.value(WRITE) > last
    assert db.value("SELECT count(*) FROM items JOIN orders USING (name) WHERE order_id = id") == 22


def test_every_shape_of_link_is_widened_and_restored(idmill, db, twins):
    db.execute(SHOP_SCHEMA.replace("bigserial", "serial").replace("bigint", "int"))
    shop = Migration(idmill, db, "--kind", "bigint", "--guard-triggers", twins=twins)
    tables = ["orders", "items", LABELS, "events", "events_1"]
    original, expected = dump(db), [definitions(db, table) for table in tables]
    shop.through("switch")
    shop("rollback")
    assert dump(db) == original
    shop("run", "--yes")
    assert [definitions(db, table) for table in tables] == expected
    assert wrong_shop_links(db, uuids=False) == []
    assert "bigint already" in Migration(idmill, db, "--kind", "bigint", "--table", "items")("run")


def test_each_sequence_goes_on_from_its_own_value(idmill, db, twins):
    tables = {f"t{n}": numbering for n, numbering in enumerate(NUMBERINGS * 2 + NUMBERINGS[1:])}
    for n, (table, numbering) in enumerate(tables.items()):
        db.execute(f"CREATE TABLE {table} (id {numbering} PRIMARY KEY)",
                   f"INSERT INTO {table} SELECT FROM generate_series(1, {40 - 10 * n})")
    counters = "SELECT sequencename, last_value, increment_by FROM pg_sequences ORDER BY 1"
    before = db.rows(counters)
    everything = Migration(idmill, db, "--all", "--kind", "bigint", table=None, twins=twins)
    for step in [["run"], ["switch"], ["rollback"], ["run", "--yes"]]:
        everything(*step)
        assert db.rows(counters) == before
    assert db.column("SELECT DISTINCT max_value FROM pg_sequences") == [2**63 - 1]


def test_a_key_gets_room_or_plan_says_what_stops_it(idmill, db, twins):
    defaults = {"capped": "nextval('capped_seq')", "casts": "nextval('casts_seq')::int",
                "low": "nextval('low_seq')", "called": "next_id()"}
    db.execute("CREATE SEQUENCE capped_seq MAXVALUE 2147483647; CREATE SEQUENCE casts_seq",
               "CREATE SEQUENCE low_seq MAXVALUE 999999",
               "CREATE FUNCTION next_id() RETURNS int LANGUAGE sql AS 'SELECT 1'",
               "CREATE TABLE sharer (n int DEFAULT nextval('casts_seq'))",
               *(f"CREATE TABLE {table} (id int PRIMARY KEY DEFAULT {default})"
                 for table, default in defaults.items()))
    original = dump(db)
    everything = Migration(idmill, db, "--all", "--kind", "bigint", table=None, twins=twins)
    assert [warning.partition(":")[0] for warning in everything.json("plan")["warnings"]] == [
        "public.called.id keeps the default public.next_id()",
        "public.sharer.n stays integer, and will overflow",
        "public.low.id will still stop at 999999"]
    for step in ["run", "switch", "rollback"]:
        everything(step)
    assert dump(db) == original
    everything("run", "--yes")
    for table in ["capped", "casts"]:
        db.execute(f"SELECT setval('{table}_seq', 2147483647)")
        assert db.value(f"INSERT INTO {table} DEFAULT VALUES RETURNING id") == 2**31


def ulid(value):
    return "".join("0123456789ABCDEFGHJKMNPQRSTVWXYZ"[value.int >> shift & 31]
                   for shift in range(125, -1, -5))


@pytest.mark.parametrize("type, spell", [
    ("varchar(36)", lambda id: str(id).upper()), ("char(32)", lambda id: id.hex), ("text", ulid)])
def test_text_becomes_uuid_and_comes_back_as_it_was_spelled(idmill, db, type, spell):
    ids = [UUID(int=0), UUID(int=2**128 - 1), *(uuid4() for _ in range(20))]
    db.execute(f"""CREATE TABLE orders (id {type} PRIMARY KEY CHECK (length(id) > 9), name text);
        CREATE TABLE items (order_id {type} NOT NULL REFERENCES orders, name text);
        CREATE INDEX ON items (order_id); CREATE INDEX ON items (lower(order_id));
        CREATE VIEW both_of AS SELECT id FROM orders JOIN items ON order_id = id""")
    for table in ["orders", "items"]:
        db.insert(table, [(spell(id), str(id)) for id in ids])
    original = dump(db)
    migration = Migration(idmill, db, "--kind", "uuid")
    migration.through("switch")
    new = uuid4()
    db.execute(f"INSERT INTO orders (id, name) VALUES ('{new}', '{new}')",
               "UPDATE orders SET name = name")
    migration("rollback")
    assert dump(db) == original
    assert db.column("SELECT id FROM orders WHERE name <> %s ORDER BY name", (str(new),)) == [
        spell(id) for id in sorted(ids)]
    assert db.value("SELECT upper(id) FROM orders WHERE name = %s", (str(new),)
                    ) == spell(new).upper()
    migration("run", "--yes")
    assert "::text" not in db.value("SELECT pg_get_viewdef('both_of')")
    assert sorted(db.column("TABLE both_of")) == sorted(ids)
    assert db.value("SELECT count(*) FROM orders WHERE id = name::uuid") == 23


def test_text_that_would_not_convert_or_would_collide_is_reported_first(idmill, db):
    id = uuid4()
    db.execute("CREATE TABLE orders (id text PRIMARY KEY DEFAULT gen_random_uuid()::text)")
    db.insert("orders", [(str(id),), (ulid(id),), ("guest",), ("8" * 26,)])
    migration = Migration(idmill, db, "--kind", "uuid")
    for step in ["plan", "expand"]:
        migration.refuses("unsupported-schema", step, naming=["2 rows", "'guest'", ulid(id)])
    db.execute("DELETE FROM orders WHERE length(id) < 36")
    migration("run")
    db.execute("INSERT INTO orders VALUES ('late')")
    migration.refuses("verification-failed", "switch", naming=["'late'"])
    db.execute("DELETE FROM orders WHERE id = 'late'")
    migration("run", "--yes")
    assert db.value("INSERT INTO orders DEFAULT VALUES RETURNING id").version == 4
