import json
import re
import uuid
from typing import Annotated

import pytest
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

import idmill
from idmill.pydantic import ULID, UUID7, TypeID


class Order(BaseModel):
    id: UUID7 = Field(default_factory=idmill.uuid7)
    event: ULID = Field(default_factory=idmill.ulid, description="Last event")
    user: Annotated[str, TypeID("user")] | None = None


def test_values_survive_json_in_strict_mode():
    order = Order(user=idmill.typeid("user"))
    read = Order.model_validate_json(order.model_dump_json(), strict=True)
    assert (read, type(read.id)) == (order, uuid.UUID)
    assert Order(event=order.event.lower(), id=str(order.id).upper(), user=order.user) == order
    assert TypeAdapter(uuid.UUID).validate_python(order.id, strict=True) is order.id


@pytest.mark.parametrize("field, value, message", [
    ("id", str(uuid.uuid4()), "version 7, found version 4"),
    ("id", "017f22e2-79b0-7cc3-08c4-dc0c0c07398f", "found no version"),
    ("id", 7, "UUID input"),
    ("event", "01ARZ3NDEKTSV4RRFFQ69G5FAU", "offset 25"),
    ("event", "81ARZ3NDEKTSV4RRFFQ69G5FAV", "offset 0"),
    ("event", idmill.uuid7_str(), "offset 8"),
    ("user", idmill.typeid("order"), "expected the prefix 'user', found 'order'"),
    ("user", idmill.typeid("super_user"), "found 'super_user'"),
    ("user", idmill.typeid(""), "found ''"),
    ("user", "user_01H455VB4PEX5VSKNK084SN02Q", "lower case")])
def test_the_model_and_its_schema_both_refuse(field, value, message):
    with pytest.raises(ValidationError, match=message) as caught:
        Order(**{field: value})
    assert json.loads(caught.value.json())[0]["loc"] == [field]
    assert not re.search(schema_of(field, "validation")["pattern"], str(value))


def schema_of(field, mode):
    schema = Order.model_json_schema(mode=mode)["properties"][field]
    return schema.get("anyOf", [schema])[0]


@pytest.mark.parametrize("mode", ["validation", "serialization"])
def test_schemas_take_what_idmill_makes(mode):
    patterns = {field: schema_of(field, mode)["pattern"] for field in Order.model_fields}
    for _ in range(200):
        order = Order(user=idmill.typeid("user")).model_dump(mode="json")
        assert all(re.search(patterns[field], order[field]) for field in order)
    assert [schema_of(field, mode)["format"] for field in patterns] == ["uuid", "ulid", "typeid"]
    assert schema_of("event", mode)["description"] == "Last event"


def test_a_typeid_may_annotate_an_optional_value():
    optional, id = TypeAdapter(Annotated[str | None, TypeID("user")]), idmill.typeid("user")
    assert [optional.validate_json(text) for text in ("null", f'"{id}"')] == [None, id]
    for adapter, value in ((optional, idmill.typeid("order")), (TypeAdapter(ULID), None)):
        with pytest.raises(ValidationError):
            adapter.validate_python(value)


def test_a_bad_prefix_is_refused_when_the_type_is_defined():
    with pytest.raises(ValueError, match="prefix"):
        TypeID("User")
