"""Reads and winds back the record of writes by integers alone, on either engine."""


def recorded(migration):
    """The tables that `status` shows as written by integers, and with a ? those without a key."""
    marks = {"last_at": "", "last_keyless_at": "?"}
    return {entry["table"].partition(".")[2] + mark
            for entry in migration.json("status")["integer_writes"]
            for field, mark in marks.items() if entry[field]}


def clocks(db):
    """The sequences or the table of the record."""
    return db.column(
        "SELECT sequencename FROM pg_sequences WHERE sequencename ~ '^idmill_.*_wrote_'"
        if db.engine == "postgresql" else "SHOW TABLES LIKE 'idmill%wrote%'")


def rewrite(db, value):
    """Gives each clock the SQL `value`, in which `written` is its present one."""
    for name in clocks(db):
        db.execute(f"SELECT setval('{name}', {value}) FROM {name} AS clock (written)"
                   if db.engine == "postgresql" else f"UPDATE {name} SET written = {value}")


def let_pass(db, seconds):
    sign = "CASE WHEN written > 0 THEN 1 WHEN written < 0 THEN -1 ELSE 0 END"
    rewrite(db, f"written - {seconds} * {sign}")


def effect_of(migration, writer, *statements):
    """What the record shows of these statements alone, from a new connection."""
    rewrite(migration.db, "0")
    writer.reconnect()
    writer.execute(*statements)
    return recorded(migration)
