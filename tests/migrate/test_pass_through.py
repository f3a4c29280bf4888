"""The published schema serves an ORM that names it in every statement, as Prisma does."""

import psycopg
import pytest

from support.migration import SMALL_SCHEMA, Migration, dump

NEXT = "SET search_path = idmill_next, public"
UNCHANGED = """
    CREATE TYPE "Mood" AS ENUM ('calm', 'cross');
    CREATE DOMAIN small AS int CHECK (VALUE < 10);
    CREATE TABLE settings (name text PRIMARY KEY, n serial, size small DEFAULT 1,
                           mood "Mood", moods "Mood"[], owner name DEFAULT current_user);
    CREATE INDEX by_mood ON settings (mood);
    CREATE VIEW names AS SELECT name FROM settings"""
CALM = """CAST('calm'::text AS idmill_next."Mood")"""


@pytest.fixture
def migration(idmill, db):
    db.execute(SMALL_SCHEMA, UNCHANGED)
    return Migration(idmill, db, "--keep-names")


def published(db):
    return set(db.column("SELECT relname FROM pg_class "
                         "WHERE relnamespace = to_regnamespace('idmill_next')"))


def test_a_build_that_names_the_schema_finds_every_table_and_type(migration, db):
    before = dump(db)
    migration("run")
    assert published(db) == {"orders", "items", "settings", "names"}
    moods = """CAST('{calm}'::text[] AS idmill_next."Mood"[])"""
    for _ in range(2):
        db.execute(f"""INSERT INTO idmill_next.settings (name, size, mood, moods)
                       VALUES ('a', 2::idmill_next.small, {CALM}, {moods})
                       ON CONFLICT (name) DO UPDATE SET moods = settings.moods || {moods}""")
    db.execute("SET enable_seqscan = off")
    for test in [f"mood = {CALM}", f"mood IN ({CALM}, {CALM})", f"{CALM} >= mood"]:
        assert db.column(f"SELECT n FROM idmill_next.settings WHERE {test}") == [1]
        plan = db.column(f"EXPLAIN SELECT n FROM idmill_next.settings WHERE {test}")
        assert "Index Cond" in "".join(plan)
    assert db.value(f"SELECT moods @> {moods} AND moods && {moods} AND moods <> {moods} "
                    "FROM idmill_next.settings")
    db.execute("ALTER TABLE settings ALTER size SET DEFAULT 5")
    assert db.value("INSERT INTO idmill_next.settings VALUES ('b') RETURNING size") == 5
    db.execute("ALTER TABLE settings ALTER size SET DEFAULT 1")
    migration("rollback")
    assert dump(db) == before


def test_no_query_of_the_old_build_comes_to_use_a_published_operator(migration, db):
    migration("run")
    db.execute("""CREATE VIEW tests AS SELECT 1 FROM settings
                  WHERE mood = 'calm' AND 'calm' < mood AND mood = mood AND moods @> '{calm}'
                    AND mood IN ('calm', 'cross') AND '{calm}' = moods AND '{1}'::int[] <@ '{1}'""")
    assert db.value("SELECT count(*) FROM pg_depend WHERE refclassid = 'pg_operator'::regclass "
                    "AND classid = 'pg_rewrite'::regclass") == 0
    db.execute(NEXT)
    assert db.value("""SELECT 'calm'::"Mood" = 'calm' AND 'cross'::"Mood" > 'calm'::"Mood" """)


def test_no_role_gets_more_than_it_has_on_the_table(migration, db, postgresql):
    db.execute("ALTER TABLE settings ENABLE ROW LEVEL SECURITY",
               "CREATE POLICY own ON settings USING (owner = current_user)",
               "INSERT INTO settings (name) VALUES ('secret')")
    reader, stranger = postgresql.role("SELECT ON settings"), postgresql.role("SELECT ON names")
    db.execute(f"INSERT INTO settings (name, owner) VALUES ('mine', '{reader.user}')",
               f"ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO {stranger.user}")
    migration("run")
    assert reader.column("SELECT name FROM idmill_next.settings") == ["mine"]
    assert len(stranger.rows("TABLE idmill_next.names")) == 2
    db.execute(f"REVOKE SELECT ON names FROM {stranger.user}")
    for role, sql in [(reader, "DELETE FROM idmill_next.settings"),
                      (stranger, "TABLE idmill_next.settings"),
                      (stranger, "TABLE idmill_next.names")]:
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            role.execute(sql)


def test_later_tables_and_labels_follow_and_the_other_views_stay(migration, db):
    migration("run")
    untouched = """SELECT 'idmill_next.orders'::regclass::oid, 'idmill_next."Mood"'::regtype::oid"""
    before = db.rows(untouched)
    for stage in ["verified", "contracted"]:
        db.execute(f"CREATE TABLE {stage} (n int)",
                   f"""ALTER TYPE "Mood" ADD VALUE '{stage}' BEFORE 'calm'""")
        drift = "\n".join(migration.json("status")["drift"])
        assert f"public.{stage}" in drift and 'public."Mood"' in drift and "orders" not in drift
        migration("verify")
        assert migration.json("status")["drift"] == [] and stage in published(db)
        assert db.value(f"""SELECT '{stage}'::idmill_next."Mood" < {CALM}""")
        assert stage == "contracted" or db.rows(untouched) == before
        migration.through("contract", start="switch")
    migration("cleanup")
    assert db.value("SELECT to_regnamespace('idmill_next')") is None


def test_ddl_that_hit_what_passes_through_is_never_lost(migration, db):
    migration("run")
    for change, hit in [("ALTER TABLE settings RENAME size TO bulk", "VIEW idmill_next.settings"),
                        ("ALTER TABLE settings RENAME TO options", "VIEW idmill_next.options"),
                        ("ALTER DOMAIN small SET NOT NULL", "TYPE idmill_next.small"),
                        ("""ALTER TYPE "Mood" ADD VALUE 'x'""", 'TYPE idmill_next."Mood"')]:
        db.execute(NEXT, change, "RESET search_path")
        migration.refuses("schema-changed", "switch", naming=[hit.split()[1]])
        db.execute(f"DROP {hit} CASCADE")
        migration("verify")
    assert published(db) == {"orders", "items", "settings", "names"}


@pytest.mark.parametrize("ledger", ["django_migrations", "ar_internal_metadata"])
def test_django_and_rails_keep_their_unchanged_tables(migration, db, ledger):
    db.execute(f"CREATE TABLE {ledger} (name text)")
    migration("run")
    assert published(db) == {"orders", "items"}
    migration("verify", "--publish", "all")
    assert "settings" in published(db) and "django_migrations" not in published(db)
    migration("verify", "--publish", "changed")
    db.execute(NEXT, "TRUNCATE settings")
    assert published(db) == {"orders", "items"}


def test_a_migration_that_an_earlier_release_published_gains_no_views(migration, db):
    migration("run", "--publish", "changed")
    db.execute("UPDATE idmill_migrate_orders SET state = state - 'publishes_all'")
    migration("switch")
    assert published(db) == {"orders", "items"}


def test_two_migrations_share_the_schema(migration, idmill, db):
    db.execute("CREATE TABLE shops (id serial PRIMARY KEY); INSERT INTO shops DEFAULT VALUES",
               "CREATE VIEW shop_ids AS SELECT id FROM shops")
    shops = Migration(idmill, db, "--keep-names", table="shops")
    migration("run")
    shops("expand")
    shops("rollback")
    assert "shops" in published(db)
    shops("run")
    migration("run", "--yes")
    migration("cleanup")
    assert published(db) == {"shops", "shop_ids", "settings", "names"}
    assert db.value("SELECT pg_typeof(id)::text FROM idmill_next.shop_ids") == "uuid"
    shops("run", "--yes")
    shops("cleanup")
    assert db.value("SELECT to_regnamespace('idmill_next')") is None


def test_only_cleanup_removes_the_views_and_it_names_what_the_new_build_left(migration, db):
    assert "between `contract` and `cleanup`" in migration("plan")
    for said in [migration("run", "--yes"), migration("run", "--yes"), migration("status")]:
        assert "deployed again with public in its place, before `cleanup`" in said
    db.execute(NEXT, 'CREATE TABLE stray (id serial, mood "Mood")', "RESET search_path")
    migration.refuses("dependent-objects", "cleanup", naming=["idmill_next.stray"])
    db.execute('ALTER TABLE idmill_next.stray ALTER mood TYPE "Mood"')
    said = migration("cleanup")
    assert "ALTER TABLE idmill_next.stray SET SCHEMA public" in said and said.count("ALTER") == 1
    assert published(db) == {"stray", "stray_id_seq"}


@pytest.mark.parametrize("table", ["settings", "items"])
def test_a_view_moves_to_the_table_that_took_the_name_of_its_own(migration, db, table):
    migration("run", "--yes")
    db.execute(f"ALTER TABLE {table} RENAME TO former",
               f"CREATE TABLE {table} (LIKE former INCLUDING DEFAULTS)")
    migration("verify")
    assert table in db.value(f"SELECT pg_get_viewdef('idmill_next.{table}')").split("FROM")[1]


def test_a_role_that_may_read_all_tables_does_not_get_past_row_security(migration, db, postgresql):
    db.execute("CREATE VIEW tally AS SELECT count(id) FROM orders")
    migration("run")
    analyst = postgresql.role()
    postgresql.execute(f"GRANT pg_read_all_data, pg_write_all_data TO {analyst.user}")
    assert analyst.value("TABLE idmill_next.tally") == 20
    db.execute("ALTER TABLE orders ENABLE ROW LEVEL SECURITY")
    assert analyst.rows("TABLE orders") == []
    for sql in ["TABLE idmill_owned.orders", "UPDATE idmill_owned.orders SET name = ''",
                "INSERT INTO idmill_owned.orders (name) VALUES ('')"]:
        with pytest.raises(psycopg.Error, match="permission denied"):
            analyst.execute(sql)
    assert db.value("TABLE idmill_next.tally") == 20
