"""Views, triggers, routines and grants are carried over only if they keep their meaning."""

from support.migration import Migration
from support.mysql_migration import SMALL, create, dump

SOLD = "CREATE VIEW sold (n, sale) AS SELECT n, order_id FROM items;\n"
CHANGE_MEANING = {
    "unlinked": "CREATE VIEW unlinked AS SELECT n FROM items WHERE order_id = 0",
    "newest": "CREATE VIEW newest AS SELECT name FROM orders ORDER BY id DESC LIMIT 1",
    "aliased": "CREATE VIEW aliased AS SELECT id AS k FROM orders GROUP BY k HAVING k > 1",
    "sorted": "CREATE VIEW sorted AS SELECT id AS k FROM orders ORDER BY k LIMIT 1",
    "derived": "CREATE VIEW derived AS SELECT COUNT(*) AS n FROM (SELECT * FROM items) d "
               "WHERE d.order_id = 0",
    "mixed": "CREATE VIEW mixed AS SELECT id FROM orders UNION SELECT n FROM items",
    "above": SOLD + "CREATE VIEW middle AS SELECT sale AS s FROM sold;\n"
                    "CREATE VIEW above AS SELECT 1 AS one FROM middle WHERE s > 1",
    "logged": "CREATE TRIGGER logged BEFORE INSERT ON items FOR EACH ROW SET NEW.n = NEW.order_id",
    "named": "CREATE FUNCTION named(id INT) RETURNS TEXT READS SQL DATA "
             "RETURN (SELECT name FROM orders o WHERE o.id = id)",
    "nightly": "CREATE EVENT nightly ON SCHEDULE EVERY 1 DAY DISABLE "
               "DO DELETE FROM orders WHERE id < 9",
    "not_first": "ALTER TABLE items ADD CONSTRAINT not_first CHECK (order_id <> 9)",
}


def test_kept_names_are_refused_for_each_use_that_may_change_its_meaning(small, db):
    create(db, ";\n".join(CHANGE_MEANING.values()))
    original = dump(db)
    reasons = small.refuses("dependent-objects", "run", "--yes", "--keep-names",
                            naming=CHANGE_MEANING)
    assert len(reasons) == len(small.json("plan", "--keep-names")["obstacles"]) == len(
        CHANGE_MEANING)
    assert dump(db) == original


def test_joins_and_what_the_user_has_checked_are_carried_over(small, db):
    create(db, SOLD + """
        CREATE VIEW totals AS SELECT o.id, MAX(name) AS name, COUNT(sale) AS sales
          FROM orders o JOIN sold ON sale = o.id WHERE n > 1 GROUP BY o.id;
        CREATE VIEW newest AS SELECT name FROM orders ORDER BY id DESC LIMIT 1;
        ALTER TABLE items ADD CHECK (order_id >= 0)""")
    small("run", "--yes", "--keep-names", "--checked=newest")
    assert db.rows("SELECT name, sales FROM totals ORDER BY 1") == [("b", 1), ("c", 1)]
    assert db.column("SELECT name FROM newest") == ["c"]


def test_a_routine_must_name_the_half_that_stays(small, db):
    count = ("CREATE FUNCTION linked() RETURNS INT READS SQL DATA "
             "RETURN (SELECT COUNT({}) FROM items)")
    db.execute(count.format("order_id"))
    small.through("switch")
    small.refuses("dependent-objects", "contract", "--yes", naming=["linked", "order_uid"])
    db.execute("DROP FUNCTION linked", count.format("order_uid"))
    small.refuses("dependent-objects", "rollback", naming=["linked", "order_uid"])
    small("contract", "--yes")
    assert db.value("SELECT linked()") == 3


def test_a_routine_that_cannot_be_read_is_not_taken_for_harmless(small, db, mysql):
    mysql.execute("CREATE PROCEDURE secret() DO 1")
    # From MariaDB 11.3, all privileges on a database include the reading of its routines.
    if any(name == "Show Create Routine" for name in mysql.column("SHOW PRIVILEGES")):
        mysql.execute(f"REVOKE SHOW CREATE ROUTINE ON {mysql.name}.* FROM {db.account}")
    small.refuses("dependent-objects", "run", "--yes", naming=["secret", "cannot be read"])
    small("run", "--yes", "--checked=secret")


def test_a_grant_on_an_integer_must_be_given_on_its_twin(idmill, mysql):
    create(mysql, SMALL)
    guest = mysql.role("SELECT (n, ORDER_ID) ON items")
    assert "were not checked" in Migration(idmill, mysql.owner())("plan")
    migration = Migration(idmill, mysql)
    (reason,) = migration.refuses("dependent-objects", "run", naming=["items.order_id"])
    assert migration.json("status")["drift"] == [reason]
    mysql.execute(reason.partition("run ")[2])
    migration("run", "--yes")
    assert guest.value("SELECT COUNT(order_uid) FROM items") == 3
