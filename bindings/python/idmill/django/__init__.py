"""Model fields, a URL converter for masked ids, and the setting that a key migration needs."""

from ._converter import masked_converter
from ._fields import TypeIDField, ULIDField, UUID7Field
from ._key_migration import KeyMigration

__all__ = ["KeyMigration", "TypeIDField", "ULIDField", "UUID7Field", "masked_converter"]
