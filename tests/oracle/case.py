"""Turns a seed into a schema, a migration, and the DDL between its steps."""

from dataclasses import dataclass

from oracle import ddl
from oracle.changes import CHANGES
from oracle.features import FEATURES
from oracle.model import Schema
from oracle.open_faults import is_left_out
from oracle.rows import fits
from oracle.shapes import SHAPES
from support.migration import NO_TIME_TO_REWRITE

KINDS = ["v7", "v4", "bigint", "uuid"]
STEPS = ["expand", "backfill", "verify", "switch"]
ROWS = SHAPES + FEATURES + CHANGES
# So many seeds in a row have every kind, with and without --keep-names, and each ending.
VARIANTS = 16
CHANCES = [(SHAPES, 0.25), (FEATURES, 0.35), (CHANGES, 0.25)]


@dataclass(frozen=True)
class Variant:
    engine: str
    seed: int

    @property
    def kind(self):
        return KINDS[self.seed % 4]

    @property
    def traits(self):
        """The words that a row's `needs` can use.

        postgresql, or innodb with mysql or mariadb; the kind, and rekey or retype; keep_names;
        same_names if the columns end with their old names; published if views in idmill_next stand
        for the tables; contract or rollback.
        """
        rekey, keep = self.kind in ("v7", "v4"), self.seed // 4 % 2 == 1
        postgresql = self.engine == "postgresql"
        return {word for word, holds in {
            self.engine: True, "innodb": not postgresql, self.kind: True, "rekey": rekey,
            "retype": not rekey, "keep_names": keep, "same_names": keep or not rekey,
            "published": keep and rekey and postgresql,
            "rollback" if self.seed // 8 % 3 == 1 else "contract": True}.items() if holds}

    @property
    def routing(self):
        """The options of `expand` that widen all tables by twins, or some, or none.

        --keep-names changes nothing for bigint, so its seeds are the ones that take twins.
        """
        if self.kind != "bigint" or self.engine != "postgresql":
            return []
        if "keep_names" in self.traits:
            return [NO_TIME_TO_REWRITE]
        # That is time enough only for a table with few indexes.
        return ["--lock-timeout=11ms"] * (self.seed // VARIANTS % 2)

    def allows(self, row):
        return fits(row.needs, self.traits) and not is_left_out(row.name, self.traits)


class Case:
    """With `only`, it has the rows of those names, and not the ones that its seed would pick."""

    def __init__(self, variant, only=None):
        self.variant, self.traits, self.only = variant, variant.traits, only
        self.schema = Schema(variant.seed, self.traits)
        self.rows = [row for table, chance in CHANCES for row in table
                     if variant.allows(row) and self.picks(row, chance)]
        self.steps = self.choose_steps()
        for row in self.rows:
            if row in SHAPES:
                row.sql[0](self.schema)
        self.features = [row for row in self.rows if row not in CHANGES]
        self.setup = ddl.statements(self.schema) + [
            sql for row in self.rows for sql in (row.sql if row in FEATURES else row.before)]
        self.changed = self.schema.changed_columns() | {
            tuple(name.split(".")) for row in self.rows for name in row.changed}
        self.ignored = {name for row in self.rows for name in row.ignores}
        self.options = [
            f"--kind={variant.kind}", *["--keep-names"] * ("keep_names" in self.traits),
            *self.schema.options(), *(option for row in self.rows for option in row.options)]
        if not any(row.by_position for row in self.rows):
            self.options.append("--reorder-columns")

    def picks(self, row, chance):
        if self.only is not None:
            return row.name in self.only
        # Faults of the storage engine depend on the indexes, so most cases have some.
        chance = 0.8 if row.name == "indexes" else chance
        return not row.alone and self.schema.dice(row.name).random() < chance

    def choose_steps(self):
        if "contract" in self.traits:
            return [*STEPS, "contract", "cleanup"]
        taken = self.schema.dice("last step").choice([1, 2, 3, 4, 4, 4])
        return [*(STEPS if any(row.alone for row in self.rows) else STEPS[:taken]), "rollback"]

    def changes(self, table, column):
        """Whether the migration changes the column. A partition is named TABLE_SOMETHING."""
        return (table.partition("_")[0], column) in self.changed

    def ddl_after(self, step):
        return [row for row in self.rows if row in CHANGES
                and self.schema.dice(f"time of {row.name}").choice(row.after) == step]

    def __str__(self):
        only = f" IDMILL_ORACLE_ONLY='{','.join(self.only)}'" if self.only is not None else ""
        return "\n".join([
            f"-- Seed {self.variant.seed} on {self.variant.engine}: {' '.join(self.options)}",
            f"-- Rows: {', '.join(row.name for row in self.rows)}",
            f"-- To repeat: IDMILL_ORACLE_SEEDS={self.variant.seed}{only} "
            "pytest-3 tests/oracle -k ordinary",
            *(f"{sql};" for sql in self.setup)])
