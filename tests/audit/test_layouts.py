import re

import pytest

from support.id_samples import (
    DAY, NOW, as_bytes, binary_type, child_table, dotnet, hashes, keyed_table, public_id_table,
    swapped, text_type, ulid_text, ulids, uuid_text, v1s, v4s, v7s)

RULES = {swapped: "swapped-v7", dotnet: "dotnet-byte-order"}


def stored(database, table, column="id"):
    return sorted(map(as_bytes, database.column(
        f"SELECT {column} FROM {table} WHERE {column} IS NOT NULL")))


def is_ambiguous(id):
    """Whether, in some layout, it could pass for a v7 in another."""
    readings = [(dotnet(id), bytes), (dotnet(id), unswapped), (id, dotnet), (swapped(id), dotnet)]
    return any(read(data)[6] >> 4 == 7 and read(data)[0] < 2 for data, read in readings)


def unswapped(data):
    return data[4:8] + data[2:4] + data[:2] + data[8:]


def test_sound_columns_and_hashes_yield_nothing(audit, database):
    binary = binary_type(database)
    columns = {"v7": v7s(3000), "ulid": ulids(3000), "hash": sorted(hashes(12_000)), "empty": [],
               "swapped_v1": map(swapped, v1s(3000)), "v4": v4s(3000), "one_hash": hashes(1)}
    for name, ids in columns.items():
        ids = list(ids)
        keyed_table(database, "keyed_" + name, binary, ids, clustered=True)
        public_id_table(database, "public_" + name, binary, ids)
    keyed_table(database, "hex_hash", text_type(database), [h.hex() for h in hashes(12_000)], True)
    assert audit(database) == {}


@pytest.mark.parametrize("layout", RULES)
def test_scattered_v7_is_found_and_mended_with_its_children(audit, database, layout):
    ids, binary = v7s(1500), binary_type(database)
    keyed_table(database, "t", binary, map(layout, ids), clustered=True)
    child_table(database, "child", "t", binary, map(layout, ids[:50]))
    found = audit(database)
    assert set(found) == {(RULES[layout], "t", "id"), (RULES[layout], "child", "parent_id")}
    assert "on t.id covers this" in found[RULES[layout], "child", "parent_id"]["fix"]
    assert audit.mend(database, found) == {}
    assert stored(database, "t") == ids
    assert stored(database, "child", "parent_id") == ids[:50]


def test_scattered_v7_in_a_native_uuid_column(audit, postgresql):
    ids = v7s(100)
    keyed_table(postgresql, "t", "uuid", [uuid_text(dotnet(id)) for id in ids])
    found = audit(postgresql)
    assert found["dotnet-byte-order", "t", "id"]["evidence"].startswith("every id is v7 in the dot")
    assert audit.mend(postgresql, found) == {}
    assert stored(postgresql, "t") == ids


@pytest.mark.parametrize("make_table", [keyed_table, public_id_table])
def test_a_minority_of_five_percent_in_the_middle_is_found(audit, database, make_table):
    ids = [id for id in v7s(4000) if not is_ambiguous(id)]
    cases = {"a": (bytes, swapped), "b": (bytes, dotnet), "c": (dotnet, bytes),
             "d": (swapped, bytes), "e": (dotnet, swapped)}
    options = {"clustered": True} if make_table is keyed_table else {}
    for name, (most, few) in cases.items():
        mixed = [(few if 2000 <= i < 2200 else most)(id) for i, id in enumerate(ids)]
        make_table(database, name, binary_type(database), mixed, **options)
    found = audit(database)
    assert set(found) == {(rule, name, "id") for name, layouts in cases.items() for rule in
                          ["mixed-layouts", *(RULES[x] for x in layouts if x in RULES)]}
    for name in cases:
        finding = found["mixed-layouts", name, "id"]
        shares = sorted(map(float, re.findall(r"([\d.]+)%", finding["evidence"])))
        assert finding["severity"] == "error"
        if make_table is keyed_table and database.engine != "postgresql":
            assert shares == [], "seeks by the id itself cannot give a share"
        else:
            assert 1 < shares[0] < 10 and 90 < shares[1] < 99
    assert audit.mend(database, found) == {}
    assert all(stored(database, name) == ids for name in cases)


def test_an_id_that_reads_well_both_ways_is_listed_and_not_changed(audit, database):
    ids, both = v7s(200), bytes.fromhex("01908f01222277778000000000000000")
    mixed = [*ids[:100], *map(dotnet, ids[100:]), both]
    public_id_table(database, "t", binary_type(database), mixed)
    fix = audit(database)["mixed-layouts", "t", "id"]["fix"]
    assert (201, both) in [(n, as_bytes(id)) for n, id in
                           database.rows(re.search(r"^SELECT[^;]*", fix, re.M)[0])]
    assert audit.run_sql(database, fix).returncode == 0
    assert as_bytes(database.value("SELECT id FROM t WHERE n = 201")) == both


def test_v1_with_and_without_the_swap_flag(audit, database):
    ids = v1s(4000)
    keyed_table(database, "t", binary_type(database), [*ids[200:], *map(swapped, ids[:200])], True)
    assert set(audit(database)) == {("mixed-layouts", "t", "id")}


def v1s_that_pass_for_swapped_v7s(count):
    return [bytes.fromhex(f"7{i * 337:07x} 0190 11f0 9234 0242ac110002") for i in range(count)]


def test_a_burst_of_v1_is_not_taken_for_swapped_v7(audit, database):
    for rows in (20, 5000):
        keyed_table(database, f"t{rows}", binary_type(database),
                    v1s_that_pass_for_swapped_v7s(rows), clustered=True)
    assert audit(database) == {}


@pytest.mark.parametrize("make_others", [v1s, v4s, hashes])
@pytest.mark.parametrize("layout", RULES)
def test_no_update_is_offered_that_could_change_other_ids(audit, sqlite, layout, make_others):
    public_id_table(sqlite, "t", "BLOB", [*make_others(300), *map(layout, v7s(300))])
    found = audit(sqlite)
    assert (RULES[layout], "t", "id") in found
    fixes = "".join(finding["fix"] for finding in found.values())
    assert "UPDATE" not in fixes and "--from-layout" in fixes


def test_the_newest_rows_are_always_read(audit, database):
    ids = v7s(5000)
    public_id_table(database, "t", binary_type(database), ids[:-10] + [*map(dotnet, ids[-10:])])
    assert ("mixed-layouts", "t", "id") in audit(database)


def test_mixed_layouts_without_a_time_get_a_command(audit, database):
    ids = v4s(600)
    public_id_table(database, "t", binary_type(database), ids[:300] + [*map(dotnet, ids[300:])])
    (finding,) = audit(database).values()
    assert finding["rule"] == "mixed-layouts" and "--from-layout dotnet" in finding["fix"]


@pytest.mark.parametrize("make_ids", [v7s, ulids])
def test_a_few_ids_from_the_future_are_found_and_listed(audit, database, make_ids):
    future, binary = make_ids(3, seed=9, end=NOW + 400 * DAY), binary_type(database)
    ids = make_ids(3000)
    keyed_table(database, "keyed", binary, ids + future, clustered=True)
    public_id_table(database, "middle", binary, ids[:1500] + future + ids[1500:])
    keyed_table(database, "time_zone", binary, make_ids(50, end=NOW + DAY // 2))
    found = audit(database)
    assert set(found) == {("implausible-time", name, "id") for name in ("keyed", "middle")}
    for finding in found.values():
        assert finding["evidence"].startswith("at least 3 ")
        assert sorted(as_bytes(row[-1]) for row in database.rows(finding["fix"])) == future


def test_future_ids_in_text(audit, database):
    future = [ulid_text(id) for id in ulids(2, end=NOW + 9 * DAY)]
    keyed_table(database, "t", text_type(database), [*map(ulid_text, ulids(50)), *future])
    assert sorted(database.column(audit(database)["implausible-time", "t", "id"]["fix"])) == future


def test_raw_ulids_in_mariadbs_uuid_type(audit, mysql):
    kept = [id for id in ulids(4000) if id[6] < 0x80 or id[8] > 0x80]
    native = "UUID" if mysql.engine == "mariadb" else "BINARY(16)"
    keyed_table(mysql, "keyed", native, kept)
    public_id_table(mysql, "small", native, kept[:100])
    keyed_table(mysql, "v7", native, v7s(3000))
    keyed_table(mysql, "v4", native, v4s(3000))
    found = audit(mysql)
    unsafe = ("keyed", "small") if mysql.engine == "mariadb" else ()
    assert set(found) == {("mariadb-uuid-unsafe", name, "id") for name in unsafe}
    assert audit.mend(mysql, found) == {}
    assert stored(mysql, "keyed") == kept


def test_a_mariadb_release_that_misorders_v7(audit, private_server):
    database = private_server("mysql")
    mariadb = database.engine == "mariadb"
    for name, ids in {"v7": v7s(10), "v4": v4s(10)}.items():
        keyed_table(database, name, "UUID" if mariadb else "BINARY(16)", ids)
    if mariadb:
        database.restart(version="10.11.5-MariaDB")
    found = audit(database)
    assert set(found) == ({("mariadb-uuid-unsafe", "v7", "id")} if mariadb else set())
    assert audit.mend(database, found) == {}
