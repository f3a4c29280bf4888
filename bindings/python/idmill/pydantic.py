"""Types for Pydantic 2, with JSON schemas: UUID7, ULID, and Annotated[str, TypeID("user")]."""

from typing import Annotated, Any
from uuid import UUID

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema, core_schema

from ._kinds import KeyKind

__all__ = ["TypeID", "ULID", "UUID7"]

_HEX = "[0-9a-fA-F]"


class _Key:
    def __init__(self, kind: KeyKind, **json_schema: str) -> None:
        self._kind = kind
        self._json_schema = json_schema

    def _validated(self, value: UUID | str | None) -> UUID | str | None:
        if value is None:  # The annotated type allowed it.
            return None
        id = self._kind.id_of(value)
        self._kind.require_version(id)
        return self._kind.value_of(id)

    def __get_pydantic_core_schema__(
            self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_after_validator_function(self._validated, handler(source))

    def __get_pydantic_json_schema__(
            self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> JsonSchemaValue:
        return {**handler(schema), **self._json_schema}


class TypeID(_Key):
    """Annotates a `str`, or a `str | None`, as a TypeID that must have this prefix."""

    def __init__(self, prefix: str) -> None:
        start = f"{prefix}_" if prefix else ""
        super().__init__(KeyKind("typeid", prefix), format="typeid",
                         pattern=f"^{start}[0-7][0-9a-hjkmnp-tv-z]{{25}}$")


UUID7 = Annotated[UUID, _Key(
    KeyKind("uuid"), format="uuid",
    pattern=f"^{_HEX}{{8}}-{_HEX}{{4}}-7{_HEX}{{3}}-[89abAB]{_HEX}{{3}}-{_HEX}{{12}}$")]
"""A uuid.UUID of version 7."""

ULID = Annotated[str, _Key(KeyKind("ulid"), format="ulid",
                           pattern="^[0-7][0-9A-HJKMNP-TV-Za-hjkmnp-tv-z]{25}$")]
"""A ULID, given in either case and kept in upper case."""
