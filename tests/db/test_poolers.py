"""Through PgBouncer, idmill works or refuses, and the pool's next client notices nothing."""

import threading
from contextlib import ExitStack

import pytest

from db.blocks import DRIVER
from support.program import BUILD, Program

LAB = ["db", "lab", "--rows", "1000", "--keys", "v7"]


@pytest.mark.parametrize("mode", ["transaction", "session"])
def test_the_connection_class(postgresql, pooler, mode):
    pooled = pooler(postgresql, mode, default_pool_size=1 if mode == "transaction" else 3)
    before = pooled.session_state()
    env = {"IDMILL_TEST_TRANSACTION_POOLER": "1"} if mode == "transaction" else {}
    Program(BUILD / "bin" / "db_tests")("--gtest_filter=Session.*",
                                        env={"IDMILL_TEST_URL": pooled.url, **env})
    assert mode == "session" or pooled.session_state() == before


@pytest.mark.parametrize("kind", ["sequence", "counter"])
def test_blocks_leave_nothing_behind(postgresql, pooler, kind):
    postgresql.execute("CREATE SEQUENCE ids", *(
        f"ALTER DATABASE {postgresql.name} SET {setting}" for setting in
        ["default_transaction_isolation = serializable", "synchronous_commit = off"]))
    pooled = pooler(postgresql, "transaction")
    before = pooled.session_state()
    assert DRIVER("create", pooled.url, "ids", 1, 1000) == "1"
    ids = DRIVER(kind, pooled.url, "ids", 10, input="threads 25").split()
    assert sorted(map(int, ids)) == list(range(1, 101))
    assert "does not exist" in DRIVER(kind, pooled.url, "missing", 10)
    assert pooled.session_state() == before


@pytest.mark.parametrize("mode, options", [("transaction", []), ("statement", ["--logged"])])
def test_the_lab_refuses_a_shared_session(idmill, postgresql, pooler, mode, options):
    pooled = pooler(postgresql, mode)
    before = pooled.session_state()
    assert "transaction pooler" in idmill.fails(1, *LAB, pooled.url, *options)
    assert pooled.session_state() == before


@pytest.mark.parametrize("size", [1, 5])
def test_the_lab_works_through_a_session_pooler(idmill, postgresql, pooler, size):
    pooled = pooler(postgresql, "session", default_pool_size=size, server_reset_query="")
    before = pooled.session_state()
    assert "v7" in idmill(*LAB, pooled.url)
    assert {kind for kind, _ in pooled.session_state() ^ before} <= {"process"}


@pytest.mark.parametrize("round_robin", [0, 1])
@pytest.mark.parametrize("size, busy", [(2, False), (3, False), (1, True), (3, True)])
def test_a_transaction_pooler_is_noticed_however_it_lends(idmill, postgresql, pooler, round_robin,
                                                          size, busy):
    pooled = pooler(postgresql, "transaction", default_pool_size=size,
                    server_round_robin=round_robin)
    clients = [pooled.connect() for _ in range(size)]
    for statement in ["BEGIN", "COMMIT"]:
        for client in clients:
            client.execute(statement)
    done = threading.Event()

    def work(client):
        while not done.is_set():
            client.execute("SELECT pg_sleep(0.005)")

    with ExitStack() as stack:
        for client in clients if busy else []:
            thread = threading.Thread(target=work, args=[client])
            thread.start()
            stack.callback(thread.join)
        stack.callback(done.set)
        for _ in range(3):
            assert "transaction pooler" in idmill.fails(1, *LAB, pooled.url)


def test_the_pool_keeps_its_encoding(idmill, postgresql, pooler):
    postgresql.execute(f"ALTER DATABASE {postgresql.name} SET client_encoding = LATIN1")
    pooled = pooler(postgresql, "transaction")
    before = pooled.session_state()
    assert ("setting", "client_encoding = LATIN1") in before
    assert "no findings" in idmill("db", "audit", pooled.url)
    assert pooled.session_state() == before


def test_a_migration_follows_the_url_s_schema_through_either_pooler(idmill, postgresql, pooler):
    postgresql.execute("CREATE SCHEMA shop", "CREATE TABLE shop.orders (id serial PRIMARY KEY)",
                       "INSERT INTO shop.orders SELECT generate_series(1, 50)")
    shared, own = pooler(postgresql, "transaction"), pooler(postgresql, "session")
    before = shared.session_state()

    def step(name, pooled):
        return ["db", "migrate", name, pooled.url + "&schema=shop", "--table", "orders"]

    for name in ["expand", "backfill", "verify"]:
        idmill(*step("plan", shared))
        status = idmill(*step("status", shared))
        assert "pooler" in idmill.fails(1, *step(name, shared))
        assert idmill(*step("status", shared)) == status
        idmill(*step(name, own))
    assert postgresql.value("SELECT count(DISTINCT uid) FROM shop.orders") == 50
    assert shared.session_state() == before
