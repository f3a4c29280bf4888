"""Compares what idmill says of each collation with what the server does."""

from engines.id_columns import CROCKFORD
from support.program import BUILD, Program

DIGITS = {"ulid": CROCKFORD, "uuid": "0123456789abcdef"}


def check_collations(database, expressions):
    """`expressions` has, for each name, the SQL that puts `{}` under that collation."""
    for table, digits in DIGITS.items():
        database.execute(f"CREATE TABLE {table} (n int, t varchar(3))")
        database.insert(table, enumerate(a + b + digits[-1] for a in digits for b in digits))

    def observe(expression):
        found = [table for table in DIGITS if database.value(
            f"SELECT count(*) FROM (SELECT n, row_number() OVER (ORDER BY {expression.format('t')},"
            f" n DESC) AS place FROM {table}) ranked WHERE place <> n + 1")]
        same = database.value("SELECT " + " = ".join(map(expression.format, ["'b'", "'B'"])))
        return found + ["case"] * same

    claims = Program(BUILD / "bin" / "collation_probe").lines(*expressions)
    observed = {name: observe(expression) for name, expression in expressions.items()}
    assert dict(zip(expressions, map(str.split, claims))) == observed
    assert ["ulid", "uuid"] in observed.values() and [] in observed.values()


def test_postgresql(postgresql):
    for locale in ["en-u-kn", "en-u-kn-false", "es-u-co-trad", "und-u-ks-level2"]:
        postgresql.execute(f'CREATE COLLATION "{locale}" '
                           f"(provider = icu, locale = '{locale}', deterministic = false)")
    # Regions follow their language, so one of each language and script is enough.
    names = postgresql.column("SELECT collname FROM pg_collation "
                              "WHERE collprovider = 'i' AND collname !~ '-[A-Z0-9]{2,3}-'")
    check_collations(postgresql, {name: f'{{}} COLLATE "{name}"' for name in names + ["C"]})


def test_mysql(mysql):
    name = "full_collation_name" if mysql.engine == "mariadb" else "collation_name"
    collations = mysql.rows(
        f"SELECT {name}, character_set_name "
        "FROM information_schema.collation_character_set_applicability "
        f"WHERE {name} NOT REGEXP '^(utf8mb3|utf16|utf32|ucs2)|nopad'")
    check_collations(mysql, {name: f"CONVERT({{}} USING `{charset}`) COLLATE `{name}`"
                             for name, charset in collations})
