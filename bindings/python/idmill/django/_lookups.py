from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from django.core.exceptions import EmptyResultSet, FieldError, ValidationError
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import lookups
from django.db.models.sql.compiler import SQLCompiler

if TYPE_CHECKING:
    _Lookup = lookups.Lookup[Any]
else:
    _Lookup = lookups.Lookup


class _ByCreationTime(_Lookup):
    """Compares the key with the least id of a time, so that the key's index serves."""

    comparison: type[_Lookup]

    def get_prep_lookup(self) -> Any:
        return self.lhs.output_field.kind.least_at(self.rhs)

    def as_sql(self, compiler: SQLCompiler, connection: BaseDatabaseWrapper) -> Any:
        return compiler.compile(self.comparison(self.lhs, self.rhs))


class CreatedSince(_ByCreationTime):
    lookup_name = "created_since"
    comparison = lookups.GreaterThanOrEqual


class CreatedBefore(_ByCreationTime):
    lookup_name = "created_before"
    comparison = lookups.LessThan


class WholeId(_Lookup):
    """The admin's search box tries any word on each field. Only a whole id matches."""

    lookup_name = "iexact"
    prepare_rhs = False

    def as_sql(self, compiler: SQLCompiler, connection: BaseDatabaseWrapper) -> Any:
        try:
            return compiler.compile(Exact(self.lhs, self.rhs))
        except ValidationError:
            raise EmptyResultSet from None


class ContainsWholeId(WholeId):
    lookup_name = "icontains"


def _is_text(operand: Any, connection: BaseDatabaseWrapper) -> bool:
    # A plain value has no field, and Django cannot tell that of a mixed expression.
    with suppress(AttributeError, FieldError):
        field = operand.output_field
        return field.get_internal_type() == "UUIDField" or bool(
            re.search("char|text", field.db_type(connection) or ""))
    return False


class _Comparison(_Lookup):
    """Bytes never equal text, and SQLite and MySQL would say so for every row, with no error."""

    def as_sql(self, compiler: SQLCompiler, connection: BaseDatabaseWrapper) -> Any:
        field = self.lhs.output_field
        operands = self.rhs if isinstance(self.rhs, (list, tuple)) else [self.rhs]
        if field.advised_column(connection).holds_bytes and any(
                _is_text(operand, connection) for operand in operands):
            raise FieldError(
                f"A {type(field).__name__} is 16 bytes on {connection.display_name}, and cannot be "
                "compared with text or a UUIDField. Pass the ids themselves, or have idmill's "
                "field on both sides, such as for a Value's output_field.")
        return super().as_sql(compiler, connection)


class Exact(_Comparison, lookups.Exact):
    pass


class In(_Comparison, lookups.In):
    pass


class Range(_Comparison, lookups.Range):
    pass


class GreaterThan(_Comparison, lookups.GreaterThan):
    pass


class GreaterThanOrEqual(_Comparison, lookups.GreaterThanOrEqual):
    pass


class LessThan(_Comparison, lookups.LessThan):
    pass


class LessThanOrEqual(_Comparison, lookups.LessThanOrEqual):
    pass


LOOKUPS = [CreatedSince, CreatedBefore, WholeId, ContainsWholeId, Exact, In, Range, GreaterThan,
           GreaterThanOrEqual, LessThan, LessThanOrEqual]
