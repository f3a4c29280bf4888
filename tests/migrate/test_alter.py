"""`alter` runs the user's DDL in one transaction with the published views, or changes nothing."""

import os

import psycopg
import pytest

from support.migration import SMALL_SCHEMA, Migration, dump, finish
from support.tripwire import Tripwire

ADD = "ALTER TABLE orders ADD rank int DEFAULT 9;\n"

DJANGO = """BEGIN;
--
-- Remove field n from item
--
ALTER TABLE "items" DROP COLUMN "n" CASCADE;
ALTER TABLE "orders" ADD COLUMN "rank" integer DEFAULT 9 NOT NULL;
COMMIT;
"""

PRISMA = """/*
  Warnings:

  - The values [cross] on the enum `Mood` will be removed. If they're still used, this will fail.

*/
-- AlterEnum
BEGIN;
CREATE TYPE "Mood_new" AS ENUM ('calm', 'glad');
ALTER TABLE "settings" ALTER COLUMN "mood" TYPE "Mood_new" USING ("mood"::text::"Mood_new");
ALTER TYPE "Mood" RENAME TO "Mood_old";
ALTER TYPE "Mood_new" RENAME TO "Mood";
DROP TYPE "public"."Mood_old";
COMMIT;

-- CreateTable
CREATE TABLE "Tag" ("name" TEXT NOT NULL, CONSTRAINT "Tag_pkey" PRIMARY KEY ("name"));
"""


@pytest.fixture
def published(idmill, db):
    db.execute(SMALL_SCHEMA, """
        CREATE TYPE "Mood" AS ENUM ('calm', 'cross');
        CREATE TABLE settings (name varchar(5) PRIMARY KEY, mood "Mood");
        CREATE VIEW paid AS SELECT id, created_at FROM orders;
        -- The server refuses its trial on the new types, which must not end the transaction.
        CREATE VIEW grouped AS SELECT id, created_at FROM orders GROUP BY id""")
    migration = Migration(idmill, db, "--keep-names", "--created-at", "created_at")
    migration("run")
    return migration


def start(migration, script, *more):
    reading, writing = os.pipe()
    os.write(writing, script.encode())
    os.close(writing)
    process = migration.start("alter", *more, stdin=reading)
    os.close(reading)
    return process


class CutsOnce:
    """Makes a Tripwire cut the connection at the last of these texts, once the others have come."""

    def __init__(self, texts):
        self.awaited = list(texts)

    def search(self, data):
        return self.awaited and self.awaited[0] in data and self.awaited.pop(0) and not self.awaited


def columns(db, relation):
    return db.column("SELECT attname FROM pg_attribute WHERE attrelid = %s::regclass "
                     "AND attnum > 0 AND NOT attisdropped", (relation,))


def test_the_views_follow_a_deploy_at_every_stage(published, db):
    for stage, steps in enumerate([["switch"], ["contract", "--yes"], ["status"]]):
        published("alter", input=f"""
            ALTER TABLE orders ALTER name TYPE varchar({20 + stage}), ADD c{stage} int DEFAULT 9;
            ALTER TABLE settings ALTER name TYPE varchar({20 + stage})""")
        assert db.rows(f"INSERT INTO idmill_next.orders (name) VALUES ('x') "
                       f"RETURNING c{stage}, pg_typeof(id)::text") == [(9, "uuid")]
        assert db.value("SELECT pg_typeof(id)::text FROM idmill_next.paid") == "uuid"
        assert published.json("status")["drift"] == []
        published(*steps)
    published("cleanup")
    assert db.column("SELECT nspname FROM pg_namespace WHERE nspname ~ 'idmill'") == []
    published.refuses("wrong-stage", "alter", input=ADD)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_script_of_django_as_windows_saves_it_with_the_new_builds_url(published, db, encoding):
    published.url += "&options=-c%20search_path%3Didmill_next,public"
    published("alter", input=DJANGO.replace("\n", "\r\n").encode(encoding))
    assert "rank" in columns(db, "public.orders") and "rank" in columns(db, "idmill_next.orders")
    assert "n" not in columns(db, "idmill_next.items")


def test_a_script_of_prisma_that_replaces_an_enum(published, db):
    assert "Ran 6 statements" in published("alter", input=PRISMA)
    db.execute("""INSERT INTO idmill_next.settings VALUES ('a', 'glad'::idmill_next."Mood")""")
    assert db.rows('TABLE public."Tag"') == db.rows('TABLE idmill_next."Tag"') == []


def test_semicolons_and_keywords_within_a_statement_and_settings_of_its_own(published, db):
    published("alter", input=r"""
        /* one /* two */ DROP TABLE items; */ SET search_path = ''; SET DateStyle = German;
        CREATE FUNCTION public.f() RETURNS text LANGUAGE sql BEGIN ATOMIC
          SELECT 1; SELECT CASE WHEN true THEN '; COMMIT; \x $body$' END;
        END;
        DO $$ BEGIN ALTER TABLE public.orders DROP name; END $$;
        ALTER TABLE public.items ADD day date DEFAULT '2020-01-31' CHECK (n >=-- ; COMMIT
          0) -- the end""")
    assert db.value("SELECT f()") == r"; COMMIT; \x $body$"
    assert "name" not in columns(db, "idmill_next.orders")
    assert published.json("status")["drift"] == []


@pytest.mark.slow
def test_a_script_that_is_refused_changes_nothing(published, db):
    before = dump(db)
    for script, reason in [
            (" \r\n", "empty"), (ADD + "\0", "null character"),
            (ADD + "\nALTER TABLE orders DROP missing", "line 3"),
            (ADD + "ALTER TABLE orders DROP created_at", "view paid"),
            (ADD + "COMMIT; SELECT 1 / 0", "line 2: `alter` runs all in one transaction"),
            ("BEGIN;" + ADD + "ROLLBACK", "one transaction"), ("BEGIN;" + ADD, "no COMMIT"),
            (ADD + "DO $$ BEGIN COMMIT; END $$", "invalid transaction termination"),
            (ADD + "\\i more.sql", "psql"), (ADD + "/* DROP TABLE items;", "unterminated"),
            (ADD + "CREATE INDEX CONCURRENTLY ON orders (name)", "by itself"),
            ("CREATE TABLE notes (order_id uuid REFERENCES orders)", "must refer to uid"),
            (ADD + "COPY settings FROM STDIN", "COPY"),
            ("SET statement_timeout = 50; SELECT pg_sleep(60)", "timeout")]:
        published.refuses("bad-script", "alter", input=script, naming=[reason])
    for script, reason in [
            ("ALTER TABLE orders RENAME TO sales", "renamed"),
            ("ALTER TABLE items RENAME order_id TO sale_id", "renamed"),
            ("ALTER TABLE orders RENAME created_at TO made_at", "orders.created_at"),
            ("ALTER TABLE items DROP order_uid CASCADE", "order_uid"),
            ("ALTER TABLE items DISABLE TRIGGER USER", "trigger"),
            ("ALTER TABLE orders DROP CONSTRAINT orders_pkey CASCADE", "primary key"),
            ("DROP TABLE idmill_migrate_orders", "idmill_migrate_orders")]:
        published.refuses("schema-changed", "alter", input=ADD + script, naming=[reason])
    assert dump(db) == before


def test_a_revoke_on_a_view_reaches_its_copy_at_once(published, db, postgresql):
    guest = postgresql.role()
    published("alter", input=f"GRANT SELECT ON paid TO {guest.user}")
    assert len(guest.rows("TABLE idmill_next.paid")) == 20
    published("alter", input=f"REVOKE SELECT ON paid FROM {guest.user}")
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        guest.rows("TABLE idmill_next.paid")


def test_a_direct_revoke_on_a_view_stops_the_use_of_its_copy(small, db, postgresql):
    db.execute("CREATE VIEW named AS SELECT id, name FROM orders",
               "CREATE VIEW tally AS SELECT count(id) FROM named")
    writer = postgresql.role("SELECT, INSERT, DELETE ON named", "USAGE ON SEQUENCE orders_id_seq",
                             "SELECT ON tally")
    reader = postgresql.role("SELECT (id, name) ON named")
    small("run", "--keep-names")
    writes = ["INSERT INTO idmill_next.named (name) VALUES ('new')",
              "DELETE FROM idmill_next.named WHERE name = 'new'"]
    read = "SELECT name FROM idmill_next.named"
    writer.execute(*writes)
    assert len(reader.rows(read)) == 20

    db.execute(f"REVOKE INSERT, DELETE ON named FROM {writer.user}",
               f"REVOKE SELECT (name) ON named FROM {reader.user}")
    assert len(writer.rows(read)) == 20
    db.execute(f"REVOKE SELECT ON named FROM {reader.user}")
    for role, sql in [(writer, writes[0]), (writer, writes[1]), (reader, read)]:
        with pytest.raises(psycopg.Error, match="permission denied"):
            role.execute(sql)
    db.execute(f"REVOKE SELECT ON named FROM {writer.user}")
    assert writer.value("TABLE idmill_next.tally") == 20
    small("run", "--yes")
    db.execute(f"REVOKE SELECT ON tally FROM {writer.user}")
    with pytest.raises(psycopg.Error, match="permission denied"):
        writer.rows("TABLE idmill_next.tally")
    small("cleanup")
    assert "idmill_owned" not in dump(db)


def test_a_terminal_is_not_waited_for(small):
    ours, theirs = os.openpty()
    process = small.start("alter", stdin=theirs)
    assert "< change.sql" in process.communicate(timeout=120)[1] and process.returncode == 2
    os.close(ours)
    os.close(theirs)


def test_it_gives_way_to_the_application_and_locks_no_other_view(published, db):
    holder = db.connect()
    holder.execute("BEGIN; TABLE idmill_next.settings; TABLE public.orders")
    published.refuses("gave-up", "alter", "--give-up-after", "300ms", input=ADD,
                      naming=["public.orders"])
    process = start(published, ADD)
    assert "waiting for a lock" in process.stderr.readline()
    assert len(db.rows("TABLE idmill_next.orders")) == 20
    holder.execute("COMMIT; BEGIN; TABLE idmill_next.settings")
    finish(process)
    assert "rank" in columns(db, "idmill_next.orders")


def test_without_views_it_still_guards_the_migration(idmill, db):
    db.execute(SMALL_SCHEMA)
    for migration in [Migration(idmill, db),
                      Migration(idmill, db, "--kind", "bigint", table="items")]:
        migration("expand")
        table = migration.table
        assert "no published views" in migration("alter", input=f"ALTER TABLE {table} ADD x int")
        migration.refuses("schema-changed", "alter", input=f"ALTER TABLE {table} RENAME id TO key")
        migration("rollback")
        assert "x" in columns(db, table)


def test_it_never_runs_a_script_again_that_may_have_been_committed(published, db):
    tripwire = Tripwire(db, lambda: False)
    published.url = tripwire.url
    script = "INSERT INTO orders (name) VALUES ('once')"

    for cut, rows in [([b"pg_current_xact_id"], 1), ([b"pg_current_xact_id", b"COMMIT"], 1),
                      ([b"pg_current_xact_id", b"COMMIT", b"SELECT"], 2)]:
        tripwire.cuts = CutsOnce(cut)
        if cut[-1] == b"COMMIT":
            published.refuses("unknown-outcome", "alter", input=script, naming=["pg_xact_status"])
        else:
            published("alter", input=script)
        assert tripwire.cuts.awaited == []
        assert db.value("SELECT count(*) FROM orders WHERE name = 'once'") == rows
