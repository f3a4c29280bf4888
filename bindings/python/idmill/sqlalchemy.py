"""Column types for SQLAlchemy 2: UUID7, ULID and TypeID.

Each takes the column type that `idmill advise` gives for the engine. A column of one has
`created_since(time)` and `created_before(time)`, which compare the key and so use its index.
"""

from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeVar
from uuid import UUID

from sqlalchemy import ColumnElement, Dialect
from sqlalchemy.exc import CompileError
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import TypeCompiler
from sqlalchemy.types import TypeEngine, UserDefinedType

from ._kinds import Column, KeyKind

__all__ = ["TypeID", "ULID", "UUID7"]

_T = TypeVar("_T")


class _Key(UserDefinedType[_T]):
    _kind: KeyKind

    class comparator_factory(TypeEngine.Comparator[Any]):
        type: "_Key[Any]"

        def created_since(self, time: datetime) -> ColumnElement[bool]:
            """Ids made in that time's millisecond or later."""
            return self.expr >= self.type._kind.least_at(time)

        def created_before(self, time: datetime) -> ColumnElement[bool]:
            """Ids made before that time's millisecond."""
            return self.expr < self.type._kind.least_at(time)

    def _column(self, dialect: Dialect) -> Column:
        if getattr(dialect, "is_mariadb", False):
            return self._kind.column("mariadb", dialect.server_version_info or ())
        # str() of a statement compiles it for the dialect "default".
        engine = "postgresql" if dialect.name == "default" else dialect.name
        if engine not in ("postgresql", "mysql", "sqlite"):
            raise CompileError(f"{self!r} is for PostgreSQL, MySQL, MariaDB and SQLite")
        return self._kind.column(engine)

    def bind_processor(self, dialect: Dialect) -> Callable[[Any], bytes | UUID | str | None]:
        holds_bytes = self._column(dialect).holds_bytes
        takes_objects = dialect.name == "postgresql"

        def stored(value: UUID | str | None) -> bytes | UUID | str | None:
            if value is None:
                return None
            id = self._kind.id_of(value)
            return id.bytes if holds_bytes else id if takes_objects else str(id)

        return stored

    def literal_processor(self, dialect: Dialect) -> Callable[[Any], str]:
        holds_bytes = self._column(dialect).holds_bytes

        def literal(value: UUID | str) -> str:
            id = self._kind.id_of(value)
            return f"X'{id.hex}'" if holds_bytes else f"'{id}'"

        return literal

    def result_processor(self, dialect: Dialect, coltype: object) -> Callable[[Any], Any]:
        return lambda stored: None if stored is None else self._kind.loaded(stored)

    @property
    def python_type(self) -> type[Any]:
        return UUID if self._kind.form == "uuid" else str


@compiles(_Key)
def _sql_type(key: _Key[Any], compiler: TypeCompiler, **options: Any) -> str:
    return key._column(compiler.dialect).sql_type


class UUID7(_Key[UUID]):
    """Holds a uuid.UUID. `mariadb_binary` takes BINARY(16) in place of MariaDB's UUID type."""

    cache_ok = True

    def __init__(self, mariadb_binary: bool = False) -> None:
        self.mariadb_binary = mariadb_binary
        self._kind = KeyKind("uuid", None, mariadb_binary)


class ULID(_Key[str]):
    """Holds a ULID, which is text in Python and 16 bytes in the database."""

    cache_ok = True

    def __init__(self) -> None:
        self._kind = KeyKind("ulid")


class TypeID(_Key[str]):
    """Holds a TypeID, which is text in Python. The database has its v7, without the prefix."""

    cache_ok = True

    def __init__(self, prefix: str, mariadb_binary: bool = False) -> None:
        self.prefix = prefix
        self.mariadb_binary = mariadb_binary
        self._kind = KeyKind("typeid", prefix, mariadb_binary)
