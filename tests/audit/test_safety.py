"""What the audit reads, what it says of the rest, and how it ends."""

import re
import subprocess

from support.id_samples import (
    binary_type, child_table, dotnet, keyed_table, public_id_table, swapped, text_type, uuid_text,
    v7s)
from support.waiting import wait_until


def places(report):
    return {(unread["table"], unread["column"]) for unread in report["unread"]}


def test_fail_on_sets_the_exit_status(idmill, sqlite):
    def statuses():
        return [idmill.run("db", "audit", sqlite.url, *options).returncode for options in
                (["--fail-on", "warning"], [], ["--fail-on", "error"], ["--fail-on", "never"])]

    ids = v7s(100)
    assert statuses() == [0, 0, 0, 0]
    keyed_table(sqlite, "t", "BLOB", map(swapped, ids))
    assert statuses() == [1, 0, 0, 0]
    sqlite.insert("t", [(id,) for id in ids])
    assert statuses() == [1, 1, 1, 0]
    for options in (["--fail-on", "note"], ["--timeout", "0s"], ["--timeout", "2d"]):
        idmill.fails(2, "db", "audit", sqlite.url, *options)


def test_odd_names_stay_text(audit, idmill, database):
    table, column = "é \"o'r`d\"; --\n\x1b[2J<b>%s?", "clé '\"`\\ ;\nDROP TABLE t"
    parent, key, binary = database.quote(table), database.quote(column), binary_type(database)
    database.execute(
        f"CREATE TABLE {parent} (n INT, {key} {binary}, PRIMARY KEY ({key}, n))",
        f"CREATE TABLE t (n INT, {database.quote('left')} {binary}, CONSTRAINT {key} FOREIGN KEY "
        f"({database.quote('left')}, n) REFERENCES {parent} ({key}, n))")
    rows = [(1, swapped(id)) for id in v7s(1100)]
    database.execute(f"CREATE TABLE staging (n INT, id {binary})")
    database.insert("staging", rows)
    database.execute(f"INSERT INTO {parent} SELECT * FROM staging",
                     "INSERT INTO t SELECT * FROM staging")
    assert "\x1b" not in idmill("db", "audit", database.url)
    found = audit(database)
    assert set(found) == {("swapped-v7", table, column), ("swapped-v7", "t", "left")}
    # MariaDB 10.11.18 misquotes such a foreign key, so no fix may repeat its definition.
    misquoted = database.engine == "mariadb" and (
        f"CONSTRAINT {key}" not in database.rows("SHOW CREATE TABLE t")[0][1])
    assert set(audit.mend(database, found)) == (set(found) if misquoted else set())
    assert database.value("SELECT count(*) FROM t") == len(rows)


def test_a_fix_never_repeats_a_misquoted_column(audit, mysql):
    mysql.execute("CREATE TABLE parent (`a``b` BINARY(16) PRIMARY KEY)",
                  "CREATE TABLE child (id BINARY(16), FOREIGN KEY (id) REFERENCES parent (`a``b`))")
    mysql.insert("parent", [(swapped(id),) for id in v7s(1100)])
    assert "`a`b`" not in audit(mysql)["swapped-v7", "parent", "a`b"]["fix"]


def test_a_partitioned_table_is_judged_once(audit, postgresql, mysql):
    ids = v7s(3000)
    rows = [(n, dotnet(id) if 1000 <= n < 1200 else id) for n, id in enumerate(ids)]
    postgresql.execute(
        "CREATE TABLE t (n int, id bytea, PRIMARY KEY (n, id)) PARTITION BY RANGE (n)",
        "CREATE TABLE empty (id uuid PRIMARY KEY) PARTITION BY HASH (id)",
        *(f"CREATE TABLE t{i} PARTITION OF t FOR VALUES FROM ({i}000) TO ({i + 1}000)"
          for i in range(4)))
    mysql.execute("CREATE TABLE t (n INT, id BINARY(16), PRIMARY KEY (n, id)) "
                  "PARTITION BY HASH (n) PARTITIONS 4")
    for database in (postgresql, mysql):
        database.insert("t", rows)
        found = audit(database)
        assert set(found) == {("mixed-layouts", "t", "id"), ("dotnet-byte-order", "t", "id")}
        assert audit.mend(database, found) == {}


def test_sparse_integer_keys_give_no_share(audit, sqlite, mysql):
    for database in (sqlite, mysql):
        key = "INTEGER" if database is sqlite else "BIGINT"
        database.execute(f"CREATE TABLE t (n {key} PRIMARY KEY, id BINARY(16) UNIQUE)")
        database.insert("t", [((n - 1500) << 50, swapped(id) if n % 20 == 0 else id)
                              for n, id in enumerate(v7s(3000))])
        assert "%" not in audit(database)["mixed-layouts", "t", "id"]["evidence"]


def test_what_postgresql_withholds_is_listed(audit, idmill, postgresql):
    for name in ("open", "denied", "filtered", "locked"):
        keyed_table(postgresql, name, "text", map(uuid_text, v7s(10)))
    postgresql.execute("ALTER TABLE filtered ENABLE ROW LEVEL SECURITY")
    reader = postgresql.role("SELECT ON open, filtered, locked")
    postgresql.connect().execute("BEGIN; LOCK locked")
    report = audit.report(reader)
    assert places(report) == {("denied", None), ("filtered", None), ("locked", None)}
    assert [finding["table"] for finding in report["findings"]] == ["open"]
    assert "TYPE uuid" in report["findings"][0]["fix"], "another table's lock does not withhold it"


def test_what_mysql_withholds_is_listed(audit, mysql):
    for name in ("open", "denied", "locked"):
        keyed_table(mysql, name, text_type(mysql), map(uuid_text, v7s(10)))
    reader = mysql.role("SELECT ON open", "SELECT ON locked")
    mysql.connect().cursor().execute("LOCK TABLES locked WRITE")
    report = audit.report(reader, "--timeout", "2s")
    assert places(report) == {(None, None), ("locked", None)}
    assert [finding["table"] for finding in report["findings"]] == ["open"]


def test_a_mysql_url_without_a_database_follows_keys_between_them(audit, private_server):
    database = private_server("mysql")
    ids = [swapped(id) for id in v7s(20)]
    database.execute("CREATE DATABASE other")
    keyed_table(database, "other.parent", "BINARY(16)", ids)
    child_table(database, "child", "other.parent", "BINARY(16)", ids)
    (finding,) = audit(database).values()
    assert "leads out of sight" in finding["fix"] and "UPDATE" not in finding["fix"]
    database.url = database.process.url
    found = audit(database)
    assert {f["schema"] for f in found.values()} == {"other", database.name}
    assert audit.mend(database, found) == {}


def test_a_table_with_no_ordered_index_is_listed(audit, mysql):
    mysql.execute("CREATE TABLE t (id BINARY(16), UNIQUE (id(8)))")
    mysql.insert("t", [(id,) for id in v7s(1100)])
    assert "only its first rows" in audit.report(mysql)["unread"][0]["reason"]


def test_an_unread_table_counts_as_a_warning(idmill, sqlite):
    sqlite.connection.create_collation("own", lambda a, b: (a > b) - (a < b))
    keyed_table(sqlite, "t", "TEXT COLLATE own", map(str, range(2000)))
    result = idmill.run("db", "audit", sqlite.url, "--fail-on", "warning")
    assert result.returncode == 1
    assert re.search(r"unread +t\n.*no such collation", result.stdout)
    assert result.stdout.endswith("no findings; 1 unread.\n")


def test_a_large_postgresql_table_is_never_scanned(audit, postgresql):
    postgresql.execute(
        "CREATE TABLE t (n int PRIMARY KEY, id uuid UNIQUE, pad char(400) DEFAULT '') "
        "WITH (autovacuum_enabled = off)",
        "INSERT INTO t SELECT n, gen_random_uuid() FROM generate_series(1, 60000) n",
        "SELECT pg_stat_force_next_flush()")
    read = "SELECT seq_tup_read + idx_tup_fetch, idx_scan FROM pg_stat_user_tables"
    assert audit(postgresql.role(*postgresql.reading)) == {}
    wait_until(lambda: postgresql.rows(read)[0][1] > 0)
    assert postgresql.value(read) < 8000


def test_a_large_mysql_table_is_never_scanned(audit, private_server):
    database = private_server("mysql")
    ids = v7s(50_000)
    keyed_table(database, "keyed", "BINARY(16)", ids)
    public_id_table(database, "public", "BINARY(16)", ids)

    def rows_read():
        return sum(int(n) for _, n in database.rows("SHOW GLOBAL STATUS LIKE 'Handler_read%'"))

    before = rows_read()
    assert audit(database) == {}
    assert rows_read() - before < 20_000


def test_a_sqlite_file_is_left_as_it_was(audit, sqlite):
    keyed_table(sqlite, "t", "TEXT", map(uuid_text, v7s(2000)))
    sqlite.execute("CREATE VIRTUAL TABLE words USING fts5(body)", "CREATE VIEW v AS SELECT 1")
    before = sqlite.path.read_bytes()
    report = audit.report(sqlite)
    assert (report["tables"], report["columns"], len(report["findings"])) == (1, 1, 1)
    assert sqlite.path.read_bytes() == before
    assert list(sqlite.path.parent.iterdir()) == [sqlite.path]


def test_a_transaction_pooler_is_left_as_it_was(audit, postgresql, pooler):
    keyed_table(postgresql, "t", "text", map(uuid_text, v7s(2000)))
    postgresql.execute("CREATE VIEW v AS SELECT lower(id) FROM t",
                       "CREATE TABLE s (id serial PRIMARY KEY)", "INSERT INTO s VALUES (1)")
    pooled = pooler(postgresql, "transaction")
    before = pooled.session_state()
    found = audit(pooled)
    assert len(found) == 2 and found == audit(postgresql)
    assert pooled.session_state() == before


def test_names_and_values_that_are_not_utf8(audit, postgresql, pooler):
    name = postgresql.name
    with postgresql.server.cleanup:
        postgresql.server.reconnect()
        postgresql.server.execute(
            f"DROP DATABASE {name}",
            f"CREATE DATABASE {name} ENCODING SQL_ASCII LOCALE 'C' TEMPLATE template0")
    made = subprocess.run(postgresql.client, env={"PGCLIENTENCODING": "SQL_ASCII"}, input=(
        b"CREATE TABLE caf\xe9 AS SELECT gen_random_uuid()::text AS id FROM generate_series(1, 9);"
        b"CREATE TABLE t AS TABLE caf\xe9; CREATE TABLE words AS SELECT 'd\xe9j\xe0' AS id;"
        + b"".join(b"ALTER TABLE %s ADD PRIMARY KEY (id);" % table
                   for table in (b"caf\xe9", b"t", b"words"))))
    assert made.returncode == 0
    for database in (postgresql, pooler(postgresql, "transaction")):
        found = audit(database)
        assert set(found) == {("id-as-text", "caf\ufffd", "id"), ("id-as-text", "t", "id")}
        assert "not UTF-8" in found["id-as-text", "caf\ufffd", "id"]["fix"]
    assert set(audit.mend(postgresql, found)) == {("id-as-text", "caf\ufffd", "id")}
