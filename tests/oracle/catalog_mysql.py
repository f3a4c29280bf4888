"""Reads the catalog, indexes and storage of MySQL and MariaDB."""

import re

from oracle.side import original_names
from support.mysql_migration import moves_columns_instantly

COLUMN = re.compile(r"(?P<type>\w+(\(\d+\))?( unsigned)?)(?P<rest>.*)")
KEY_DEFAULT = re.compile(r" AUTO_INCREMENT| DEFAULT (?!NULL).*?(?= COMMENT |$)")
OTHER_OBJECTS = """
    SELECT 'trigger', EVENT_OBJECT_TABLE, TRIGGER_NAME, CONCAT_WS(' ', ACTION_TIMING,
      EVENT_MANIPULATION, ACTION_ORDER, DEFINER, SQL_MODE, ACTION_STATEMENT)
    FROM information_schema.TRIGGERS WHERE TRIGGER_SCHEMA = DATABASE();
    SELECT 'routine', '', ROUTINE_NAME, CONCAT_WS(' ', DEFINER, SECURITY_TYPE, ROUTINE_DEFINITION)
    FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE();
    SELECT 'grant', Table_name, User, Table_priv FROM mysql.tables_priv WHERE Db = DATABASE();
    SELECT 'grant', Table_name, CONCAT(User, ' ', Column_name), Column_priv
    FROM mysql.columns_priv WHERE Db = DATABASE()""".split(";")


def tables_and_views(side):
    found = side.admin.rows("SHOW FULL TABLES")
    return ({name: side.admin.column(f"SHOW COLUMNS FROM {name}")
             for name, kind in found if kind != "VIEW"},
            [name for name, kind in found if kind == "VIEW"])


def table_parts(table, definition):
    _, *lines, options = (line.strip().rstrip(",") for line in re.split(r"\n(?=  |\))", definition))
    columns = dict(line[1:].split("` ", 1) for line in lines if line.startswith("`"))
    return {("table", table, ""): re.sub(r" AUTO_INCREMENT=\d+", "", options),
            ("column order", table, ""): " ".join(columns),
            **{("column", table, name): rest for name, rest in columns.items()},
            **{("key", table, line): "" for line in lines if not line.startswith("`")}}


def catalog(side):
    found = {tuple(key): str(facts)
             for sql in OTHER_OBJECTS for *key, facts in side.admin.rows(sql)}
    for name, kind in side.admin.rows("SHOW FULL TABLES"):
        definition = side.admin.rows(f"SHOW CREATE TABLE `{name}`")[0][1]
        found |= ({("view", name, ""): definition} if kind == "VIEW"
                  else table_parts(name, definition))
    return {key: facts.replace(f"`{side.admin.name}`.", "") for key, facts in found.items()}


def without_the_change_of_keys(side, found):
    """Leaves out just what a finished migration is meant to change."""
    maps = [f"{table}_id_map" for table in side.case.schema.migrated]
    reordered = "rekey" in side.case.traits and not moves_columns_instantly(side.admin)
    kept = {}
    for key, facts in found.items():
        (kind, table, name), facts = map(original_names, key), original_names(facts)
        if kind == "column" and (table, name) in side.case.changed:
            facts = change_column(side, facts)
        elif kind == "column order" and reordered:
            facts = " ".join(each for each in facts.split()
                             if (table, each) not in side.case.changed)
        if table not in maps:
            kept[kind, table, name] = facts
    return kept


def change_column(side, definition):
    column = COLUMN.match(definition)
    if "bigint" in side.case.traits:
        narrow = "bigint" if side.contracted else "int"
        return re.sub(rf"^{narrow}(\(\d+\))?", "bigint", definition)
    new_type = "uuid" if "mariadb" in side.case.traits else "binary(16)"
    # The writes and probes judge what a default gives.
    return (column["type"] if side.contracted else new_type) + KEY_DEFAULT.sub(
        " DEFAULT a key", column["rest"])


def read_through_each_index(side, table, select):
    for index, column in side.admin.rows("""
            SELECT INDEX_NAME, COLUMN_NAME FROM information_schema.STATISTICS
            WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = %s AND SEQ_IN_INDEX = 1
              AND INDEX_TYPE = 'BTREE' AND COLUMN_NAME IS NOT NULL""", (table,)):
        yield index, side.run(f"{select} FORCE INDEX (`{index}`) ORDER BY `{column}`")


def check_storage(side, tables):
    return {table: [row[2:] for row in side.admin.rows(f"CHECK TABLE {table} EXTENDED")]
            for table in tables}
