"""What a twin must take from its column, and what `plan` must foresee."""

import psycopg
import pytest

from support.migration import SMALL_SCHEMA, Migration, dump

UID = "(SELECT uid FROM orders WHERE id = {})".format


def test_a_second_save_of_both_halves_keeps_the_link_or_fails(small, db):
    db.execute("ALTER TABLE items ALTER order_id DROP NOT NULL")
    small("run")
    link = "SELECT order_id, order_uid IS NULL FROM items WHERE id = 1"
    db.execute("UPDATE items SET order_id = 1, order_uid = NULL, n = 0 WHERE id = 1")
    assert db.rows(link) == [(1, False)]
    with pytest.raises(psycopg.errors.ForeignKeyViolation):
        db.execute(f"UPDATE items SET order_id = NULL, order_uid = {UID(1)} WHERE id = 1")
    db.execute("UPDATE items SET order_uid = NULL WHERE id = 1")
    assert db.rows(link) == [(None, True)]


def test_triggers_see_a_write_of_the_twin_as_one_of_the_link(idmill, db):
    db.execute(SMALL_SCHEMA, """CREATE TABLE seen (what text);
        CREATE FUNCTION see() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          INSERT INTO seen SELECT TG_NAME || name FROM orders WHERE id = NEW.order_id;
          RETURN NEW; END $$;
        CREATE TRIGGER a BEFORE INSERT OR UPDATE ON items FOR EACH ROW EXECUTE FUNCTION see();
        CREATE TRIGGER b AFTER UPDATE OF order_id, n ON items FOR EACH ROW EXECUTE FUNCTION see();
        COMMENT ON TRIGGER b ON items IS 'kept'""")
    original = dump(db)
    migration = Migration(idmill, db, "--keep-names", "--guard-triggers")
    migration("run")
    db.execute(f"INSERT INTO items (id, order_uid) VALUES (99, {UID(1)})",
               f"UPDATE items SET order_uid = {UID(2)} WHERE id = 99")
    assert db.column("TABLE seen") == ["ao1", "ao2", "bo2"]
    migration("rollback")
    assert dump(db) == original
    migration("run", "--yes")
    assert "UPDATE OF order_id, n ON" in dump(db)


@pytest.mark.parametrize("half", ["order_id", "order_uid"])
def test_a_trigger_that_pins_a_link_holds_against_a_write_of_the_twin(small, db, half):
    db.execute("ALTER TABLE items ALTER order_id DROP NOT NULL")
    small("run")
    db.execute(f"""CREATE FUNCTION pin() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          IF OLD.n = 1 THEN NEW.{half} := OLD.{half}; END IF; RETURN NEW; END $$;
        CREATE TRIGGER pin BEFORE UPDATE ON items FOR EACH ROW EXECUTE FUNCTION pin()""")
    small("verify")
    links = ("SELECT order_id, (SELECT id FROM orders WHERE uid = order_uid) FROM items "
             "WHERE n < 3 ORDER BY n")
    for value, second in [(UID(9), (9, 9)), ("NULL", (None, None))]:
        db.execute(f"UPDATE items SET order_uid = {value} WHERE n < 3")
        assert db.rows(links) == [(1, 1), second]


def test_what_reads_only_the_integer_of_a_partly_followed_link_is_refused(small, db):
    db.execute("""CREATE TABLE posts (id serial PRIMARY KEY); INSERT INTO posts VALUES (1);
        CREATE TABLE likes (record_type text, record_id int CHECK (record_id >= 0),
          CONSTRAINT paired CHECK ((record_type IS NULL) = (record_id IS NULL)));
        CREATE VIEW counted AS SELECT record_type, record_id, count(*) FROM likes GROUP BY 1, 2;
        INSERT INTO likes VALUES ('Order', 1), ('Post', 1)""")
    link = ["--references", "likes.record_id=orders:Order"]
    assert len(small.refuses("dependent-objects", "run", "--yes", *link,
                             naming=["paired", "public.counted"])) == 2
    small("run", *link)
    db.execute("""ALTER TABLE likes DROP CONSTRAINT paired; DROP VIEW counted;
        CREATE VIEW counted AS SELECT record_id, record_uid, count(*) FROM likes GROUP BY 1, 2""")
    small("run", "--yes")


def test_a_polymorphic_link_keeps_its_rules_and_takes_a_second_type_later(idmill, db):
    db.execute(SMALL_SCHEMA, """CREATE TABLE users (id serial PRIMARY KEY);
        CREATE TABLE likes (record_type text NOT NULL, record_id int NOT NULL, who int,
                            UNIQUE (record_type, record_id, who));
        INSERT INTO users VALUES (1); INSERT INTO likes VALUES ('Order', 1, 1), ('User', 1, 1)""")
    migrations = {
        table: Migration(idmill, db, "--keep-names", table=table,
                         *["--references", f"likes.record_id={table}:{name}"])
        for table, name in [("orders", "Order"), ("users", "User")]}
    migrations["orders"]("run", "--yes")
    migrations["users"].refuses("unsupported-schema", "run", naming=["likes", "`cleanup`"])
    migrations["orders"]("cleanup")
    before = dump(db), db.rows("TABLE likes ORDER BY 1")
    migrations["users"]("run")
    migrations["users"]("rollback")
    assert (dump(db), db.rows("TABLE likes ORDER BY 1")) == before
    migrations["users"]("run", "--yes")
    assert db.value("SELECT count(*) FROM likes JOIN users ON id = record_uid") == 1
    for name in ["Order", "User"]:
        with pytest.raises(psycopg.errors.UniqueViolation):
            db.execute("INSERT INTO likes (record_type, record_uid, who) SELECT record_type, "
                       f"record_uid, who FROM likes WHERE record_type = '{name}'")
    with pytest.raises(psycopg.errors.CheckViolation):
        db.execute("INSERT INTO likes (record_type) VALUES ('Order')")


def test_unrelated_does_not_dismiss_a_type_that_came_later(small, db):
    db.execute("CREATE TABLE likes (record_type text, record_id int);"
               "INSERT INTO likes VALUES ('Order', 1)")
    small("run", "--references", "likes.record_id=orders:Order")
    small("switch")
    db.execute("INSERT INTO likes VALUES ('Post', 98765)")
    small.refuses("unfollowed-links", "contract", "--yes", "--unrelated", "likes.record_id",
                  naming=["likes.record_id"])
    small("run", "--yes")
    assert db.value("SELECT record_id FROM likes WHERE record_type = 'Post'") == 98765


@pytest.mark.parametrize("options", [[], ["--keep-names"]])
def test_contract_moves_no_column_without_consent(idmill, db, options):
    db.execute(SMALL_SCHEMA, "CREATE TABLE lasts (n int, order_id bigint REFERENCES orders)")
    migration = Migration(idmill, db, *options)
    migration.consents = []
    moved = migration.refuses("not-confirmed", "run", "--yes", naming=["--reorder-columns"])
    assert sorted(reason.split(".")[1] for reason in moved) == ["items", "orders"]
    assert migration.stage() == "not started"
    migration.through("switch")
    assert migration.refuses("not-confirmed", "contract", "--yes") == moved
    migration("contract", "--yes", "--reorder-columns")
    columns = db.column("SELECT attname FROM pg_attribute WHERE attrelid = 'items'::regclass "
                        "AND attnum > 0 AND NOT attisdropped ORDER BY attnum")
    assert any(reason.endswith("will be " + ", ".join(columns)) for reason in moved)


def test_an_insert_by_position_is_right_or_fails_until_contract(idmill, db):
    db.execute("CREATE TABLE orders (id serial PRIMARY KEY); INSERT INTO orders VALUES (1), (2);"
               "CREATE TABLE items (order_id int REFERENCES orders, n int)")
    migration = Migration(idmill, db, "--kind", "bigint", twins=True)
    migration.consents = []
    migration("run")
    db.execute("INSERT INTO items VALUES (2, 1)")
    migration("switch")
    for sql in ["INSERT INTO items VALUES (2, 1)", "INSERT INTO orders VALUES (7)"]:
        with pytest.raises(psycopg.errors.FeatureNotSupported):
            db.execute(sql)
    db.execute("INSERT INTO items SELECT * FROM items")
    assert db.rows("SELECT order_id, n FROM items") == [(2, 1), (2, 1)]
    migration.refuses("not-confirmed", "contract", "--yes", naming=["will be n, order_id"])


def test_a_twin_gets_its_columns_security_label(small, postgresql):
    # No provider of labels is installed, so the label goes straight into the catalog.
    postgresql.execute("INSERT INTO pg_seclabel "
                       "VALUES ('items'::regclass, 'pg_class'::regclass, 2, 'anon', 'MASKED')")
    assert ('SECURITY LABEL FOR anon ON COLUMN "public"."items"."order_uid" IS \'MASKED\''
            in small("plan", "--sql"))


def test_plan_refuses_a_table_without_room_and_offers_no_link_that_expand_refuses(small, db):
    def wide(count, type):
        return ", ".join(f"c{n} {type}" for n in range(count))

    db.execute(f"CREATE TABLE many (order_id int, {wide(1599, 'boolean')})",
               f"CREATE TABLE long (order_id int, {wide(505, 'uuid')})",
               "CREATE TABLE defaulted (order_id int DEFAULT 1)",
               "CREATE TABLE plain (order_id int)",
               *(f"INSERT INTO {table} (order_id) SELECT id FROM orders"
                 for table in ["many", "long", "defaulted", "plain"]))
    offered = [link for link in small.json("plan")["likely_links"] if "--references" in link]
    assert [link.split()[0] for link in offered] == ["public.plain.order_id"]
    for table in ["many", "long", "defaulted"]:
        small.refuses("unsupported-schema", "plan", "--references", f"{table}.order_id",
                      naming=[table])


def test_a_temporal_key_is_refused_where_the_server_has_them(small, postgresql):
    if int(postgresql.value("SHOW server_version_num")) < 180000:
        pytest.skip("temporal keys came with PostgreSQL 18")
    postgresql.execute("CREATE EXTENSION btree_gist", "ALTER TABLE items ADD during daterange, "
                       "ADD CONSTRAINT once UNIQUE (order_id, during WITHOUT OVERLAPS)")
    small.refuses("unsupported-schema", "plan", naming=["once"])


def test_max_lag_is_refused_on_aurora(small, db):
    db.execute("CREATE FUNCTION aurora_version() RETURNS text LANGUAGE sql AS 'SELECT 1::text'")
    small.refuses("bad-option", "expand", "--max-lag", "1s", naming=["--max-rate"])
