"""Sound tables of each kind and size get no finding that their kind does not earn.

With IDMILL_LONG_TESTS this is the measurement that docs/audit.md reports; -s prints its counts.
"""

import os
import random
import string
from collections import Counter

import pytest

from support.id_samples import (
    DAY, NOW, URL_SYMBOLS, binary_type, is_mysql, marked, swapped, text_type, ulid_text, uuid_text)

LONG = bool(os.environ.get("IDMILL_LONG_TESTS"))
YEARS = 3 * 365 * DAY
GREGORIAN = 122_192_928_000_000_000
TWITTER_EPOCH = 1_288_834_974_657
# The least and most rows, and how many tables of each kind: on SQLite, and on a server.
SIZES = [(1, 30, 150, 30), (31, 1000, 150, 30), (1001, 10_000, 60, 8), (60_000, 200_000, 6, 1)]
# Large tables of random bits are the likeliest to resemble something else, so they get more.
RISKIEST = ("v4", "hash")


def stamps(rng, rows):
    span = rng.choice([1000, DAY, YEARS])
    return [NOW - DAY - rng.randrange(span) for _ in range(rows)]


def ulid(rng, rows):
    return [stamp.to_bytes(6, "big") + rng.randbytes(10) for stamp in stamps(rng, rows)]


def hashed(rng, rows):
    return [rng.randbytes(16) for _ in range(rows)]


def versioned(make, version):
    def marking(rng, rows):
        data = bytearray().join(make(rng, rows))
        data[6::16] = data[6::16].translate(bytes(version << 4 | n & 15 for n in range(256)))
        data[8::16] = data[8::16].translate(bytes(0x80 | n & 63 for n in range(256)))
        whole = bytes(data)
        return [whole[at:at + 16] for at in range(0, len(whole), 16)]

    return marking


def v1(rng, rows):
    node = rng.randbytes(8)
    ticks = [(s * 10_000 + rng.randrange(10_000) + GREGORIAN).to_bytes(8, "big")
             for s in stamps(rng, rows)]
    return [marked(t[4:] + t[2:4] + t[:2] + node, 1) for t in ticks]


def written(make, write):
    return lambda rng, rows: [*map(write, make(rng, rows))]


def tokens(symbols, length):
    return lambda rng, rows: ["".join(rng.choices(symbols, k=length)) for _ in range(rows)]


v4, v7 = versioned(hashed, 4), versioned(ulid, 7)
RANDOM, TEXT = {"random-primary-key"}, {"id-as-text"}
# What makes each kind, and the findings that are true of it.
KINDS = {
    "v4": (v4, RANDOM), "v5": (versioned(hashed, 5), set()), "v7": (v7, set()), "v1": (v1, set()),
    "v1_swapped": (written(v1, swapped), set()), "ulid": (ulid, set()), "hash": (hashed, set()),
    "v4_then_v7": (lambda rng, rows: v4(rng, rows - rows // 4) + v7(rng, rows // 4), RANDOM),
    "v4_text": (written(v4, uuid_text), RANDOM | TEXT),
    "ulid_text": (written(ulid, ulid_text), TEXT),
    "hex_hash": (written(hashed, bytes.hex), set()), "nanoid": (tokens(URL_SYMBOLS, 21), RANDOM),
    "django_session": (tokens(string.ascii_lowercase + string.digits, 32), set()),
    "int_hash": (lambda rng, rows: [rng.randrange(2**31) for _ in range(rows)], set())}


def alarms_in(audit, database, rng, kind, sizes):
    """Makes a table of each size, in turn with the ids as its key and beside an integer key."""
    make, earned = KINDS[kind]
    types = {bytes: binary_type(database), str: text_type(database), int: "INT"}
    database.execute("BEGIN")
    for i, rows in enumerate(sizes):
        ids = sorted(set(make(rng, rows)))
        type = types[ids[0].__class__]
        keyed = i % 4 != 3
        tail = " WITHOUT ROWID" if keyed and database.engine == "sqlite" else ""
        key = "PRIMARY KEY" if keyed else "UNIQUE, n INTEGER PRIMARY KEY"
        database.execute(f"CREATE TABLE t{i} (id {type} NOT NULL {key}){tail}")
        if not keyed or not (tail or is_mysql(database)):
            rng.shuffle(ids)
        database.insert(f"t{i}", [(id,) if keyed else (id, n) for n, id in enumerate(ids)])
    database.execute("COMMIT")
    found = [(f["rule"], sizes[int(f["table"][1:])], f["evidence"])
             for f in audit(database).values() if f["rule"] not in earned]
    database.execute(*(f"DROP TABLE t{i}" for i in range(len(sizes))))
    return found


def test_plain_v4_keys_are_of_one_layout(audit, sqlite):
    assert alarms_in(audit, sqlite, random.Random(1), "v4", [60_000, 90_000, 150_000]) == []


def test_a_few_tables_of_each_kind(audit, sqlite):
    for kind in KINDS:
        assert alarms_in(audit, sqlite, random.Random(kind), kind, [1, 20, 3000, 300]) == []


@pytest.mark.skipif(not LONG, reason="set IDMILL_LONG_TESTS")
def test_the_rate_of_false_alarms(audit, database):
    tables, alarms = Counter(), []
    for kind in KINDS:
        rng = random.Random(kind + database.engine)
        for least, most, on_sqlite, on_server in SIZES:
            count = on_sqlite if database.engine == "sqlite" else on_server
            count *= 10 if kind in RISKIEST and least > 10_000 else 1
            tables[least, most] += count
            sizes = [rng.randint(least, most) for _ in range(count)]
            for start in range(0, count, 20):
                found = alarms_in(audit, database, rng, kind, sizes[start:start + 20])
                alarms += [(kind, *alarm) for alarm in found]
        print(database.engine, "up to", kind, dict(tables), alarms)
    assert len(alarms) * 1000 < tables.total()


NOUNS = ("order", "user", "account", "invoice", "post", "ticket", "device", "product", "team")
# Integers that are named somewhat like a link to the table, and are none.
DECOYS = ("{}_count", "{}_type_id", "{}_status_id", "external_id", "position")


def numbered_keys(rng, rows, start, step):
    """Some were never committed, and the oldest may have been deleted."""
    slots = sorted(rng.sample(range(rows * rng.choice([1, 2, 20])), rows))
    deleted = rng.choice([0, 0, 100_000])
    return [start + step * (deleted + slot) for slot in slots]


def add_sound_parent(database, rng, name, rows):
    """Returns the type of its key, and the keys."""
    source = rng.choice(["counter", "counter", "counter", "snowflake", "hash"])
    type = "BIGINT" if source == "snowflake" else rng.choice(["INTEGER", "BIGINT"])
    step, column = 1, f"{type} PRIMARY KEY"
    if source == "snowflake":
        keys = [(stamp - TWITTER_EPOCH) << 22 | rng.getrandbits(22) for stamp in stamps(rng, rows)]
    elif source == "hash":
        keys = [rng.getrandbits(31 if type == "INTEGER" else 63) for _ in range(rows)]
    else:
        start = rng.choice([1, 1, 1000, 10**8])
        if database.engine == "postgresql":
            step = rng.choice([1, 1, 2, 50])
        keys = numbered_keys(rng, rows, start, step)
        restart = keys[-1] + step * rng.choice([1, 1, 33])
        column = {"sqlite": "INTEGER PRIMARY KEY AUTOINCREMENT",
                  "postgresql": f"{column} GENERATED BY DEFAULT AS IDENTITY "
                                f"(START {restart} INCREMENT {step})",
                  }.get(database.engine, column + " AUTO_INCREMENT")
    database.execute(f"CREATE TABLE {name} (id {column})")
    database.insert(name, [(key,) for key in sorted(set(keys))])
    return type, keys


def link_alarms_in(audit, database, rng):
    """Makes a parent and a child for each noun, with or without a foreign key between them."""
    database.execute("BEGIN")
    for noun in NOUNS:
        type, keys = add_sound_parent(database, rng, noun + "s", round(5000 ** rng.random()))
        decoy = rng.choice(DECOYS).format(noun)
        foreign_key = rng.choice(["", f", FOREIGN KEY ({noun}_id) REFERENCES {noun}s (id)"])
        database.execute(f"CREATE TABLE {noun}_notes (id INTEGER PRIMARY KEY, {noun}_id {type}, "
                         f"{decoy} SMALLINT{foreign_key})",
                         f"CREATE INDEX {noun}_link ON {noun}_notes ({noun}_id)")
        links = rng.choices([*keys, None], k=rng.choice([0, 3, 100, 2000]))
        database.insert(f"{noun}_notes",
                        [(n, link, rng.randint(1, 9)) for n, link in enumerate(links, 1)])
    database.execute("COMMIT")
    found = [(*place, f["evidence"]) for place, f in audit(database, notes=True).items()]
    database.execute(*(f"DROP TABLE {noun}{end}" for noun in NOUNS for end in ("_notes", "s")))
    return found


def test_sound_counters_and_links(audit, database):
    rng = random.Random(database.engine)
    schemas = 100 if LONG else 2
    alarms = [alarm for _ in range(schemas) for alarm in link_alarms_in(audit, database, rng)]
    tables = schemas * 2 * len(NOUNS)
    print(database.engine, tables, "tables", alarms)
    assert len(alarms) * 1000 < tables
