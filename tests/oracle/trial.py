"""Migrates the subject, leaves the control alone, treats them alike, and compares them."""

import json
import re
from contextlib import ExitStack
from dataclasses import dataclass
from subprocess import TimeoutExpired

from oracle.comparisons import COMPARISONS, engine_of
from oracle.rows import Probe
from oracle.side import ERRORS, ORIGINAL, ROLES, Build, Error, Side
from oracle.writes import Writer

WRITES_PER_STEP = 6
OPTIONS = ["--json", "--yes", "--guard-triggers", "--batch-size=5", "--give-up-after=60s",
           "--quiet-for=0s"]
TWINS = Build("the new build", names_twins=True)
PUBLISHED = Build("the new build", search_path="idmill_next, public")
# These mean that the test could not run, and say nothing of the schema.
NO_VERDICT = {"gave-up", "bad-option", "not-found", "bad-state", "wrong-stage", "other-options"}


class Harm(Exception):
    pass


@dataclass
class Outline:
    """What there is to compare, according to the control."""

    tables: dict
    views: list
    probes: list
    contracted: bool


def builds_after(step, traits):
    """The versions of the application that the manual says will work."""
    if "retype" in traits or ("keep_names" in traits and "innodb" in traits):
        return [ORIGINAL]
    new = PUBLISHED if "published" in traits else TWINS
    return {"verify": [ORIGINAL, new], "switch": [ORIGINAL, new], "contract": [new],
            "cleanup": [new]}.get(step, [ORIGINAL])


def errors_in(result):
    return [part for part in (result if isinstance(result, list) else [result])
            if isinstance(part, Error)]


def show_difference(key, expected, found):
    if isinstance(expected, dict) and isinstance(found, dict):
        differing = [name for name in expected if expected[name] != found.get(name)]
        expected, found = ({name: facts.get(name) for name in differing}
                           for facts in (expected, found))
    while isinstance(expected, list) and isinstance(found, list):
        only = [[part for part in one if part not in other]
                for one, other in [(expected, found), (found, expected)]]
        if list(map(len, only)) != [1, 1]:
            expected, found = only if any(only) else (expected, found)
            break
        (expected,), (found,) = only
    return f"  {key}\n    expected {expected!s:.600}\n    found    {found!s:.600}"


def differences(expected, found):
    return [show_difference(key, expected.get(key, "nothing"), found.get(key, "nothing"))
            for key in expected | found if expected.get(key) != found.get(key)
            and not (isinstance(key, Probe) and key.may_fail and errors_in(found[key]))]


class Trial:
    def __init__(self, idmill, case, fresh_database):
        self.idmill, self.case, self.fresh_database = idmill, case, fresh_database
        self.log, self.applied, self.refused_changes = [], list(case.features), []
        self.builds = [ORIGINAL]

    def run(self):
        """Returns "finished", or the step that refused and its code."""
        try:
            with ExitStack() as stack:
                self.set_up(stack)
                return self.migrate()
        except (Harm, AssertionError, KeyError, TimeoutExpired, *ERRORS) as error:
            # A server that has stopped fails the clean-up too, but the first error says more.
            while error.__context__:
                error = error.__context__
            raise Harm("\n".join([str(self.case), *self.log, f"{type(error).__name__}: {error}"])
                       ) from error

    def set_up(self, stack):
        subject = self.fresh_database()
        stack.callback(subject.drop)
        control = self.fresh_database()
        stack.callback(control.drop)
        users = {"owner": subject.owner(), **{role: subject.role() for role in ROLES}}
        owned = f"{control.name}.*" if "innodb" in self.case.traits else "SCHEMA public"
        control.execute(f"GRANT ALL ON {owned} TO {users['owner'].account}")
        if "innodb" in self.case.traits:
            control.execute(f"GRANT PROCESS ON *.* TO {users['owner'].account}")
        logins = {role: (user.user, user.password) for role, user in users.items()}
        self.subject, self.control = (Side(self.case, db, logins) for db in (subject, control))
        for side in (self.control, self.subject):
            side.keys = {f"{table.name}{number + 1}": key
                         for table in self.case.schema.tables.values()
                         for number, key in enumerate(table.keys)}
            side.define(self.case.setup)
            side.read_keys()
        self.writer = Writer(self.case.schema, self.control)

    def migrate(self):
        for step in self.case.steps:
            if code := self.take_after_changes(step):
                self.give_up(step)
                return f"{step}: {code}"
            if code := self.change_schema(step):
                self.give_up("verify")
                return f"verify: {code}"
            self.write()
            self.compare(step, last=step == self.case.steps[-1])
        return "finished"

    def give_up(self, refused):
        """After a refusal the way back is open, unless the user's own DDL stands in it."""
        if refused == "cleanup":
            raise Harm("cleanup refused")
        stuck = refused == "rollback" or (refused != "expand" and self.take("rollback"))
        if stuck and not any(re.match("ALTER|CREATE|DROP", sql) for row in self.applied
                             if row not in self.case.features for sql in row.sql):
            raise Harm("rollback refused, although the schema is as idmill left it")
        if not stuck:
            self.write()
        self.compare("switch", last=not stuck)

    def take_after_changes(self, step):
        """A copy that the user's DDL has outdated is refused, until `backfill` makes it anew."""
        code = self.take(step)
        if code and {"innodb", "retype"} <= self.case.traits and "`backfill`" in self.log[-1]:
            return self.take("backfill") or self.take(step)
        return code

    def take(self, step):
        """Returns the code of a refusal, which must have changed nothing."""
        self.log.append(f"-- idmill db migrate {step}")
        catalog = engine_of(self.subject).catalog
        before = catalog(self.subject)
        result = self.idmill.run(
            "db", "migrate", step, self.subject.owner.url, *self.case.options, *OPTIONS,
            *self.case.variant.routing * (step == "expand"), timeout=600)
        if result.returncode == 0:
            self.builds = builds_after(step, self.case.traits)
            self.subject.has_both_halves = self.builds == [ORIGINAL, TWINS]
            self.subject.contracted |= step == "contract"
            return None
        self.log.append(f"-- {result.stdout or result.stderr}")
        code = json.loads(result.stdout or "{}").get("refusal", {}).get("code")
        if not code or code in NO_VERDICT:
            raise Harm(f"{step} failed")
        if changed := differences(before, catalog(self.subject)):
            raise Harm("\n".join([f"{step} refused, but changed the catalog", *changed]))
        return code

    def change_schema(self, step):
        """DDL that the subject refuses with an error is no harm, and the control is spared it.

        Returns the code of a refusal by the step that follows a change.
        """
        for change in self.case.ddl_after(step):
            self.subject.use(self.builds[-1] if change.by_new_build else ORIGINAL)
            self.log += [f"{sql};" for sql in change.sql]
            try:
                self.subject.define(change.sql)
            except ERRORS as error:
                self.log.append(f"-- That failed: {error}")
                self.refused_changes.append(change.name)
                continue
            self.control.define(change.sql)
            self.control.read_keys()
            self.applied.append(change)
            follows = change.then and (PUBLISHED in self.builds or step == "switch")
            if follows and change.remedy:
                if not self.take(change.then):
                    raise Harm(f"{change.then} did not refuse")
                self.subject.use(ORIGINAL)
                self.subject.define(change.remedy)
            if follows and (code := self.take(change.then)):
                return code
        return None

    def write(self):
        for build in self.builds:
            self.subject.use(build)
            for _ in range(WRITES_PER_STEP // len(self.builds)):
                sql = self.writer.next()
                self.log.append(f"{sql}; -- by {build.name}")
                if "mysql" in self.case.traits:
                    # After a NULL has failed in a table with a BEFORE INSERT trigger, MySQL refuses
                    # the next UPDATE of that column too, until it opens the table again.
                    self.control.admin.execute(f"FLUSH TABLES {', '.join(self.case.schema.tables)}")
                self.expect_same("a write", *({sql: side.run(sql)}
                                              for side in (self.control, self.subject)))
                if sql.startswith("INSERT"):
                    self.control.read_keys()
                    self.subject.read_keys()

    def compare(self, step, last):
        tables, views = engine_of(self.control).tables_and_views(self.control)
        # Only whole tables are published, so until the end a partition is read through its table.
        outline = Outline(
            {name: tables[name] for name in tables
             if name not in self.case.ignored and (last or "_" not in name)}, views,
            [probe for row in self.applied for probe in row.probes], self.subject.contracted)
        due = [each for each in COMPARISONS if last or step in each.after]
        expected = [each.observe(self.control, outline) for each in due]
        for build in self.builds:
            self.subject.use(build)
            for each, wanted in zip(due, expected, strict=True):
                self.expect_same(f"{each.name}, for {build.name}", wanted,
                                 each.observe(self.subject, outline))

    def expect_same(self, what, expected, found):
        mistakes = [(key, error) for key, result in expected.items() for error in errors_in(result)
                    if not error.by_rule]
        assert not mistakes, f"the test's own SQL is wrong: {mistakes}"
        if differing := differences(expected, found):
            raise Harm("\n".join([f"The databases differ in {what}:", *differing[:8]]))
