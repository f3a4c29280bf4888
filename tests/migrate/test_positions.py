"""In a table with twins, SQL that goes by position is right, or fails, or stops `contract`."""

import re

import psycopg
import pytest

from support.migration import SMALL_SCHEMA, Migration, dump

SHOP = """
    CREATE TABLE orders (id serial PRIMARY KEY, name text);
    CREATE TABLE items (order_id int REFERENCES orders, n int);
    CREATE TABLE archive (a int, b int);
    INSERT INTO orders (name) VALUES ('a'), ('b')"""
VARIABLES = "a int; b int; r record; item items; other archive%ROWTYPE"
# Each is a result type and a body. One that begins with SELECT is in SQL, and others in PL/pgSQL.
BY_POSITION = [
    ("void", "INSERT INTO items VALUES (1, 2)"),
    ("void", 'insert into public."items" as i select 1, 2'),
    ("void", "INSERT INTO items (SELECT 1, 2)"),
    ("void", "COPY items FROM '/x'"),
    ("void", "COPY (SELECT * FROM items) TO '/x'"),
    ("void", "INSERT INTO archive SELECT * FROM items"),
    ("void", "INSERT INTO archive (a, b) SELECT i.* FROM archive, items i"),
    ("void", "INSERT INTO archive TABLE items"),
    ("void", "WITH gone AS (DELETE FROM items RETURNING *) INSERT INTO archive SELECT * FROM gone"),
    ("void", "INSERT INTO archive VALUES (item.*)"),
    ("void", "MERGE INTO items USING archive ON false WHEN NOT MATCHED THEN INSERT VALUES (1, 2)"),
    ("void", "EXECUTE 'INSERT INTO items VALUES ($1, $2)' USING 1, 2"),
    ("void", "PERFORM 1; SELECT * INTO a, b FROM items"),
    ("void", "PERFORM 1; SELECT * INTO STRICT other FROM items"),
    ("void", "PERFORM 1; SELECT 1, 2 INTO item"),
    ("void", "DELETE FROM items RETURNING * INTO a, b"),
    ("void", "FOR a, b IN SELECT * FROM items LOOP END LOOP"),
    ("void", "PERFORM ROW(1, 2)::items"),
    ("void", "item := (1, 2)"),
    ("void", "PERFORM 1, 2 UNION SELECT * FROM items"),
    ("void", "PERFORM x FROM items AS i (x, y)"),
    ("SETOF items", "SELECT 1, 2"),
    ("SETOF items", "SELECT * FROM archive"),
    ("SETOF items", "RETURN QUERY SELECT 1, 2"),
    ("items", "RETURN ROW(1, 2)"),
    ("SETOF archive", "SELECT * FROM items"),
    ("TABLE (x int, y int)", "RETURN QUERY EXECUTE 'SELECT * FROM items'"),
    ("trigger", "INSERT INTO archive VALUES (NEW.*); RETURN NEW"),
    ("trigger", "INSERT INTO archive SELECT (OLD).*; RETURN NEW"),
    ("trigger", "EXECUTE format('INSERT INTO %I SELECT $1.*', 'archive') USING NEW; RETURN NEW")]
BY_NAME = [
    ("void", "INSERT INTO items (n) VALUES (2 * 3)"),
    ("void", "INSERT INTO items DEFAULT VALUES"),
    ("void", "INSERT INTO archive VALUES (1, 2)"),
    ("void", "INSERT INTO elsewhere.items VALUES (1, 2)"),
    ("void", "INSERT INTO archive SELECT count(*), 1 FROM items"),
    ("void", "INSERT INTO archive SELECT x.* FROM archive x, items"),
    ("void", "INSERT INTO archive SELECT * FROM archive WHERE EXISTS (SELECT * FROM items)"),
    ("void", "INSERT INTO archive SELECT n, n FROM (SELECT * FROM items) i"),
    ("void", "INSERT INTO items (n) SELECT 1 RETURNING * INTO item"),
    ("void", "COPY items (n) FROM '/x'"),
    ("void", "PERFORM 1; SELECT * INTO r FROM items; SELECT * INTO item FROM items"),
    ("void", "FOR item IN SELECT * FROM items LOOP SELECT 1, 2 INTO a, item.n; END LOOP"),
    ("void", "RAISE 'cannot insert into items'; -- INSERT INTO items VALUES (1)\n"
             "PERFORM FROM items WHERE (n > 1)"),
    ("SETOF items", "SELECT * FROM items ORDER BY n, 1"),
    ("SETOF items", "RETURN QUERY SELECT i.* FROM archive JOIN items i ON true"),
    ("bigint", "SELECT count(*) FROM items"),
    ("trigger", "INSERT INTO archive VALUES (length(row_to_json(NEW.*)::text)); RETURN NEW")]


def define(db, name, result, body):
    if body.startswith("SELECT"):
        language, text = "sql", body
    else:
        language, text = "plpgsql", f"DECLARE {VARIABLES}; BEGIN {body}; END"
    db.execute(f"CREATE FUNCTION {name}() RETURNS {result} LANGUAGE {language} AS $f${text}$f$")
    if result == "trigger":
        db.execute(f"CREATE TRIGGER {name} AFTER DELETE ON items FOR EACH ROW "
                   f"EXECUTE FUNCTION {name}()")


def columns_of(db, table):
    return db.column("SELECT attname FROM pg_attribute WHERE attrelid = %s::regclass "
                     "AND attnum > 0 AND NOT attisdropped ORDER BY attnum", (table,))


@pytest.fixture
def widening(idmill, db):
    db.execute(SHOP)
    return Migration(idmill, db, "--kind", "bigint", twins=True)


def test_plan_names_each_function_that_goes_by_position(widening, db):
    widening("expand")
    db.execute("SET check_function_bodies = off")
    for n, case in enumerate(BY_POSITION + BY_NAME):
        define(db, f"f{n}", *case)
    found = re.findall(r"--reorder-columns, while function public\.f(\d+)",
                       "\n".join(widening.json("plan")["obstacles"]))
    assert [(BY_POSITION + BY_NAME)[n] for n in sorted(map(int, found))] == BY_POSITION
    widening("rollback")
    widening.twins = False
    assert widening.json("plan")["obstacles"] == []


def test_contract_refuses_such_sql_even_with_consent(widening, db):
    db.execute("CREATE PROCEDURE add() LANGUAGE sql AS 'INSERT INTO items VALUES (1, 2)'",
               "CREATE RULE built AS ON INSERT TO archive DO ALSO SELECT ROW(NEW.a, NEW.b)::items")
    for stage, steps in [("not started", ["run"]), ("verified", ["switch"])]:
        widening.refuses("dependent-objects", "run", "--yes", naming=["add()", "rule built"])
        assert widening.stage() == stage
        widening(*steps)
    db.execute("DROP RULE built ON archive")
    widening.refuses("dependent-objects", "contract", "--yes", naming=["INSERT INTO items VALUES"])
    done = widening.idmill.run(*widening.arguments("contract", "--yes", "--checked=add"))
    assert done.returncode == 0 and "pg_stat_statements is not installed" in done.stderr


@pytest.mark.parametrize("options", [["--kind=bigint"], []])
def test_expand_refuses_a_function_that_would_copy_a_twin_elsewhere(idmill, db, options):
    db.execute(SHOP, "ALTER TABLE archive ADD who text DEFAULT current_user")
    define(db, "keep", "trigger", "INSERT INTO archive SELECT OLD.*; RETURN NULL")
    define(db, "repeat", "void", "INSERT INTO items SELECT * FROM items")
    migration = Migration(idmill, db, *options, twins=True)
    original = dump(db)
    assert "expand will refuse while function public.keep()" in migration("plan")
    (reason,) = migration.refuses("dependent-objects", "expand")
    assert "keep()" in reason and dump(db) == original
    migration("expand", "--checked=keep")


def test_switch_refuses_a_function_that_would_fill_a_twin_and_not_its_column(widening, db):
    widening("run")
    define(db, "listed", "SETOF items",
           "FOR item IN SELECT order_id, n FROM items LOOP RETURN NEXT item; END LOOP")
    define(db, "starred", "SETOF items",
           "FOR item IN SELECT * FROM items LOOP RETURN NEXT item; END LOOP")
    (reason,) = widening.refuses("dependent-objects", "switch")
    assert "listed()" in reason
    widening("switch", "--checked=listed")
    db.execute("INSERT INTO items (order_id, n) VALUES (1, 2)")
    assert [db.value(f"SELECT order_id FROM {name}()") for name in ["listed", "starred"]] == [
        None, 1]


def test_a_rule_that_names_no_columns_stays_right(widening, db):
    db.execute("CREATE RULE pass AS ON INSERT TO archive DO ALSO INSERT INTO items VALUES (NEW.*)")
    widening("run", "--yes")
    db.execute("INSERT INTO archive VALUES (2, 1)")
    assert db.rows("SELECT order_id, n FROM items") == [(2, 1)]


@pytest.mark.slow
def test_contract_refuses_while_such_a_statement_is_on_record(idmill, private_server):
    admin = private_server("postgresql", shared_preload_libraries="pg_stat_statements")
    db = admin.owner()
    admin.execute("CREATE EXTENSION pg_stat_statements")
    db.execute(SHOP, "INSERT INTO items VALUES (1, 2)")
    migration = Migration(idmill, db, "--keep-names")
    assert "pg_read_all_stats" in "".join(migration.json("plan")["warnings"])
    admin.execute(f"GRANT pg_read_all_stats TO {db.user}")
    assert "pg_stat_statements" not in "".join(migration.json("plan")["warnings"])
    migration.through("switch")
    (reason,) = migration.refuses("dependent-objects", "contract", "--yes",
                                  naming=["INSERT INTO items VALUES ($1, $2)"])
    admin.execute(reason.partition(" run ")[2])
    migration("contract", "--yes")


@pytest.mark.parametrize("options", [["--kind=bigint"], ["--keep-names"], []])
def test_changed_columns_keep_their_order_among_themselves(idmill, db, options):
    db.execute("""
        CREATE TABLE vets (z_id int, id serial PRIMARY KEY, a_id int REFERENCES vets);
        CREATE TABLE skills (vet_id int REFERENCES vets, id serial PRIMARY KEY, n int);
        ALTER TABLE vets ADD FOREIGN KEY (z_id) REFERENCES skills;
        CREATE TABLE vet_skills (vet_id int REFERENCES vets, skill_id int REFERENCES skills)""")
    expected = {"vets": ["z_id", "id", "a_id"], "skills": ["n", "vet_id", "id"],
                "vet_skills": ["vet_id", "skill_id"]}
    migration = Migration(idmill, db, "--all", *options, table=None, twins=True)
    assert migration.json("plan")["involved"]["Columns that move at contract"] == [
        "public.skills." + ("vet_id moves: the columns will be n, vet_id, id" if options else
                            "n moves: the columns will be n, vet_uid, uid")]
    migration("run")
    if "--keep-names" in options:
        assert {table: columns_of(db, f"idmill_next.{table}") for table in expected} == expected
    migration("run", "--yes")
    assert {table: [name.replace("uid", "id") for name in columns_of(db, table)]
            for table in expected} == expected


def test_a_column_that_moves_only_in_an_heir_needs_consent(widening, db):
    db.execute("DROP TABLE items; ALTER TABLE orders DROP name",
               "CREATE TABLE notes (order_id int REFERENCES orders)",
               "CREATE TABLE long_notes (pages int) INHERITS (notes)")
    widening.consents = []
    widening.refuses("not-confirmed", "run", "--yes", naming=["long_notes"])


@pytest.mark.parametrize("default", ["1", "abs(1)"])
def test_a_null_by_position_does_not_take_the_default(widening, db, default):
    db.execute(f"ALTER TABLE items ALTER order_id SET DEFAULT {default}")
    original = dump(db)
    widening.through("switch")
    for sql in ["INSERT INTO items VALUES (NULL, 0)", "INSERT INTO items VALUES (2, 0)"]:
        with pytest.raises(psycopg.errors.FeatureNotSupported):
            db.execute(sql)
    db.execute("INSERT INTO items VALUES (DEFAULT, 1)", "INSERT INTO items (n) VALUES (2)",
               "INSERT INTO items (order_id, n) VALUES (NULL, 3), (2, 4)")
    widening("rollback")
    assert dump(db) == original
    assert db.rows("TABLE items") == [(1, 1), (1, 2), (None, 3), (2, 4)]


def test_a_null_by_position_does_not_take_a_default_that_came_after_switch(widening, db):
    widening.through("switch")
    twin = columns_of(db, "items")[0]
    for default in [1, 2]:
        db.execute(f"ALTER TABLE items ALTER order_id SET DEFAULT {default}")
        with pytest.raises(psycopg.errors.FeatureNotSupported):
            db.execute("INSERT INTO items VALUES (NULL, 0)")
    db.execute(f"INSERT INTO items ({twin}, order_id) VALUES (NULL, 1)",
               "INSERT INTO items DEFAULT VALUES")
    assert db.rows(f"SELECT {twin}, order_id FROM items") == [(1, 1), (2, 2)]


def test_a_value_for_a_column_added_after_the_twin_is_not_lost(widening, db):
    widening("expand")
    db.execute("ALTER TABLE items ADD price int", "INSERT INTO items VALUES (1, 2)")
    with pytest.raises(psycopg.errors.FeatureNotSupported):
        db.execute("INSERT INTO items VALUES (1, 2, 30)")


MISSES = ["INSERT INTO orders VALUES (101, 'a', now(), NULL, NULL)",
          'insert into public."orders" AS o values(101, lower(\'A\'), now(), NULL) RETURNING id',
          "INSERT INTO orders SELECT 101, 'a', now(), NULL",
          "INSERT INTO orders (SELECT o.* FROM orders o LIMIT 0)",
          "MERGE INTO orders USING (SELECT) s ON false "
          "WHEN NOT MATCHED THEN INSERT VALUES (101, 'a', now(), NULL)",
          "SELECT add_order()"]
HITS = ["INSERT INTO orders VALUES (DEFAULT, concat('a,', ARRAY[1, 2], E'\\',') /* , */, now()), "
        "(DEFAULT, $$,)$$, now()) RETURNING id, name",
        "INSERT INTO orders SELECT 50 * 2, 'a', now() FROM items, orders LIMIT 1",
        "INSERT INTO orders (name, token) VALUES ('INSERT INTO orders VALUES (1,2,3,4)', NULL)"]


@pytest.mark.parametrize("options, last", [([], "rollback"), (["--keep-names"], "contract"),
                                           (["--kind=bigint"], "contract")])
def test_a_write_by_position_never_misses_a_column_that_came_later(idmill, db, options, last):
    db.execute(SMALL_SCHEMA, "ALTER TABLE orders ALTER id TYPE int")
    migration = Migration(idmill, db, *options, twins=True)
    migration("run")
    migration("alter", input="""ALTER TABLE orders ADD token uuid DEFAULT gen_random_uuid();
        CREATE FUNCTION add_order() RETURNS void LANGUAGE plpgsql AS
        $$BEGIN INSERT INTO orders VALUES (101, 'a', now(), NULL); END$$""")
    for sql in MISSES:
        with pytest.raises(psycopg.errors.FeatureNotSupported):
            db.execute(sql)
    db.execute(*HITS, "DROP FUNCTION add_order")
    if "--keep-names" in options:
        db.execute("SET search_path = idmill_next, public",
                   "INSERT INTO orders VALUES ('a', now(), DEFAULT, NULL)", "RESET search_path")
    db.execute("ALTER TABLE items ADD price int")
    assert [line for line in migration.json("status")["drift"] if "behind its twins" in line] == [
        "public.items has a column behind its twins, which an INSERT without a column list would "
        "miss: run `verify`"] * ("--kind=bigint" not in options)
    migration("switch")
    with pytest.raises(psycopg.errors.FeatureNotSupported):
        db.execute(MISSES[0])
    migration(last, "--yes")
    assert "_places" not in dump(db)
