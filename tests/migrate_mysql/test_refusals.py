"""What cannot be done online, or would break."""

import pytest

from support.migration import Migration
from support.mysql_migration import SMALL, create, dump, skip_unless_triggers_are_copied
from support.server_process import free_port
from support.waiting import wait_until


@pytest.mark.parametrize("change, names", [
    ("ALTER TABLE orders ADD UID INT", "orders --column"),
    ("ALTER TABLE items ADD Order_Uid INT", "items --column"),
    ("ALTER TABLE items DROP id, ADD UNIQUE KEY once (order_id)", "items once"),
    ("ALTER TABLE orders ADD UNIQUE (name, id);\nALTER TABLE items ADD name VARCHAR(20), ADD "
     "FOREIGN KEY (name, order_id) REFERENCES orders (name, id) ON UPDATE CASCADE", "items"),
    ("DROP TABLE items;\nALTER TABLE orders ENGINE = MyISAM", "orders MyISAM"),
    ("DROP TABLE items;\nALTER TABLE orders PARTITION BY HASH (id) PARTITIONS 2", "orders"),
    ("ALTER TABLE orders MODIFY id INT AUTO_INCREMENT INVISIBLE", "orders.id invisible"),
    pytest.param("ALTER TABLE items " + ", ".join(f"ADD c{n} BOOL" for n in range(1014)),
                 "items 1,017", id="columns"),
    pytest.param("ALTER TABLE items " + ", ".join(
        f"ADD c{n} INT, ADD KEY (order_id, c{n})" for n in range(32)), "items 64", id="indexes"),
    pytest.param("ALTER TABLE items " + ", ".join(f"ADD c{n} BINARY(252)" for n in range(32))
                 + ", ADD rest BINARY(14)", "items 8,126", id="page"),
    ("ALTER TABLE items ADD note VARBINARY(65510)", "items 65,535"),
    ("ALTER TABLE items ADD note VARBINARY(3060), ADD KEY wide (order_id, note)", "wide 3,072"),
])
def test_a_table_that_cannot_change_online_is_refused_untouched(small, db, change, names):
    create(db, change)
    original = dump(db)
    for step in ["plan", "expand"]:
        small.refuses("unsupported-schema", step, naming=names.split())
    assert dump(db) == original


@pytest.mark.parametrize("change, name", [
    ("CREATE VIEW sales AS SELECT i.order_id FROM items i", "sales"),
    ("ALTER TABLE items ADD CONSTRAINT odd CHECK (order_id <> n + 9)", "odd"),
    ("ALTER TABLE items ADD later INT AS (order_id + 1) STORED", "later"),
    ("CREATE TRIGGER stamp AFTER INSERT ON items FOR EACH ROW "
     "UPDATE orders SET name = NEW.id WHERE id = NEW.n", "stamp"),
    ("CREATE TABLE stock (k INT PRIMARY KEY) SELECT id AS k FROM orders;\n"
     "ALTER TABLE items ADD CONSTRAINT stocked FOREIGN KEY (order_id) REFERENCES stock (k)",
     "stocked"),
])
def test_contract_refuses_what_it_would_break(small, db, change, name):
    create(db, change)
    db.execute("CREATE VIEW harmless AS SELECT items.id, n FROM items")
    (obstacle,) = small.json("plan")["obstacles"]
    (reason,) = small.refuses("dependent-objects", "run", "--yes", naming=[name])
    assert reason in obstacle and small.stage() == "not started"
    small.through("switch")
    assert small.refuses("dependent-objects", "contract", "--yes") == [reason]
    assert small.stage() == "switched"


def test_a_key_that_this_server_could_not_copy_is_refused(small, db):
    if db.engine == "mariadb":
        change, name = ("ALTER TABLE items ADD s DATE DEFAULT '2020-01-01', ADD e DATE DEFAULT "
                        "'2021-01-01', ADD PERIOD FOR p (s, e), "
                        "ADD UNIQUE (order_id, p WITHOUT OVERLAPS)"), "OVERLAPS"
    elif db.rows("SHOW VARIABLES LIKE 'restrict_fk_on_non_standard_key'"):
        change, name = ("SET restrict_fk_on_non_standard_key = OFF;\nCREATE TABLE notes (n INT "
                        "PRIMARY KEY, o INT, CONSTRAINT odd FOREIGN KEY (o) "
                        "REFERENCES items (order_id))"), "odd"
    else:
        pytest.skip("this MySQL copies any key")
    create(db, change)
    small.refuses("unsupported-schema", "plan", naming=[name])


def test_a_server_that_would_stop_or_block_is_refused(idmill, mysql, private_server):
    if mysql.engine != "mariadb":
        pytest.skip("these are MariaDB's settings")
    db = private_server("mysql", innodb_instant_alter_column_allowed="add_last")
    create(db, SMALL)
    Migration(idmill, db).refuses("unsupported-server", "plan", naming=["add_drop_reorder"])
    port = free_port()
    db.restart(innodb_instant_alter_column_allowed="add_drop_reorder", wsrep_on="ON",
               binlog_format="ROW", wsrep_provider="/usr/lib/galera/libgalera_smm.so",
               wsrep_cluster_address="gcomm://", wsrep_node_address="127.0.0.1",
               wsrep_provider_options=f"gcache.size=4M;gmcast.listen_addr=tcp://127.0.0.1:{port}")
    # The server may take connections before the node has synced, and refuses queries until then.
    wait_until(lambda: db.rows("SHOW STATUS LIKE 'wsrep_ready'") == [("wsrep_ready", "ON")])
    Migration(idmill, db).refuses("unsupported-server", "plan", naming=["Galera"])


def test_contract_refuses_a_table_that_now_needs_a_copy_that_this_user_may_not_make(small, db):
    skip_unless_triggers_are_copied(db)
    small.through("switch")
    db.execute("ALTER TABLE items ADD note TEXT, ADD FULLTEXT (note)")
    small.refuses("dependent-objects", "contract", "--yes", naming=["PROCESS"])
    assert small.stage() == "switched"


def test_a_table_is_checked_with_every_link_that_it_gets(small, db):
    db.execute("ALTER TABLE items DROP id, ADD gift INT NOT NULL DEFAULT 0",
               "UPDATE items SET gift = n", "ALTER TABLE items ADD UNIQUE KEY once (gift)")
    small.refuses("unsupported-schema", "plan", "--references=items.gift", naming=["once"])


def test_a_table_that_has_lost_its_fulltext_index_gets_the_rebuild_that_it_needs(small, db):
    db.execute("ALTER TABLE orders ADD FULLTEXT words (name)", "ALTER TABLE orders DROP KEY words")
    db.execute(*small.refuses("unsupported-schema", "expand"))
    small("run")


def test_a_check_in_a_links_own_definition_is_not_lost(small, db):
    if db.engine == "mysql":
        pytest.skip("only MariaDB keeps a check with its column")
    db.execute("ALTER TABLE items MODIFY order_id INT NOT NULL CHECK (order_id <> n + 9)")
    small.refuses("dependent-objects", "run", "--yes", naming=["order_id"])


@pytest.mark.parametrize("change", [
    "CREATE UNIQUE INDEX mine ON items (n, order_uid)",
    "CREATE VIEW mine AS SELECT uid FROM orders",
    "ALTER TABLE items ADD CONSTRAINT mine CHECK (n > 0 OR order_uid IS NULL)",
])
def test_rollback_breaks_nothing_of_the_users(small, db, change):
    small.through("verify")
    db.execute(change)
    small.refuses("dependent-objects", "rollback", naming=["mine"])
    assert small.stage() == "verified"


def test_plan_names_missing_privileges_and_links_from_other_databases(idmill, mysql):
    create(mysql, SMALL)
    writer = mysql.role(f"SELECT, INSERT, UPDATE, DELETE, CREATE, DROP ON {mysql.name}.*")
    Migration(idmill, writer).refuses("unsupported-schema", "plan",
                                      naming=["ALTER, REFERENCES, TRIGGER"])
    other = f"{mysql.name}_2"
    mysql.execute(f"CREATE DATABASE {other}")
    mysql.cleanup.callback(mysql.execute, f"DROP DATABASE {other}")
    mysql.execute(f"""CREATE TABLE {other}.t (o INT,
                      FOREIGN KEY (o) REFERENCES {mysql.name}.orders (id))""")
    Migration(idmill, mysql).refuses("unsupported-schema", "plan", naming=[f"{other}.t"])
    mysql.execute(f"DROP TABLE {other}.t", "ALTER TABLE items ADD UNIQUE (order_id)",
                  f"""CREATE TABLE {other}.t (o INT,
                      FOREIGN KEY (o) REFERENCES {mysql.name}.items (order_id))""")
    Migration(idmill, mysql).refuses("dependent-objects", "run", "--yes",
                                     naming=[f"{other}.t", "order_id"])


@pytest.mark.parametrize("options", [[], ["--keep-names"]])
def test_a_table_is_in_one_migration_at_a_time(idmill, small, db, options):
    small("expand")
    items = Migration(idmill, db, *options, table="items")
    assert len(items.refuses("unsupported-schema", "plan", naming=["items", "orders"])) == 1


def test_alter_is_refused_because_ddl_cannot_be_undone(small, db):
    small("expand")
    before = dump(db)
    small.refuses("unsupported-server", "alter", input="ALTER TABLE orders ADD x INT",
                  naming=["commit each DDL statement"])
    assert dump(db) == before
