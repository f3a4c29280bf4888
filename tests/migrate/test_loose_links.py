"""Links that no foreign key declares."""

import pytest

from support.migration import Migration, definitions, dump

KITCHEN = """
    CREATE TABLE recipes (id serial PRIMARY KEY, name text);
    CREATE TABLE users (id serial PRIMARY KEY, name text);
    CREATE TABLE attachments (id serial PRIMARY KEY, record_type text NOT NULL,
                              record_id int NOT NULL, name text);
    CREATE INDEX ON attachments (record_type, record_id);
    INSERT INTO recipes (name) SELECT 'r' || n FROM generate_series(1, 9) n;
    INSERT INTO users (name) SELECT 'u' || n FROM generate_series(1, 9) n;
    INSERT INTO attachments (record_type, record_id, name)
    SELECT 'Recipe', id, name FROM recipes UNION ALL SELECT 'User', id, name FROM users"""
RECIPES = ["--references", "attachments.record_id=recipes:Recipe"]
USERS = ["--references", "attachments.record_id=users:User"]


@pytest.mark.parametrize("kind", ["v7", "bigint"])
def test_a_likely_link_is_refused_while_it_can_be_followed(idmill, db, kind):
    db.execute("""
        CREATE TABLE orders (id serial PRIMARY KEY);
        INSERT INTO orders SELECT generate_series(1, 20);
        CREATE TABLE notes AS SELECT id AS order_id, id AS quantity FROM orders;
        CREATE TABLE imports AS SELECT id AS order_id FROM orders;
        CREATE TABLE feeds AS SELECT id + 5000 AS order_id FROM orders""")
    migration = Migration(idmill, db, "--kind", kind)
    assert [link.split()[0] for link in migration.json("plan")["likely_links"]] == [
        "public.imports.order_id", "public.notes.order_id"]
    migration("run", "--references", "notes.order_id")
    reasons = migration.refuses("unfollowed-links", "run", "--yes")
    assert [reason.split()[0] for reason in reasons] == ["public.imports.order_id"]
    assert migration.stage() == ("switched" if kind == "v7" else "verified")
    migration("run", "--yes", "--unrelated", "imports.order_id")
    assert migration.stage() == "contracted"


def test_switch_refuses_a_link_that_a_widening_would_leave_behind(idmill, db):
    db.execute("CREATE TABLE orders (id serial PRIMARY KEY); INSERT INTO orders VALUES (1), (2)",
               "CREATE TABLE notes AS SELECT id AS order_id FROM orders")
    migration = Migration(idmill, db, "--kind", "bigint")
    assert migration.json("plan")["obstacles"][0].startswith("switch will refuse")
    migration("run")
    migration.refuses("unfollowed-links", "switch", naming=["--references public.notes.order_id"])
    migration("run", "--references", "notes.order_id")
    migration("switch")
    db.execute("CREATE TABLE late AS SELECT id::int AS order_id FROM orders")
    assert "--column" in migration.json("plan")["warnings"][-1]
    migration("contract", "--yes")
    migration("run", "--yes", "--references", "late.order_id")
    assert wide_columns(db) == {"orders.id", "notes.order_id", "late.order_id"}


def wide_columns(db):
    return set(db.column("""SELECT table_name || '.' || column_name FROM information_schema.columns
                            WHERE table_schema = 'public' AND data_type = 'bigint'"""))


LEFT_BEHIND = """
    CREATE TABLE orders (id bigserial PRIMARY KEY); INSERT INTO orders VALUES (1), (2);
    CREATE TABLE users (id serial PRIMARY KEY); INSERT INTO users VALUES (1);
    CREATE TABLE others (order_id int REFERENCES orders);
    CREATE TABLE lines (id {key}, order_id int NOT NULL REFERENCES orders,
      user_id int REFERENCES users, gift_order_id int {more});
    INSERT INTO lines VALUES (1, 2, 1, 1)"""


@pytest.mark.parametrize("key, more, also", [
    ("int", "", set()), ("int", ", PRIMARY KEY (order_id, id)", set()),
    ("bigint PRIMARY KEY", "", set()), ("int PRIMARY KEY", "", {"lines.id"})])
def test_a_table_catches_up_with_its_wide_parents(idmill, db, key, more, also):
    db.execute(LEFT_BEHIND.format(key=key, more=more))
    before, expected = wide_columns(db), definitions(db, "lines")
    Migration(idmill, db, "--kind", "bigint", table="lines")("run", "--yes")
    assert wide_columns(db) - before == {"lines.order_id", *also}
    assert (definitions(db, "lines"), db.value("SELECT order_id FROM lines")) == (expected, 2)


@pytest.mark.parametrize("key", ["int", "bigint"])
def test_a_link_is_widened_on_its_own(idmill, db, key, twins):
    db.execute(LEFT_BEHIND.format(key=f"{key} PRIMARY KEY", more=""),
               "CREATE TABLE parts (line_id int REFERENCES lines)",
               "CREATE TABLE notes AS SELECT 1 AS line_id")
    before, original = wide_columns(db), dump(db)
    lines = Migration(idmill, db, "--kind", "bigint", table="lines", twins=twins)
    lines.refuses("unsupported-schema", "run", "--column=user_id", naming=["migrate public.users"])
    lines.refuses("not-found", "run", "--column=nothing")
    lines("run", "--column=order_id")
    lines.refuses("other-options", "run", "--column=gift_order_id")
    lines("switch")
    assert "public.lines.order_id is bigint" in lines("status")
    lines("rollback")
    assert dump(db) == original
    for column in ["order_id", "gift_order_id", "gift_order_id"]:
        lines("run", "--yes", "--column", column)
    assert wide_columns(db) - before == {"lines.order_id", "lines.gift_order_id"}


def test_a_polymorphic_link_is_followed_only_by_its_type(idmill, db):
    db.execute(KITCHEN)
    original = dump(db)
    recipes = Migration(idmill, db, table="recipes")
    offer = "--references 'public.attachments.record_id=public.recipes:Recipe'"
    assert offer in recipes("plan")
    for step in ["plan", "expand"]:
        recipes.refuses("bad-option", step, "--references", "attachments.record_id", naming=[offer])
    recipes("run", *RECIPES)
    recipes("rollback")
    assert dump(db) == original

    recipes("run", *RECIPES)
    db.execute("INSERT INTO attachments (record_type, record_id, name) "
               "VALUES ('User', 1, 'u1'), ('Recipe', 1, 'r1')",
               "UPDATE attachments SET record_type = 'User', name = 'u2' WHERE name = 'r2'",
               "UPDATE attachments SET record_type = 'Recipe', name = 'r3' WHERE name = 'u3'")
    recipes("run", "--yes")
    assert db.rows("""
        SELECT count(*), count(record_uid), count(r.uid), count(u.id) FROM attachments a
        LEFT JOIN recipes r ON (r.uid, r.name) = (record_uid, a.name)
        LEFT JOIN users u ON (u.id, u.name) = (record_id, a.name)""") == [(20, 10, 10, 10)]


def test_a_polymorphic_link_whose_types_all_move_keeps_its_name(idmill, db):
    db.execute(KITCHEN)
    both = Migration(idmill, db, "--all", "--keep-names", *RECIPES, *USERS, table=None)
    both("run")
    db.execute("SET search_path = idmill_next, public",
               "INSERT INTO attachments (record_type, record_id, name) SELECT 'User', id, name "
               "FROM users WHERE name = 'u1'",
               "UPDATE attachments a SET (record_type, record_id, name) = "
               "(SELECT 'User', id, name FROM users WHERE name = 'u7') WHERE name = 'r2'")
    both("run", "--yes")
    assert db.value("""
        SELECT count(*) FROM attachments a JOIN (
          SELECT 'Recipe', id, name FROM recipes UNION ALL SELECT 'User', id, name FROM users
        ) p (type, id, name) ON (type, p.id, p.name) = (record_type, record_id, a.name)""") == 19


@pytest.mark.parametrize("end", [["run", "--yes"], ["rollback"]])
def test_a_link_can_join_after_switch(small, db, end):
    db.execute("CREATE TABLE notes AS SELECT id AS order_id, name FROM orders")
    small("run", "--keep-names")
    small("switch")
    db.execute("CREATE TABLE refunds (order_id int REFERENCES orders (id), name text)",
               "INSERT INTO refunds TABLE notes")
    assert "notes.order_id" in small.json("plan")["likely_links"][0]
    small("run", "--references", "notes.order_id")
    small(*end)
    assert db.rows("""
        SELECT DISTINCT pg_typeof(id)::text, count(*) OVER () FROM orders o
        JOIN (TABLE notes UNION ALL TABLE refunds) c ON (order_id, c.name) = (o.id, o.name)
        """) == [("bigint" if end == ["rollback"] else "uuid", 40)]


def test_following_one_type_does_not_strand_another_that_names_no_table(idmill, db):
    db.execute(KITCHEN, "UPDATE attachments SET record_type = 'Cook' WHERE record_type = 'User'")
    both = Migration(idmill, db, "--all", *RECIPES, table=None)
    both.refuses("unfollowed-links", "run", "--yes",
                 naming=["--references 'public.attachments.record_id=TABLE:Cook'"])
    both("run", "--yes", "--references", "attachments.record_id=users:Cook")
    assert db.value("SELECT count(*) FROM attachments a JOIN users u "
                    "ON (u.uid, u.name) = (record_uid, a.name)") == 9


def test_an_empty_polymorphic_link_is_not_taken_for_a_plain_one(idmill, db):
    db.execute(KITCHEN, "DELETE FROM attachments",
               "CREATE TABLE variant_records (id serial PRIMARY KEY)")
    every = Migration(idmill, db, "--all", table=None)
    assert "attachments.record_id is polymorphic, and has no rows" in every("plan")
    every.refuses("bad-option", "expand", "--references", "attachments.record_id=variant_records",
                  naming=["attachments.record_id"])


def test_a_key_that_is_a_link_without_a_foreign_key_takes_its_parents_ids(idmill, db):
    db.execute("""
        CREATE TABLE users (id serial PRIMARY KEY, name text);
        CREATE TABLE profiles (user_id int PRIMARY KEY, name text);
        CREATE TABLE avatars (id int PRIMARY KEY REFERENCES profiles, name text);
        INSERT INTO users (name) SELECT 'u' || n FROM generate_series(1, 9) n;
        INSERT INTO profiles TABLE users;
        INSERT INTO avatars TABLE users""")
    every = Migration(idmill, db, "--all", "--keep-names", table=None)
    offer = every.json("plan")["likely_links"][0].split()[-2:]
    assert offer == ["--references", "public.profiles.user_id"]
    assert every.json("plan", *offer)["passed_over"] == []
    every("run", "--yes", *offer)
    assert db.rows("SELECT pg_typeof(id)::text, count(*) FROM users "
                   "JOIN profiles p USING (name) JOIN avatars USING (id, name) "
                   "WHERE user_id = id GROUP BY 1") == [("uuid", 9)]


def test_all_passes_over_a_key_that_may_be_data(idmill, db):
    db.execute("CREATE TABLE totals (year int PRIMARY KEY)",
               'CREATE TABLE regions ("RegionID" int PRIMARY KEY)',
               "CREATE TABLE us_states (state_id int PRIMARY KEY)",
               "CREATE TABLE github_logins (account_id int PRIMARY KEY)",
               "CREATE TABLE shippers (id int PRIMARY KEY)",
               "CREATE TABLE tickets (ticket int GENERATED ALWAYS AS IDENTITY PRIMARY KEY)")
    passed = Migration(idmill, db, "--all", table=None).json("plan")["passed_over"]
    assert [each["table"] for each in passed] == ["public.github_logins", "public.totals"]
    assert all("may be data" in each["reason"] for each in passed)
    assert Migration(idmill, db, table="totals").json("plan")["tables"] == ["public.totals"]
