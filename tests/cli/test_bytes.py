"""Arguments, paths and streams arrive as they were given, on every system."""

import uuid

import pytest

UUID = "0193a5c2-7e10-7abc-9def-0123456789ab"
ULID = "01JEJW4ZGGFAY9VVR14D2PF2DB"


@pytest.mark.parametrize("name", ["naïve 名前 🙂", 'a "quoted" \\ word\\', "*"])
def test_an_argument_may_hold_any_character(idmill, name):
    assert idmill.lines("new", "v5", "--namespace", "dns", "--name", name) == [
        str(uuid.uuid5(uuid.NAMESPACE_DNS, name))]


def test_a_path_may_hold_any_character(idmill, tmp_path):
    folder = tmp_path / "données 日本 🙂"
    folder.mkdir()
    (folder / "журнал.log").write_text(f"order {UUID}\n")
    assert idmill.lines("find", folder / "журнал.log") == [UUID]
    idmill("keygen", folder / "鍵")
    masked = idmill("mask", "--key-file", folder / "鍵", UUID).strip()
    assert idmill.lines("unmask", "--key-file", folder / "鍵", masked) == [UUID]


def test_streams_carry_every_byte_unchanged(idmill):
    noise = bytes(range(256)) + b"\r\n\x1a\n"
    result = idmill.run("convert", "--in-text", "--to", "ulid", input=noise + UUID.encode() + noise)
    assert result.stdout == noise + ULID.encode() + noise
    assert result.returncode == 1 and b"binary data" in result.stderr


@pytest.mark.parametrize("encoding, text", [
    ("UTF-16LE", "é€🙂"), ("UTF-32BE", "é€🙂"), ("CP1252", "é€"), ("ISO-8859-1", "é"),
    ("CP932", "名前"), ("UTF-8", "é€🙂")])
def test_other_encodings_become_utf8_across_blocks(idmill, encoding, text):
    line = f"{text * 7} {{}}\n"
    converted = idmill("convert", "--in-text", "--to", "ulid", "--encoding", encoding,
                       input=(line.format(UUID) * 3000).encode(encoding))
    assert converted.decode() == line.format(ULID) * 3000
