import re
import string

import pytest

from support.id_samples import (
    as_bytes, binary_type, child_table, is_mysql, keyed_table, nanoids, public_id_table, text_type,
    ulid_text, ulids, uuid_text, v4s, v7s)

FORMS = {"uuid": uuid_text, "upper": lambda id: uuid_text(id).upper(), "hex": bytes.hex,
         "braced": lambda id: "{%s}" % uuid_text(id), "urn": lambda id: "urn:uuid:" + uuid_text(id),
         "ulid": ulid_text}
# The bytes, the epoch, and the length and symbols of the text.
FAMILIES = {"ksuid": (20, 1_400_000_000, 27,
                      string.digits + string.ascii_uppercase + string.ascii_lowercase),
            "objectid": (12, 0, 24, "0123456789abcdef")}


def only(found, rule):
    return {key[1]: finding for key, finding in found.items() if key[0] == rule}


@pytest.mark.parametrize("engine", ["postgresql", "mysql",
                                    pytest.param("sqlite", id="sqlite_extension")])
def test_ids_as_text_become_the_same_sixteen_bytes(audit, request, engine):
    database = request.getfixturevalue(engine)
    ids, text = v7s(100), text_type(database, 45)
    for name, write in FORMS.items():
        keyed_table(database, name + "_t", text, map(write, ids))
        child_table(database, name + "_child", name + "_t", text, map(write, ids[:5]))
    found = audit(database)
    assert set(found) == {("id-as-text", name + table, column) for name in FORMS
                          for table, column in (("_t", "id"), ("_child", "parent_id"))}
    assert "36 bytes where 16 would do: over 100 rows, that wastes 2 kB" in (
        found["id-as-text", "uuid_t", "id"]["evidence"])
    audit.install_functions(database)
    assert audit.mend(database, found) == {}
    for name in FORMS:
        assert sorted(map(as_bytes, database.column(f"SELECT id FROM {name}_t"))) == ids
        if database.engine != "sqlite":
            database.execute(f"DELETE FROM {name}_t")
            assert database.value(f"SELECT count(*) FROM {name}_child") == 1, "it still cascades"


@pytest.mark.parametrize("engine, default", [("postgresql", "gen_random_uuid()::text"),
                                             ("mysql", "replace(uuid(), '-', '')"),
                                             ("mysql", "uuid()")])
def test_a_default_still_works_after_the_fix(audit, request, engine, default):
    database = request.getfixturevalue(engine)
    database.execute(f"CREATE TABLE t (id VARCHAR(36) DEFAULT ({default}) PRIMARY KEY, n INT)")
    database.insert("t (n)", [(n,) for n in range(20)])
    found = audit(database)
    assert found and audit.mend(database, found) == {}
    database.execute("INSERT INTO t (n) VALUES (99)")
    assert len(as_bytes(database.value("SELECT id FROM t WHERE n = 99"))) == 16


def test_other_text_is_left_alone(audit, database):
    columns = {"emails": [f"User{n}@example.com" for n in range(2000)],
               "skus": [f"SKU-{n:06}" for n in range(12_000)],
               "numbers": [str(n) for n in range(2000)],
               "typeids": ["user_" + ulid_text(id).lower() for id in v7s(2000)]}
    for name, values in columns.items():
        keyed_table(database, name, "VARCHAR(40)", values, clustered=True)
    database.execute("CREATE TABLE log (n INTEGER PRIMARY KEY, not_a_key VARCHAR(36))")
    database.insert("log", enumerate(map(uuid_text, v4s(10))))
    assert audit(database) == {}


def test_nano_ids_where_case_is_ignored(audit, database):
    lax = {"sqlite": ["TEXT COLLATE NOCASE"], "postgresql": ["citext", "text COLLATE lax"]}.get(
        database.engine, ["CHAR(21) COLLATE utf8mb4_general_ci", "CHAR(21) CHARACTER SET ascii"])
    if database.engine == "postgresql":
        database.skip_without_icu()
        database.execute("CREATE EXTENSION citext", "CREATE COLLATION lax (provider = icu, "
                         "locale = 'und-u-ks-level2', deterministic = false)")
    ids = nanoids(1500)
    for i, type in enumerate(lax):
        keyed_table(database, f"lax{i}", type, ids, clustered=True)
        child_table(database, f"child{i}", f"lax{i}", type, ids[:40])
    keyed_table(database, "exact", text_type(database), ids)
    keyed_table(database, "one_case", lax[0], nanoids(200, symbols=string.ascii_lowercase))
    found = audit(database)
    assert set(found) == {("case-insensitive-nanoid", f"{table}{i}", column)
                          for i in range(len(lax))
                          for table, column in (("lax", "id"), ("child", "parent_id"))}
    wrong_case = ("SELECT count(*) FROM lax0 WHERE id = %s", [ids[0].swapcase()])
    assert database.value(*wrong_case) == 1
    if database.engine != "sqlite":
        assert audit.mend(database, found) == {}
        assert database.value(*wrong_case) == 0


@pytest.mark.parametrize("engine", ["postgresql", "mysql"])
def test_the_rule_fires_just_where_a_collation_misorders_the_ids(audit, request, engine):
    database = request.getfixturevalue(engine)
    if is_mysql(database):
        collations = [f"utf8mb4_{name}" for name in
                      ("bin", "general_ci", "czech_ci", "danish_ci", "slovak_ci", "spanish_ci")]
    else:
        database.skip_without_icu()
        database.execute("CREATE COLLATION digits (provider = icu, locale = 'en-u-kn-true')")
        collations = ['"C"', "digits", *(f'"{code}-x-icu"' for code in ("en", "cs", "da", "sk"))]
    # Ids of one millisecond differ early on, and so meet every pair of symbols.
    start = ulids(1)[0][:6]
    columns = {"ulid": [ulid_text(start + id[6:]) for id in ulids(4000)],
               "v7": [uuid_text(start + id[6:]) for id in v7s(1500)]}
    misordered = set()
    for i, collation in enumerate(collations):
        for kind, values in columns.items():
            keyed_table(database, f"{kind}{i}", f"VARCHAR(36) COLLATE {collation}", values)
            if database.column(f"SELECT id FROM {kind}{i} ORDER BY id") != sorted(values):
                misordered.add(f"{kind}{i}")
    keyed_table(database, "v4", f"VARCHAR(36) COLLATE {collations[4]}", map(uuid_text, v4s(50)))
    found = only(audit(database), "collation-breaks-order")
    assert set(found) == misordered and 3 <= len(found) < 10
    assert only(audit.mend(database, found), "collation-breaks-order") == {}
    for table in found:
        assert database.column(f"SELECT id FROM {table} ORDER BY id") == sorted(columns[table[:-1]])


def test_short_random_ids(audit, database):
    for length in (5, 7, 12):
        public_id_table(database, f"t{length}", text_type(database, length), nanoids(8000, length))
    keyed_table(database, "prefixed", text_type(database),
                ["usr_" + id for id in nanoids(8000, 5)], clustered=True)
    keyed_table(database, "sound", text_type(database), nanoids(8000, 10), clustered=True)
    public_id_table(database, "few", text_type(database), nanoids(100, 7))
    found = audit(database)
    assert {key: finding["severity"] for key, finding in found.items()} == {
        ("short-random-id", "t5", "id"): "error", ("short-random-id", "t7", "id"): "warning",
        ("short-random-id", "prefixed", "id"): "error"}
    shortest = found["short-random-id", "t5", "id"]
    assert "5 symbols out of 64 have 30 random bits" in shortest["evidence"]
    audit.mend(database, found)
    (length,) = re.findall(r"ids of (\d+) symbols", shortest["fix"])
    assert length == "12"
    database.insert("t5", [(0, "x" * 12)])


def test_two_fixes_of_one_column_are_run_one_at_a_time(audit, mysql):
    keyed_table(mysql, "t", "CHAR(6) COLLATE utf8mb4_general_ci", nanoids(900, 6))
    found = audit(mysql)
    assert [f["fix"].startswith("-- Another fix") for f in found.values()] == [True, True]
    del found["short-random-id", "t", "id"]
    (left,) = audit.mend(mysql, found).values()
    assert "varchar(11) COLLATE utf8mb4_bin" in left["fix"] and "Another" not in left["fix"]


def test_random_primary_keys(audit, database):
    binary, ids = binary_type(database), v4s(70_000)
    keyed_table(database, "large", binary, sorted(ids), clustered=True)
    keyed_table(database, "growing", text_type(database), sorted(nanoids(15_000)), clustered=True)
    keyed_table(database, "small", binary, ids[:2000])
    keyed_table(database, "cured", binary, sorted(ids[:14_000] + v7s(1000)), clustered=True)
    public_id_table(database, "public", binary, ids[:15_000])
    numbered = list(enumerate(ids[:15_000]))
    for name, key, rows in (("tenants", "n, id", [(n % 3, id) for n, id in numbered]),
                            ("dated", "n, id", numbered),
                            ("owned", "id, n", [(n, ids[n % 3]) for n in range(15_000)])):
        database.execute(f"CREATE TABLE {name} (n INT, id {binary}, PRIMARY KEY ({key}))")
        database.insert(name, rows)
    found = audit(database)
    assert {key[:2]: finding["severity"] for key, finding in found.items()} == {
        ("random-primary-key", "large"): "warning" if database.engine == "postgresql" else "error",
        **{("random-primary-key", name): "note" for name in ("growing", "cured", "tenants")}}
    assert "some ids are time-ordered" in found["random-primary-key", "cured", "id"]["evidence"]


def test_sizes_are_written_in_plain_digits(audit, sqlite):
    keyed_table(sqlite, "t", "TEXT", map(uuid_text, v7s(49_990)))
    assert "wastes 1 MB" in audit(sqlite)["id-as-text", "t", "id"]["evidence"]


def test_secrets_are_not_told_to_carry_a_time(audit, sqlite):
    keys = nanoids(11_000, 32, string.ascii_lowercase + string.digits)
    keyed_table(sqlite, "logins", "VARCHAR(40)", keys)
    keyed_table(sqlite, "reset_tokens", "BLOB", v4s(11_000))
    assert audit(sqlite) == {}


def test_other_families(audit, mysql):
    def made(kind):
        size, epoch, length, symbols = FAMILIES[kind]
        ids = []
        for id in ulids(300):
            second = int.from_bytes(id[:6], "big") // 1000 - epoch
            number = int.from_bytes((second.to_bytes(4, "big") + id[6:] + id[:5:-1])[:size], "big")
            ids.append("".join(symbols[number // len(symbols) ** place % len(symbols)]
                               for place in reversed(range(length))))
        return ids

    def found_in(name, ids, collation):
        keyed_table(mysql, name, f"VARCHAR(27) COLLATE utf8mb4_{collation}", ids)
        return {key[0] for key in audit(mysql) if key[1] == name}

    assert found_in("lax", made("ksuid"), "general_ci") == {
        "case-insensitive-nanoid", "collation-breaks-order"}
    assert found_in("danish", made("objectid"), "danish_ci") == {"collation-breaks-order"}
    for kind in FAMILIES:
        assert found_in(kind, made(kind), "bin") == set()
    assert audit.mend(mysql, audit(mysql)) == {}
