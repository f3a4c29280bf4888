"""Ids of each kind, made without idmill, and tables that hold them."""

import random
import string
import time
import uuid

NOW = int(time.time() * 1000)
DAY = 86_400_000
URL_SYMBOLS = string.ascii_letters + string.digits + "_-"


def stamped(milliseconds, rng):
    return milliseconds.to_bytes(6, "big") + rng.randbytes(10)


def marked(data, version):
    return bytes([*data[:6], version << 4 | data[6] & 15, data[7], 0x80 | data[8] & 63, *data[9:]])


def ulids(count, seed=1, end=NOW - DAY):
    rng = random.Random(seed)
    return [stamped(end - (count - i) * 100_003, rng) for i in range(count)]


def v7s(count, **options):
    return [marked(data, 7) for data in ulids(count, **options)]


def hashes(count, seed=2):
    rng = random.Random(seed)
    return [rng.randbytes(16) for _ in range(count)]


def v4s(count):
    return [marked(data, 4) for data in hashes(count)]


def v1s(count):
    ticks = [(NOW - DAY - i * 100_003) * 10_000 + 122_192_928_000_000_000 for i in range(count)]
    return [uuid.UUID(fields=(t & 0xFFFFFFFF, t >> 32 & 0xFFFF, t >> 48, 1, 2, 0x0123456789AB),
                      version=1).bytes for t in ticks]


def nanoids(count, length=21, symbols=URL_SYMBOLS):
    rng = random.Random(3)
    made = {}
    while len(made) < count:
        id = "".join(rng.choices(symbols, k=length))
        made[id.lower()] = id
    return list(made.values())


def swapped(data):
    return data[6:8] + data[4:6] + data[:4] + data[8:]


def dotnet(data):
    return uuid.UUID(bytes=data).bytes_le


def uuid_text(data):
    return str(uuid.UUID(bytes=data))


def ulid_text(data):
    number = int.from_bytes(data, "big")
    return "".join("0123456789ABCDEFGHJKMNPQRSTVWXYZ"[number >> s & 31] for s in range(125, -1, -5))


def as_bytes(value):
    return uuid.UUID(str(value)).bytes if isinstance(value, (str, uuid.UUID)) else bytes(value)


def binary_type(database):
    return {"postgresql": "bytea", "sqlite": "BLOB"}.get(database.engine, "BINARY(16)")


def text_type(database, length=36):
    """A type that compares bytes."""
    exact = " COLLATE utf8mb4_bin" if database.engine in ("mysql", "mariadb") else ""
    return f"VARCHAR({length}){exact}"


def keyed_table(database, name, type, ids, clustered=False):
    """A table whose primary key, `id`, holds the ids."""
    tail = " WITHOUT ROWID" if clustered and database.engine == "sqlite" else ""
    database.execute(f"CREATE TABLE {name} (id {type} NOT NULL PRIMARY KEY){tail}")
    database.insert(name, [(id,) for id in ids])


def public_id_table(database, name, type, ids):
    """A table with an integer key, whose unique column `id` holds the ids."""
    database.execute(f"CREATE TABLE {name} (n INTEGER PRIMARY KEY, id {type} UNIQUE)")
    database.insert(name, enumerate(ids, 1))


def child_table(database, name, parent, type, ids):
    """A table whose `parent_id` refers to the parent's `id`."""
    database.execute(
        f"CREATE TABLE {name} (n INTEGER PRIMARY KEY, parent_id {type}, FOREIGN KEY (parent_id) "
        f"REFERENCES {parent} (id) ON DELETE CASCADE ON UPDATE CASCADE)")
    database.insert(name, enumerate([*ids, None], 1))


def is_mysql(database):
    return database.engine in ("mysql", "mariadb")
