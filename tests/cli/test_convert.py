import pytest

UUID = "0193a5c2-7e10-7abc-9def-0123456789ab"
ULID = "01JEJW4ZGGFAY9VVR14D2PF2DB"
FORMS = "uuid ulid hex braced urn base64 base64url base58 int typeid".split()


@pytest.mark.parametrize("form", FORMS)
def test_every_form_converts_both_ways(idmill, form):
    ids = idmill("new", "v4", "--seed", 1, "-n", 500)
    written = idmill("convert", "--to", form, input=ids)
    assert written == idmill("new", "v4", "--seed", 1, "-n", 500, "--to", form)
    assert idmill("convert", "--from", form, "--to", "uuid", input=written) == ids


@pytest.mark.parametrize("text, column, reason", [
    ("81JEJW4ZGGFAY9VVR14D2PF2DB", 1, "larger than 128 bits"),
    ("01JEJW4ZGGFAY9VVR14D2PF2D!", 26, "offset 25"),
    ("OLJEJW4ZGGFAY9VVR14D2PF2DB", 1, "'O'"),
    ("0193a5c-27e10-7abc-9def-0123456789ab", 8, "hex digit"),
    (UUID + "0", 37, "too long"),
    ("}" + UUID + "{", 1, "'}'"),
    ("urn:uuix:" + UUID, 8, "'x'"),
    ("  '" + UUID[:-1] + "é'", 39, "'é'"),
    ("1042", 1, "form is named")])
def test_a_bad_id_is_reported_and_the_rest_converted(idmill, text, column, reason):
    result = idmill.run("convert", "--to", "ulid", input=f"{UUID}\n\n{text}\n{UUID}\n")
    assert (result.returncode, result.stdout.split()) == (1, [ULID, ULID])
    assert f"line 3, column {column}: " in result.stderr
    assert reason in result.stderr


@pytest.mark.parametrize("arguments, expected", [
    (f"{ULID.lower()} --to uuid", UUID),
    (f"{UUID.upper()} --to uuid", UUID),
    ("OLJEJW4ZGGFAY9VVR14D2PF2DB --lenient --to uuid", UUID),
    (f"{UUID} --to typeid --prefix user", "user_" + ULID.lower()),
    (f"user_{ULID.lower()} --to typeid", "user_" + ULID.lower()),
    ("10dda1e1-b54d-11ef-9234-030000000001 --to uuid --to-version 6",
     "1efb54d1-0dda-61e1-9234-030000000001"),
    ("1efb54d1-0dda-61e1-9234-030000000001 --to uuid --to-version 1",
     "10dda1e1-b54d-11ef-9234-030000000001"),
    ("01ARZ3NDEKTSV4RRFFQ69G5FAV --to uuid", "01563e3a-b5d3-d676-4c61-efb99302bd5b"),
    ("01ARZ3NDEKTSV4RRFFQ69G5FAV --to uuid --lossy-v7", "01563e3a-b5d3-7676-8c61-efb99302bd5b")])
def test_known_conversions(idmill, arguments, expected):
    assert idmill.lines("convert", *arguments.split()) == [expected]


@pytest.mark.parametrize("layout, stored", [
    ("dotnet", "e2227f01b079c37c98c4dc0c0c07398f"),
    ("mysql-swap", "7cc379b0017f22e298c4dc0c0c07398f"),
    ("sqlserver", "8f39070c0cdc848cb30d017f22e279b0")])
def test_layouts_convert_both_ways(idmill, layout, stored):
    v7 = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"
    assert idmill.lines("convert", v7, "--to", "hex", "--to-layout", layout) == [stored]
    assert idmill.lines("convert", stored, "--to", "uuid", "--from-layout", layout) == [v7]


@pytest.mark.parametrize("option", ["--to-version=6", "--to-layout=sqlserver",
                                    "--from-layout=sqlserver"])
def test_a_v4_is_refused_where_another_version_is_needed(idmill, option):
    result = idmill.run("convert", "919108f7-52d1-4320-9bac-f847db4148a8", "--to", "uuid", option)
    assert (result.returncode, result.stdout) == (1, "")
    assert "argument 1" in result.stderr
