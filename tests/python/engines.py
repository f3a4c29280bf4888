"""What the tests of the ORMs ask of a real database."""

import idmill


def advised_type(database, ulid=False):
    advice = idmill.advise(sorted=True, distributed=True, ulid_in_use=ulid, engine=database.engine)
    return advice["definition"].splitlines()[1].split()[1].lower()


def column_type(database, table, column):
    sql = {
        "sqlite": "SELECT type FROM pragma_table_info(%s) WHERE name = %s",
        "postgresql": "SELECT data_type FROM information_schema.columns"
                      " WHERE table_name = %s AND column_name = %s",
    }.get(database.engine, "SELECT column_type FROM information_schema.columns"
          " WHERE table_schema = database() AND table_name = %s AND column_name = %s")
    return database.value(sql, (table, column)).lower()


def seeks_in_index(engine, cursor, sql, *parameters):
    """Whether the plan of a query goes to a range of the primary key."""
    if engine == "postgresql":
        cursor.execute("SET enable_seqscan = off")
    cursor.execute(f"EXPLAIN {'QUERY PLAN' * (engine == 'sqlite')} {sql}", *parameters)
    mark = {"sqlite": "SEARCH", "postgresql": "Index Cond"}.get(engine, "range")
    return mark in str(cursor.fetchall())
