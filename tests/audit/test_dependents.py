"""What depends on a PostgreSQL column is dropped and made again, and a dump shows no difference."""

import subprocess

SCHEMA = """
CREATE TABLE t (id int PRIMARY KEY, name text, n int);
INSERT INTO t VALUES (1, 'a', 1);
CREATE TABLE parted (t_id int, n int) PARTITION BY HASH (n);
CREATE TABLE part PARTITION OF parted FOR VALUES WITH (MODULUS 1, REMAINDER 0);
CREATE SCHEMA "o'dd";
CREATE VIEW a_last AS SELECT 1::int AS one;
CREATE VIEW z_first (key, "Na""me") WITH (security_barrier) AS SELECT id, name FROM t
  WITH CHECK OPTION;
CREATE MATERIALIZED VIEW "o'dd".kept WITH (fillfactor = 70, toast.autovacuum_enabled = off) AS
  SELECT * FROM z_first;
CREATE MATERIALIZED VIEW unfilled AS SELECT t_id FROM part WITH NO DATA;
CREATE MATERIALIZED VIEW whole AS SELECT t FROM t;
CREATE VIEW grouped AS SELECT name FROM t GROUP BY id;
CREATE OR REPLACE VIEW a_last AS SELECT count(*)::int AS one FROM "o'dd".kept, z_first;
CREATE VIEW untouched AS SELECT name FROM t;
CREATE UNIQUE INDEX by_key ON "o'dd".kept (key) WITH (fillfactor = 50);
ALTER MATERIALIZED VIEW "o'dd".kept CLUSTER ON by_key, ALTER key SET STATISTICS 5,
  ALTER key SET (n_distinct = 3), ALTER "Na""me" SET STORAGE MAIN;
CREATE STATISTICS pairs ON key, "Na""me" FROM "o'dd".kept;
ALTER STATISTICS pairs SET STATISTICS 7;
ALTER VIEW z_first ALTER "Na""me" SET DEFAULT 'none';
CREATE FUNCTION pass() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
CREATE TRIGGER instead INSTEAD OF INSERT ON z_first FOR EACH ROW EXECUTE FUNCTION pass();
CREATE TRIGGER watch BEFORE UPDATE OF t_id ON parted FOR EACH ROW EXECUTE FUNCTION pass();
ALTER TABLE part ENABLE ALWAYS TRIGGER watch;
CREATE RULE keep AS ON DELETE TO z_first DO INSTEAD NOTHING;
CREATE RULE copy AS ON INSERT TO t DO ALSO INSERT INTO part VALUES (new.id, 0);
ALTER TABLE t DISABLE RULE copy;
CREATE POLICY own ON t AS RESTRICTIVE FOR UPDATE TO {a}, {b} USING (id > 0) WITH CHECK (n > 0);
CREATE POLICY seen ON parted USING (n IN (SELECT one FROM a_last));
COMMENT ON VIEW z_first IS 'it''s \\ first'; COMMENT ON COLUMN z_first.key IS 'the key';
COMMENT ON MATERIALIZED VIEW "o'dd".kept IS 'kept'; COMMENT ON INDEX "o'dd".by_key IS 'index';
COMMENT ON POLICY own ON t IS 'policy'; COMMENT ON RULE keep ON z_first IS 'rule';
COMMENT ON TRIGGER watch ON parted IS 'trigger'; COMMENT ON STATISTICS pairs IS 'statistics';
GRANT SELECT ON t, z_first TO {a} WITH GRANT OPTION;
GRANT INSERT, UPDATE (key) ON z_first TO PUBLIC;
SET ROLE {a}; GRANT SELECT ON z_first TO {b}; RESET ROLE;
ALTER MATERIALIZED VIEW "o'dd".kept OWNER TO {a};
ALTER VIEW grouped OWNER TO {b}; REVOKE DELETE ON grouped FROM {b};
ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON TABLES TO {b};
"""


def dump(database):
    text = subprocess.run([database.bin / "pg_dump", database.url], check=True, text=True,
                          capture_output=True).stdout
    return [line for line in text.splitlines() if not line.startswith("\\")]


def test_all_is_given_back(read, postgresql):
    postgresql.execute(SCHEMA.format(a=postgresql.role().user, b=postgresql.role().user))
    before = dump(postgresql)
    found = read("dependents", postgresql, "public", "t", "id", "public", "parted", "t_id")
    assert found["obstacles"] == []
    assert sorted(found["names"]) == sorted(
        "z_first kept unfilled whole grouped a_last pairs instead watch keep copy own seen".split())
    for type in ("bigint", "int"):
        postgresql.execute("BEGIN", *found["drops"], f"ALTER TABLE t ALTER id TYPE {type}",
                           f"ALTER TABLE parted ALTER t_id TYPE {type}", *found["creations"],
                           *found["refreshes"], "COMMIT")
    assert dump(postgresql) == before
    assert postgresql.value("SELECT one FROM a_last") == 1


def test_what_cannot_be_rebuilt_is_named(read, postgresql):
    postgresql.execute(
        "CREATE TABLE t (id int PRIMARY KEY DEFAULT 1 CHECK (id > 0), "
        "twice int GENERATED ALWAYS AS (id * 2) STORED)", "CREATE VIEW v AS SELECT id FROM t",
        "CREATE FUNCTION listed() RETURNS SETOF v LANGUAGE sql AS 'SELECT * FROM v'",
        "CREATE FUNCTION top() RETURNS int RETURN (SELECT max(id) FROM t)",
        "CREATE TABLE archive (old v[])", "CREATE VIEW ring AS SELECT id FROM t",
        "CREATE VIEW round AS SELECT id FROM ring",
        "CREATE OR REPLACE VIEW ring AS SELECT id FROM t JOIN round USING (id)")
    obstacles = read("dependents", postgresql, "public", "t", "id")["obstacles"]
    assert len(obstacles) == 5
    for words in ("column twice", "listed() uses view public.v", "top() uses column id",
                  "column old of table public.archive", "each other"):
        assert words in "\n".join(obstacles)
