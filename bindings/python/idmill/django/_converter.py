from uuid import UUID

from django.urls.converters import UUIDConverter

from .._native import Masker


def masked_converter(masker: Masker, *, integer: bool = False) -> type:
    """A class for register_converter: URLs show the masked id, and views get the real key.

    The key is a v7, or with `integer` an int. An id that does not unmask matches no URL.
    """

    class MaskedConverter:
        regex = UUIDConverter.regex

        def to_python(self, value: str) -> UUID | int:
            return masker.unmask_integer(value) if integer else masker.unmask(value)

        def to_url(self, value: UUID | str | int) -> str:
            if isinstance(value, UUID if integer else int):
                raise ValueError(f"expected {'an integer' if integer else 'a v7'} key")
            return str(masker.mask(int(value) if integer else value))

    return MaskedConverter
