"""A fix that is SQL runs, ends its finding, and changes nothing else: over generated schemas."""

import os
import random
import re
import subprocess
import uuid

import pytest

from support.id_samples import (
    as_bytes, binary_type, child_table, dotnet, is_mysql, keyed_table, nanoids, public_id_table,
    swapped, text_type, uuid_text, v4s, v7s)
from support.program import BUILD

SEEDS = range(60 if os.environ.get("IDMILL_LONG_TESTS") else 3)
ENGINES = ["postgresql", "mysql", pytest.param("sqlite", id="sqlite_extension")]
ROWS = 40


def is_sql(fix):
    return any(not line.startswith("--") for line in fix.splitlines())


def faults(database):
    """Each rule's column type, stored ids, and the ids that they must be afterwards."""
    ids, binary, tokens = v7s(ROWS), binary_type(database), nanoids(ROWS)
    numbers = list(range(2_000_000_000, 2_000_000_000 + ROWS))
    all = {"id-as-text": (text_type(database), [*map(uuid_text, ids)], ids),
           "swapped-v7": (binary, [*map(swapped, ids)], ids),
           "dotnet-byte-order": (binary, [*map(dotnet, ids)], ids),
           "java-byte-order": (binary, [id[7::-1] + id[:7:-1] for id in ids], ids)}
    if database.engine != "sqlite":
        lax = "VARCHAR(21) COLLATE " + ("utf8mb4_general_ci" if is_mysql(database) else "lax")
        all |= {"key-near-limit": ("INT", numbers, numbers),
                "case-insensitive-nanoid": (lax, tokens, tokens)}
    if is_mysql(database):
        all["hex"] = (text_type(database), [id.hex() for id in ids], ids)
    return all


def table(database, rng, name, columns, column, tail=""):
    """A table with some of what real ones have, on and beside the column that will change."""
    def maybe(text):
        return text if rng.random() < 0.6 else ""

    extra = ", n INT NOT NULL DEFAULT 7, touched INT DEFAULT 0" + maybe(", twice INT " + (
        "GENERATED ALWAYS AS (n * 2) STORED"))
    own = ""
    if is_mysql(database):
        extra += maybe(", at TIMESTAMP NOT NULL DEFAULT '2020-01-02' ON UPDATE CURRENT_TIMESTAMP")
        own = maybe(" COMMENT 'it''s \\\\ ours'")
    if database.engine in ("mariadb", "postgresql"):
        own += maybe(f" CHECK ({column} IS NOT NULL OR n > 0)")
    checks = maybe(f", CONSTRAINT {name}_sane CHECK (n > 0)")
    database.execute(f"CREATE TABLE {name} ({columns}{own}{extra}{checks}{tail}")
    if maybe("index"):
        database.execute(f"CREATE INDEX {name}_both ON {name} (n, {column})")
    if database.engine == "sqlite" and maybe("trigger"):
        database.execute(f"CREATE TRIGGER {name}_touch AFTER UPDATE ON {name} "
                         f"BEGIN UPDATE {name} SET touched = 1; END")
    if database.engine == "postgresql":
        of = maybe(f" OF {column}")
        database.execute(*filter(None, [
            maybe(f"CREATE TRIGGER touch BEFORE UPDATE{of} ON {name} FOR EACH ROW "
                  "EXECUTE FUNCTION touch()"),
            maybe(f"COMMENT ON COLUMN {name}.{column} IS 'ours'"),
            maybe(f"CREATE INDEX ON {name} (n) WHERE {column} IS NOT NULL"),
            maybe(f"CREATE POLICY own ON {name} USING ({column} IS NOT NULL)"),
            maybe(f"GRANT SELECT ({column}) ON {name} TO PUBLIC")]))


def generate(database, rng, t, type, ids):
    """A parent with children and views. Returns each table's column that holds the ids."""
    table(database, rng, t, f"id {type} NOT NULL", "id", ", PRIMARY KEY (id))")
    database.insert(f"{t} (id)", [(id,) for id in ids])
    columns = {t: "id"}
    for child in (f"{t}_c{i}" for i in range(rng.randrange(3))):
        action = rng.choice(["", " ON DELETE CASCADE"])
        name = rng.choice(["", f"CONSTRAINT {child}_link "])
        key = f"{name}FOREIGN KEY (link) REFERENCES {t} (id){action}"
        start = f"k INT PRIMARY KEY, link {type}"
        if database.engine != "postgresql":
            table(database, rng, child, start, "link", f", {key})")
        else:
            parted = rng.random() < 0.5
            table(database, rng, child, start, "link", ") PARTITION BY HASH (k)" if parted else ")")
            for i in range(2 if parted else 0):
                database.execute(f"CREATE TABLE {child}_{i} PARTITION OF {child} "
                                 f"FOR VALUES WITH (MODULUS 2, REMAINDER {i})")
            holder = child + (rng.choice(["", "_1"]) if parted else "")
            timing = rng.choice(["", " DEFERRABLE"] + ([] if parted else [" NOT VALID"]))
            database.execute(f"ALTER TABLE {holder} ADD {key}{timing}")
            if name:
                database.execute(f"COMMENT ON {name} ON {holder} IS 'ours'")
        database.insert(f"{child} (k, link)", enumerate([*ids[:9], None]))
        columns[child] = "link"
    for name, column in columns.items():
        if rng.random() < 0.6:
            database.execute(f"CREATE VIEW {name}_v AS SELECT a.{column} AS x, b.n "
                             f"FROM {name} a JOIN {t} b ON b.id = a.{column}")
            if database.engine == "postgresql":
                database.execute(f"CREATE MATERIALIZED VIEW {name}_m AS SELECT * FROM {name}_v",
                                 f"GRANT SELECT ON {name}_v TO PUBLIC",
                                 f"COMMENT ON VIEW {name}_v IS 'ours'")
    return columns


def definitions(database):
    """All of the schema, but for the types of the columns called id and link."""
    if database.engine == "sqlite":
        return sorted(database.rows("SELECT type, name, sql FROM sqlite_schema"))
    if is_mysql(database):
        text = "\n".join(database.rows(f"SHOW CREATE TABLE {name}")[0][1]
                         for name in database.column("SHOW TABLES"))
        text = re.sub(r"(`id`|`link`) \w+(\(\d+\))?( (CHARACTER SET|COLLATE) \w+)*", r"\1", text)
        return sorted(line.rstrip(",") for line in text.splitlines())
    text = subprocess.run([database.bin / "pg_dump", "--schema-only", database.url], check=True,
                          text=True, capture_output=True).stdout
    text = re.sub(r"(?m)^(    (id|link)) (character varying\(\d+\)|\w+)", r"\1", text)
    return [re.sub(r" COLLATE [\w.\"]+", "", line) for line in text.splitlines()
            if not line.startswith("\\")]


def contents(database, name, column):
    """The rows, each as its id and its other values."""
    rows = database.rows(f"SELECT {column}, t.* FROM {name} t")
    place = 1 if column == "id" else 2
    return [(row[0], row[1:place] + row[place + 1:]) for row in rows]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("engine", ENGINES)
def test_a_fix_changes_nothing_else(audit, request, engine, seed):
    database, rng = request.getfixturevalue(engine), random.Random(seed)
    if engine == "postgresql":
        database.skip_without_icu()
        database.execute(
            "CREATE COLLATION lax (provider = icu, locale = 'und-u-ks-level2', "
            "deterministic = false)", "CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql "
            "AS 'BEGIN NEW.touched = 1; RETURN NEW; END'")
    if engine == "sqlite":
        audit.install_functions(database)
    expected, roots = {}, set()
    for i, (rule, (type, ids, mended)) in enumerate(faults(database).items()):
        roots.add(("id-as-text" if rule == "hex" else rule, f"t{i}", "id"))
        new = dict(zip(ids, mended)) | {None: None}
        for name, column in generate(database, rng, f"t{i}", type, ids).items():
            expected[name, column] = {
                (new[bytes(id) if isinstance(id, memoryview) else id], rest)
                for id, rest in contents(database, name, column)}
    before, found = definitions(database), audit(database)
    assert [found[key]["fix"] for key in roots if not is_sql(found[key]["fix"])] == []
    assert audit.mend(database, found) == {}
    assert definitions(database) == before
    for (name, column), rows in expected.items():
        is_uuid = any(isinstance(id, bytes) for id, _ in rows)
        assert rows == {(as_bytes(id) if id and is_uuid else id, rest)
                        for id, rest in contents(database, name, column)}


def test_values_in_the_way_are_reported(audit, database):
    ids, text = [*map(uuid_text, v4s(3000))], text_type(database)
    public_id_table(database, "strays", text, ids[:95] + [f"legacy-{n}" for n in range(5)])
    public_id_table(database, "twice", text, ids[:1500] + [ids[7].upper()] + ids[1500:])
    keyed_table(database, "parent", text, ids[:50])
    child_table(database, "child", "parent", text, ids[:5])
    found = audit(database)
    for name, value in {"strays": "'legacy-", "twice": ids[7]}.items():
        fix = found["id-as-text", name, "id"]["fix"]
        assert not is_sql(fix) and value in fix.lower()
    (query,) = re.findall(r"^--   (SELECT.*)", found["id-as-text", "strays", "id"]["fix"], re.M)
    assert sorted(database.column(query)) == [f"legacy-{n}" for n in range(5)]


@pytest.mark.parametrize("value", ["system", uuid_text(v4s(1)[0]).upper()])
@pytest.mark.parametrize("form", [uuid_text, bytes.hex])
@pytest.mark.parametrize("engine", ["postgresql", "mysql"])
def test_a_later_value_stops_the_fix_before_any_change(audit, request, engine, form, value):
    database = request.getfixturevalue(engine)
    values = [*map(form, v4s(50))]
    public_id_table(database, "t", text_type(database), values)
    fix = audit(database)["id-as-text", "t", "id"]["fix"]
    database.insert("t", [(99, value)])
    result = audit.run_sql(database, fix)
    assert result.returncode != 0 and value[:6].lower() in (result.stdout + result.stderr).lower()
    assert database.column("SELECT id FROM t ORDER BY n") == [*values, value]


OBSTACLES = {
    "postgresql": {
        "CREATE VIEW v AS SELECT lower(id) FROM t": "view public.v",
        "CREATE VIEW w AS SELECT id FROM t; CREATE VIEW v AS SELECT id ~ 'a' FROM w":
            "view public.v",
        "CREATE POLICY own ON t USING (id = current_setting('app.id'))": "policy own",
        "ALTER TABLE t ADD CONSTRAINT sized CHECK (length(id) = 32)": "sized",
        "CREATE INDEX folded ON t (lower(id))": "folded",
        "CREATE INDEX some_ids ON t (n) WHERE id <> ''": "some_ids",
        "ALTER TABLE t ADD head text GENERATED ALWAYS AS (left(id, 4)) STORED": "head",
        "ALTER TABLE t ALTER id SET DEFAULT 'none'": "default",
        "CREATE DOMAIN d AS text CHECK (VALUE > ''); ALTER TABLE t ALTER id TYPE d": "domain"},
    "mysql": {
        "ALTER TABLE t ADD CONSTRAINT sized CHECK (length(id) = 32)": "sized",
        "ALTER TABLE t ADD head CHAR(4) AS (left(id, 4))": "generated",
        "CREATE TRIGGER touch BEFORE UPDATE ON t FOR EACH ROW SET NEW.n = 0": "touch"},
    "sqlite": {
        "ALTER TABLE t ADD m INT CHECK(length(ID) = 32)": "CHECK",
        "ALTER TABLE t ADD head AS (substr(id, 1, 4))": "generated"}}


@pytest.mark.parametrize("engine, sql, name", [
    (engine, *case) for engine, cases in OBSTACLES.items() for case in cases.items()])
def test_what_would_break_is_named_and_no_sql_is_given(audit, request, engine, sql, name):
    database = request.getfixturevalue(engine)
    type = "text" if engine == "postgresql" else text_type(database)
    public_id_table(database, "t", type, [id.hex() for id in v4s(20)])
    database.execute(sql)
    fix = audit(database)["id-as-text", "t", "id"]["fix"]
    assert not is_sql(fix) and name in fix


@pytest.mark.parametrize("engine", ENGINES)
def test_no_fix_strands_a_link_without_a_foreign_key(audit, request, engine):
    database, ids = request.getfixturevalue(engine), [*map(swapped, v7s(20))]
    keyed_table(database, "orders", binary_type(database), ids)
    database.execute(f"CREATE TABLE notes (n INT PRIMARY KEY, order_id {binary_type(database)})")
    database.insert("notes", enumerate(ids, 1))
    fix = audit(database)["swapped-v7", "orders", "id"]["fix"]
    assert not is_sql(fix) and "notes.order_id" in fix


def test_a_trigger_that_a_reader_cannot_see_stops_the_fix(audit, mysql):
    public_id_table(mysql, "t", "BINARY(16)", map(swapped, v7s(20)))
    mysql.execute("CREATE TRIGGER touch BEFORE UPDATE ON t FOR EACH ROW SET NEW.n = -NEW.n")
    audit.run_sql(mysql, audit(mysql.role(*mysql.reading))["swapped-v7", "t", "id"]["fix"])
    assert mysql.value("SELECT min(n) FROM t") == 1


def test_djangos_index_for_like_makes_way(audit, postgresql):
    keyed_table(postgresql, "t", "varchar(36)", [str(uuid.uuid4()) for _ in range(9)])
    postgresql.execute("CREATE INDEX t_like ON t (id varchar_pattern_ops)")
    found = audit(postgresql)
    assert "drops index t_like" in found["id-as-text", "t", "id"]["fix"].replace("\n--", "")
    assert audit.mend(postgresql, found) == {}


def test_a_reordering_sets_off_no_rule_and_leaves_no_check_pending(audit, postgresql):
    ids = [swapped(id) for id in v7s(20)]
    postgresql.execute(
        "CREATE TABLE log (n int PRIMARY KEY)", "INSERT INTO log VALUES (1)",
        "CREATE TABLE t (id bytea PRIMARY KEY, up bytea REFERENCES t, "
        "n int REFERENCES log INITIALLY DEFERRED)",
        "CREATE RULE noted AS ON UPDATE TO t DO ALSO INSERT INTO log VALUES (2)")
    postgresql.insert("t", [(id, id, 1) for id in ids])
    before = definitions(postgresql)
    assert audit.mend(postgresql, audit(postgresql)) == {}
    assert (postgresql.column("TABLE log"), definitions(postgresql)) == ([1], before)


def test_the_command_of_a_finding_ends_it(audit, postgresql):
    name = postgresql.quote("It's $mine")
    postgresql.execute(f"CREATE TABLE {name} (id serial PRIMARY KEY)",
                       f"ALTER SEQUENCE {name[:-1]}_id_seq\" RESTART 2000000000",
                       f"INSERT INTO {name} DEFAULT VALUES",
                       "CREATE SEQUENCE s AS int START 2000000000")
    child_table(postgresql, "line", name, "int", [2_000_000_000])
    keyed_table(postgresql, "t", "text", map(uuid_text, v7s(9)))
    child_table(postgresql, "child", "t", "text", map(uuid_text, v7s(9)))
    commands = {key[1]: finding["command"] for key, finding in audit(postgresql).items()}
    assert commands["t"] == 'idmill db migrate run "$URL" --table public.t --kind uuid'
    assert (commands["child"], commands["s"]) == (commands["t"], None)
    env = {**os.environ, "URL": postgresql.url, "PATH": f"{BUILD}/bin:{os.environ['PATH']}"}
    for table in ("t", "It's $mine"):
        subprocess.run(commands[table] + " --yes --reorder-columns", shell=True, env=env,
                       check=True)
    assert set(audit(postgresql)) == {("sequence-exhaustion", "s", None)}


@pytest.mark.parametrize("engine", ["postgresql", "mysql"])
def test_the_command_of_a_narrow_link_ends_it(audit, request, engine):
    server = request.getfixturevalue(engine)
    keyed_table(server, "orders", "bigint", [1, 2])
    order = server.quote("Order_id")
    # MySQL allows no foreign key that is narrower than its parent.
    key = "REFERENCES orders" if server.engine == "postgresql" else ""
    server.execute(
        f"CREATE TABLE parts ({order} int {key}, n int, PRIMARY KEY ({order}, n))",
        "CREATE TABLE notes (id int PRIMARY KEY, order_id int, item_type text, item_id int)",
        "INSERT INTO parts VALUES (1, 1)", "INSERT INTO notes VALUES (1, 2, 'Order', 1)")

    def commands():
        return {key[1:]: finding["command"] for key, finding in
                audit(server, notes=True).items() if key[0] == "narrow-link"}

    found = commands()
    assert set(found) == {("parts", "Order_id"), ("notes", "order_id"), ("notes", "item_id")}
    assert found["notes", "order_id"].endswith(".notes --column order_id --kind bigint")
    env = {**os.environ, "URL": server.url, "PATH": f"{BUILD}/bin:{os.environ['PATH']}"}
    for command in found.values():
        subprocess.run(command + " --yes --reorder-columns", shell=True, env=env, check=True)
    assert commands() == {}
