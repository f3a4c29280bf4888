"""Reads PostgreSQL's catalog, indexes and storage."""

import json
import re
from pathlib import Path

from oracle.side import original_names

CATALOG = Path(__file__).with_suffix(".sql").read_text()
NEW_TYPES = {"v7": "uuid", "v4": "uuid", "uuid": "uuid", "bigint": "bigint"}
# Each B-tree of a table, with an order and a condition under which it can answer.
INDEXES = """
    SELECT relname, pg_get_indexdef(oid, 1, true)
      || CASE WHEN indoption[0] & 1 = 1 THEN ' DESC' ELSE '' END
      || CASE WHEN indoption[0] & 2 = 2 THEN ' NULLS FIRST' ELSE ' NULLS LAST' END,
      coalesce(pg_get_expr(indpred, indrelid), 'true')
    FROM pg_index JOIN pg_class ON oid = indexrelid
    WHERE indrelid = %s::regclass AND relkind = 'i'
      AND pg_index_column_has_property(oid, 1, 'orderable')"""
# For a fault, bt_index_check raises an error, and verify_heapam returns a row.
AMCHECK = """
    SELECT ARRAY(SELECT msg FROM verify_heapam(t.oid)), (
      SELECT coalesce(string_agg(bt_index_check(indexrelid, true)::text, ''), '')
      FROM pg_index JOIN pg_class i ON i.oid = indexrelid JOIN pg_am am ON am.oid = i.relam
      WHERE indrelid = t.oid AND amname = 'btree' AND i.relkind = 'i')
    FROM pg_class t WHERE oid = %s::regclass AND relkind = 'r'"""


def tables_and_views(side):
    found = side.admin.rows("""
        SELECT relname, relkind IN ('v', 'm'), array_agg(attname::text)
        FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
        WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p', 'v', 'm')
        GROUP BY 1, 2""")
    return ({name: columns for name, is_view, columns in found if not is_view},
            [name for name, is_view, _ in found if is_view])


def catalog(side):
    return {tuple(key): facts for *key, facts in side.admin.rows(CATALOG)}


def with_original_names(found):
    text = re.sub(r"\b(\w*id) AS \1\b", r"\1", original_names(json.dumps(list(found.items()))))
    return {tuple(key): facts for key, facts in json.loads(text)}


def is_added_index(case, name):
    """Where the names change, a link that had no index of its own keeps its twin's."""
    return "same_names" not in case.traits and re.search(r"_idmill_idx\d*$", name)


def without_the_change_of_keys(side, found):
    """Leaves out just what a finished migration is meant to change."""
    case, kept = side.case, {}
    maps = [f"{table}_id_map" for table in case.schema.migrated]
    sequences = [f"{table}_id_seq" for table, column in case.changed if column == "id"]
    for (kind, holder, name), facts in with_original_names(found).items():
        if "rekey" in case.traits and (holder in maps or name in sequences):
            continue
        if kind == "index" and is_added_index(case, name):
            continue
        if kind == "sequence" and name in sequences and not side.contracted:
            facts |= {"seqtypid": "20", "seqmax": 2**63 - 1}
        elif kind == "column order":
            facts["names"] = [each for each in facts["names"] if not case.changes(holder, each)]
        elif kind == "column" and case.changes(holder, name):
            change_column(side, name, facts)
        elif kind == "column" and holder not in case.schema.tables and re.search(r"(^|_)id$", name):
            # A view's column follows the table's.
            facts |= {"type": None, "collation": None, "storage": None}
        if "uuid" in case.traits:
            # The server casts a varchar to compare it, and has no need to cast a uuid.
            facts = json.loads(re.sub(r"\(([\w.]*id)\)::text", r"\1", json.dumps(facts)))
        kept[kind, holder, name] = facts
    return kept


def change_column(side, name, facts):
    kind = side.case.variant.kind
    if not side.contracted:
        facts |= {"type": NEW_TYPES[kind], "collation": "-", "storage": "p"}
    if kind != "bigint":
        # The writes and probes judge what a default gives.
        facts["default"] = bool(facts["default"] or facts["identity"])
        facts["identity"] = None


def read_through_each_index(side, table, select):
    """Hides the table's other indexes in a transaction, which leaves the planner no choice."""
    admin = side.admin
    for index, order, condition in admin.rows(INDEXES, (table,)):
        if is_added_index(side.case, index):
            continue
        sql = f"{side.spell(select)} WHERE {condition} ORDER BY {order}"
        # With indcheckxmin, an index is unused until older writers have ended, in every database.
        admin.execute(f"""
            BEGIN; SET LOCAL enable_seqscan = off; SET LOCAL enable_sort = off;
            UPDATE pg_index
            SET indisvalid = indisvalid AND indexrelid = '{index}'::regclass, indcheckxmin = false
            WHERE indrelid = '{table}'::regclass""")
        # PostgreSQL 18 passes over a partial index whose condition every row must meet.
        assert condition != "true" or index in str(admin.rows(f"EXPLAIN {sql}")), sql
        rows = admin.rows(sql)
        admin.execute("ROLLBACK")
        yield index, sorted(tuple(map(side.as_text, row)) for row in rows)


def check_storage(side, tables):
    side.admin.execute("BEGIN", "CREATE EXTENSION amcheck")
    found = {table: side.admin.rows(AMCHECK, (table,)) for table in tables}
    side.admin.execute("ROLLBACK")
    return found
