"""Columns of each storage, as a user would declare and fill them."""

import uuid

CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
MYSQL_TYPES = {"binary": "BINARY(16)", "text": "CHAR(36) CHARACTER SET ascii COLLATE ascii_bin"}
TYPES = {
    "postgresql": {"uuid": "uuid", "bytea": "bytea", "text": 'text COLLATE "C"'},
    "mysql": MYSQL_TYPES,
    "mariadb": {"uuid": "UUID", **MYSQL_TYPES},
    "sqlite": {"blob": "BLOB", "text": "TEXT"},
}


def stored(number, column, kind="v7"):
    """The parameter that puts a 128-bit number in a column of that storage."""
    if column == "text" and kind == "ulid":
        return "".join(CROCKFORD[number >> shift & 31] for shift in range(125, -1, -5))
    value = uuid.UUID(int=number)
    return str(value) if column in ("uuid", "text") else value.bytes


def as_v7(number):
    return number & ~(0xF << 76 | 3 << 62) | 7 << 76 | 2 << 62
