"""Ids of other systems, through each command that takes a kind."""

import json
import sqlite3
import time

import pytest

KSUID = "348RXYBrImpeSdNJgW70OZ6jmC8"
OBJECT_ID = "68f0855cbf37c9c0599df618"
DISCORD = "1428256327225840115"
V7 = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"


def inspect(idmill, *args, **options):
    return [json.loads(line) for line in idmill.lines("inspect", "--json", *args, **options)]


@pytest.mark.parametrize("kind, options", [
    ("ksuid", []), ("objectid", []), ("xid", []), ("snowflake", ["--node", 7])])
def test_new_ids_are_distinct_valid_and_of_this_moment(idmill, kind, options):
    start = int(time.time()) * 1000
    text = idmill("new", kind, "-n", 5000, *options)
    assert len(set(text.split())) == 5000
    assert idmill("validate", "--kind", kind, "--strict", input=text) == ""
    named = ["--flavor", "twitter"] if options else []
    [last] = inspect(idmill, text.split()[-1], *named)
    assert last["kind"] == kind and start <= last["unix_ms"] <= time.time() * 1000


@pytest.mark.parametrize("arguments, cause", [
    ("new snowflake", "--node"),
    ("new snowflake --node 1024", "0 to 1023"),
    ("new snowflake --node 1 --at 2024-01-01", "does not apply"),
    ("new snowflake --node 1 --flavor mastodon", "no node"),
    ("new ksuid --to ulid", "does not apply"),
    ("new ksuid --at 2010-01-01", "2014-05-13"),
    ("new v7 --flavor discord", "only a snowflake"),
    ("inspect 1 --flavor discord --epoch 2015-01-01", "one or the other"),
    ("inspect 1 --kind ksuid --from hex", "128 bits"),
    ("range 2025-01-01 now --kind snowflake", "flavor"),
    ("range 2025-01-01 now --kind ksuid --sql mysql:text --collation utf8mb4_0900_ai_ci", "binary"),
    ("range 2025-01-01 now --kind v7 --sql mysql:bigint", "BIGINT"),
    ("find --kind snowflake --since 2025-01-01", "--flavor"),
])
def test_what_would_mislead_is_refused(idmill, arguments, cause):
    assert cause in idmill.fails(2, *arguments.split())


def test_a_number_is_an_integer_with_readings_and_never_a_bare_json_number(idmill):
    [told] = inspect(idmill, DISCORD)
    assert (told["kind"], told["number"], told["time"]) == ("integer", DISCORD, None)
    times = {reading["flavor"]: reading["unix_ms"] for reading in told["readings"]}
    assert times["discord"] == 1760593244130 and "mastodon" not in times
    for named in (["--flavor", "discord"], ["--epoch", "2015-01-01"]):
        [read] = inspect(idmill, DISCORD, *named)
        assert (read["kind"], read["unix_ms"]) == ("snowflake", 1760593244130)
    bounds = json.loads(idmill("range", "2025-01-01", "now", "--flavor", "discord", "--json"))
    assert bounds["first"] == str((1735689600000 - 1420070400000) << 22)


def test_only_what_is_known_to_reveal_nothing_says_so(idmill):
    assert "reveals  nothing" in idmill("inspect", "919108f7-52d1-4320-9bac-f847db4148a8")
    for text in (KSUID, "V1StGXR8_Z5jdHi6B-myT", "sx9trq3gznza11cf9kv967bv"):
        assert "reveals  nothing" not in idmill("inspect", text)


def test_validate_names_a_kind_that_was_not_asked_for(idmill):
    assert "objectid" in idmill.fails(1, "validate", OBJECT_ID)
    assert "column 27" in idmill.fails(1, "validate", "--kind", "ksuid", KSUID[:-1])


@pytest.mark.parametrize("kind, column", [
    ("ksuid", "text"), ("objectid", "text"), ("xid", "text"), ("xid", "blob")])
def test_a_range_selects_the_rows_of_its_span(idmill, kind, column):
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE t (id, second)")
    for second in range(4):
        ids = idmill("new", kind, "-n", 20, "--at", f"2025-01-01T00:00:0{second}")
        for row in inspect(idmill, "--kind", kind, input=ids):
            value = row["input"] if column == "text" else bytes.fromhex(row["hex"])
            database.execute("INSERT INTO t VALUES (?, ?)", (value, second))
    where = idmill("range", "2025-01-01T00:00:01", "2025-01-01T00:00:03", "--kind", kind,
                   "--sql", f"sqlite:{column}")
    assert database.execute(f"SELECT count(*), min(second), max(second) FROM t WHERE {where}"
                            ).fetchone() == (40, 1, 2)


def test_find_takes_what_stands_out_and_what_is_named(idmill):
    log = f'{V7} user={KSUID} ObjectId("{OBJECT_ID}") <@{DISCORD}> took 1042\n'
    assert idmill.lines("find", input=log) == [V7, KSUID, OBJECT_ID]
    assert idmill.lines("find", "--since", "2025-01-01", input=log) == [KSUID, OBJECT_ID]
    for kind, found in [("v7", [V7]), ("v4", []), ("ksuid", [KSUID]), ("snowflake", [DISCORD])]:
        assert idmill.lines("find", "--kind", kind, input=log) == found
    assert idmill.lines("find", "--flavor", "discord", "--until", "2025-01-01", input=log) == []
