import pickle
import uuid
from datetime import datetime, timedelta, timezone
from functools import partial

import pytest
import sqlalchemy as sa
from alembic import autogenerate
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import orm
from sqlalchemy.dialects import mssql, mysql

import idmill
import idmill.sqlalchemy
from engines import advised_type, column_type, seeks_in_index
from idmill.sqlalchemy import ULID, UUID7, TypeID

START = datetime(2024, 1, 1, tzinfo=timezone.utc)


class Base(orm.DeclarativeBase):
    pass


class User(Base):
    __tablename__ = "users"
    id: orm.Mapped[str] = orm.mapped_column(TypeID("user"), primary_key=True,
                                            default=partial(idmill.typeid, "user"))


class Order(Base):
    __tablename__ = "orders"
    id: orm.Mapped[uuid.UUID] = orm.mapped_column(UUID7, primary_key=True, default=idmill.uuid7)
    user_id = orm.mapped_column(sa.ForeignKey("users.id"))
    user: orm.Mapped[User] = orm.relationship()
    token = orm.mapped_column(UUID7(mariadb_binary=True))


class Event(Base):
    __tablename__ = "events"
    id: orm.Mapped[str] = orm.mapped_column(ULID, primary_key=True, default=idmill.ulid)


@pytest.fixture
def engine(database):
    driver = {"sqlite": "sqlite", "postgresql": "postgresql+psycopg"}.get(database.engine,
                                                                          "mysql+pymysql")
    url = database.url.partition(":")[2].replace("?socket=", "?unix_socket=")
    engine = sa.create_engine(f"{driver}:{'///' * (driver == 'sqlite')}{url}")
    yield engine
    engine.dispose()


@pytest.fixture
def session(engine):
    Base.metadata.create_all(engine)
    with orm.Session(engine) as session:
        yield session


def test_alembic_creates_the_advised_columns_and_then_sees_no_change(engine, database):
    with engine.begin() as connection:
        context = MigrationContext.configure(connection)
        script = autogenerate.produce_migrations(context, Base.metadata)
        source = autogenerate.render_python_code(script.upgrade_ops)
        exec(f"if True:\n    {source}", {"op": Operations(context), "sa": sa, "idmill": idmill})
        assert autogenerate.compare_metadata(context, Base.metadata) == []
    for table, column in (("orders", "id"), ("orders", "user_id"), ("users", "id")):
        assert column_type(database, table, column) == advised_type(database)
    for table, column in (("events", "id"), ("orders", "token")):
        assert column_type(database, table, column) == advised_type(database, ulid=True)


def test_rows_come_back_as_they_were_and_in_order(session):
    orders = [Order(user=User(), token=idmill.uuid7() if i else None) for i in range(20)]
    ulids = sorted(idmill.ulid(at=START) for _ in range(300))
    session.add_all([*orders, *(Event(id=id) for id in reversed(ulids))])
    session.flush()
    made = [(order.id, order.user_id, order.token) for order in orders]
    session.commit()
    session.expunge_all()
    loaded = session.scalars(sa.select(Order).join(Order.user).order_by(Order.id)).all()
    assert [(order.id, order.user.id, order.token) for order in loaded] == made
    assert type(loaded[0].id) is uuid.UUID and loaded[0].user.id.startswith("user_")
    assert session.scalars(sa.select(Event.id).order_by(Event.id)).all() == ulids
    assert session.get(Event, ulids[0].lower()).id == ulids[0]
    assert session.query(Order).filter(Order.id.in_([made[0][0], str(made[1][0])])).count() == 2
    with pytest.raises(sa.exc.StatementError, match="expected the prefix 'user'"):
        session.get(User, made[0][1].replace("user", "order"))


@pytest.mark.parametrize("model, make", [(Order, idmill.uuid7), (Event, idmill.ulid),
                                         (User, partial(idmill.typeid, "user"))])
def test_creation_time_is_a_range_of_the_index(session, database, model, make):
    times = [START + timedelta(milliseconds=i // 2) for i in range(400)]
    ids = [make(at=time) for time in times]
    session.execute(sa.insert(model), [{"id": id} for id in ids])
    session.commit()
    query = sa.select(model.id).where(model.id.created_since(times[10]),
                                      model.id.created_before(times[20]))
    assert set(session.scalars(query)) == set(ids[10:20])
    sql = str(query.compile(session.bind, compile_kwargs={"literal_binds": True}))
    assert len(database.rows(sql)) == 10
    assert seeks_in_index(database.engine, database.connection.cursor(), sql)
    with pytest.raises(ValueError, match="no time zone"):
        model.id.created_since(datetime(2024, 1, 1))


def test_types_that_differ_do_not_share_a_cached_statement():
    id = idmill.uuid7()
    with sa.create_engine("sqlite://").connect() as connection:
        for prefix in ("user", "order"):
            key = pickle.loads(pickle.dumps(TypeID(prefix)))
            assert connection.scalar(sa.select(sa.literal(id, key))).startswith(prefix)


def test_other_dialects():
    assert UUID7().compile(mysql.dialect()) == "BINARY(16)"
    with pytest.raises(sa.exc.CompileError, match="is for PostgreSQL"):
        UUID7().compile(mssql.dialect())
    old = mysql.dialect(is_mariadb=True)
    old.server_version_info = (10, 11, 4)
    with pytest.warns(RuntimeWarning, match="mariadb_binary=True"):
        assert UUID7().compile(old) == "UUID"
    assert UUID7(mariadb_binary=True).compile(old) == "BINARY(16)"
