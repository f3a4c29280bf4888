"""Drives `idmill db migrate`, and looks at what it did."""

import json
import re
import subprocess

from support.program import ROOT

STEPS = ["expand", "backfill", "verify", "switch", "contract"]
NO_TIME_TO_REWRITE = "--lock-timeout=1ms"

SMALL_SCHEMA = """
    CREATE TABLE orders (id bigserial PRIMARY KEY, name text, created_at timestamptz DEFAULT now());
    CREATE TABLE items (id serial PRIMARY KEY, order_id bigint NOT NULL REFERENCES orders, n int);
    INSERT INTO orders (name) SELECT 'o' || n FROM generate_series(1, 20) n;
    INSERT INTO items (order_id, n) SELECT id, id FROM orders"""

SHOP_SCHEMA = (ROOT / "tests" / "migrate" / "shop.sql").read_text()
LABELS = '"Order ""Labels"""'
# Each link of the shop: its table, integer, twin, and the column with its parent's tag.
SHOP_LINKS = [
    ("orders", "previous_id", "previous_uid", "previous_tag"),
    ("items", "order_id", "order_uid", "tag"),
    ("items", "gift_order_id", "gift_order_uid", "gift_tag"),
    (LABELS, '"orderId"', '"orderUid"', "tag"),
    ("events", "order_id", "order_uid", "tag"),
]


def milliseconds(uuid):
    assert uuid.version == 7
    return uuid.int >> 80


class Migration:
    """`options` go to every step. With no `table`, they must name the tables.

    With `twins`, the steps that choose how a table is widened have no time to rewrite one.
    """

    consents = ["--reorder-columns", "--quiet-for=0s"]

    def __init__(self, idmill, db, *options, table="orders", twins=False):
        self.idmill, self.db, self.options, self.table = idmill, db, options, table
        self.url, self.twins = db.url, twins

    def arguments(self, step, *more):
        table = ["--table", self.table] if self.table else []
        haste = [NO_TIME_TO_REWRITE] * (self.twins and step in ("plan", "expand", "run"))
        return ["db", "migrate", step, self.url, *table, *self.consents, *self.options, *haste,
                *more]

    def __call__(self, step, *more, **options):
        return self.idmill(*self.arguments(step, *more), **options)

    def json(self, step, *more):
        return json.loads(self.idmill.run(*self.arguments(step, "--json", *more)).stdout)

    def refuses(self, code, step, *more, naming=(), **options):
        """The reasons of a step that must be refused with `code`, and mention all of `naming`."""
        result = self.idmill.run(*self.arguments(step, "--json", *more), **options)
        assert result.returncode == 1 and result.stdout, (result.stdout, result.stderr)
        refusal = json.loads(result.stdout)["refusal"]
        text = "\n".join([refusal["message"], *refusal["reasons"]])
        assert refusal["code"] == code, text
        assert [name for name in naming if name not in text] == [], text
        assert refusal["message"].splitlines()[0] in result.stderr, (text, result.stderr)
        return refusal["reasons"]

    def through(self, last, start="expand"):
        for step in STEPS[STEPS.index(start):STEPS.index(last) + 1]:
            self(step, *["--yes"] * (step == "contract"))

    def start(self, step, *more, **options):
        """The running process, which is killed if it outlives the test."""
        process = subprocess.Popen([self.idmill.path, *self.arguments(step, *more)], text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)
        self.db.cleanup.enter_context(process)
        self.db.cleanup.callback(process.kill)
        return process

    def stage(self):
        return re.search(r" is (.*)\.", self("status"))[1]


def finish(process):
    """The messages of a process that must succeed."""
    messages = process.communicate(timeout=120)[1]
    assert process.returncode == 0, messages
    return messages


def dump(db):
    text = subprocess.run([db.bin / "pg_dump", "--schema-only", db.url], check=True,
                          capture_output=True, text=True).stdout
    # Newer releases of pg_dump print a random key on these lines.
    return re.sub(r"(?m)^\\(un)?restrict .*$", "", text)


def definitions(db, table):
    """The table's constraints and indexes, by name."""
    return dict(db.rows("""
        SELECT relname, regexp_replace(pg_get_indexdef(oid), ' INDEX .* USING', '')
        FROM pg_index JOIN pg_class ON oid = indexrelid WHERE indrelid = %s::regclass
        UNION ALL
        SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint
        WHERE conrelid = %s::regclass AND contype NOT IN ('n', 't')""", (table, table)))


def wrong_shop_links(db, integers=True, uuids=True):
    """Judges each key by the tags, which no migration touches."""
    wrong = []
    for table, integer, twin, tag in SHOP_LINKS:
        for column, key in [(integer, "id")] * integers + [(twin, "uid")] * uuids:
            wrong += db.rows(f"""
                SELECT c.* FROM {table} c
                LEFT JOIN orders p ON p.{key} = c.{column}
                LEFT JOIN orders meant ON meant.tag = c.{tag}
                WHERE p.tag IS DISTINCT FROM meant.tag
                  OR (c.{column} IS NOT NULL AND p.tag IS NULL)""")
    return wrong
