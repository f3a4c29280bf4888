"""idmill inspect."""

import json
import os
import pty
import subprocess
import uuid

import pytest

U = "0193a5c2-7e10-7abc-9def-0123456789ab"
ULID = "01JEJW4ZGGFAY9VVR14D2PF2DB"
TIME = "2024-12-08T10:13:27.184Z"
V4 = "919108f7-52d1-4320-9bac-f847db4148a8"
NANOID = "V1StGXR8_Z5jdHi6B-myT"


def inspected(idmill, *args):
    return json.loads(idmill("inspect", "--json", *args))


@pytest.mark.parametrize(
    "text, kind",
    [
        (U, "v7"),
        (U.upper(), "v7"),
        (f"{{{U}}}", "v7"),
        (f"urn:uuid:{U}", "v7"),
        ("\\x" + U.replace("-", ""), "v7"),
        ("\\\\x" + U.replace("-", ""), "v7"),
        (ULID, "ulid"),
        (ULID.lower(), "ulid"),
        ("user_" + ULID.lower(), "typeid"),
    ],
)
def test_every_spelling_gives_the_same_bits_and_time(idmill, text, kind):
    result = inspected(idmill, text)
    seen = [result[key] for key in ("kind", "uuid", "ulid", "unix_ms", "time")]
    assert seen == [kind, U, ULID, 1733652807184, TIME]


def test_what_an_id_lacks_is_null(idmill):
    lines = idmill.lines("inspect", "--json", "--", V4, "-" + NANOID[1:], "1042")
    results = [json.loads(line) for line in lines]
    assert [(r["kind"], r["confidence"], r["uuid"], r["unix_ms"], r["time"]) for r in results] == [
        ("v4", "certain", V4, None, None),
        ("nanoid", "likely", None, None, None),
        ("integer", "certain", None, None, None),
    ]


def test_a_v1_from_python_keeps_its_precision_and_shows_its_node(idmill):
    made = uuid.uuid1(node=0x00C04FD430C8)
    ticks = made.time - 122192928000000000
    result = inspected(idmill, made)
    assert result["unix_ms"] == ticks // 10_000
    assert result["time"].endswith(f".{ticks % 10_000_000:07}Z")
    assert result["reveals"] == ["creation-time", "mac-address"]


@pytest.mark.parametrize(
    "text, offset",
    [
        ("81JEJW4ZGGFAY9VVR14D2PF2DB", 0),
        ("01JEJW4ZGGFAY9VVR14D2PF2D!", 25),
        ("OLJEJW4ZGGFAY9VVR14D2PF2DB", 0),
        ("01JEJW4ZGGFAY9VVR14D2PF2DU", 25),
        ("0193a5c-27e10-7abc-9def-0123456789ab", 7),
        (U + "0", 36),
        ("}" + U + "{", 0),
        ("urn:uuix:" + U, 7),
    ],
)
def test_a_mistyped_id_is_an_error_with_its_position(idmill, text, offset):
    result = idmill.run("inspect", "--brief", input=f"{V4}\n{text}\n{U}\n")
    assert result.returncode == 1
    assert f"line 2, column {offset + 1}:" in result.stderr
    assert result.stdout == f"{V4}\tv4\t\n{U}\tv7\t{TIME}\n"


def test_options_say_how_to_read(idmill):
    assert inspected(idmill, "--lenient", "OLJEJW4ZGGFAY9VVR14D2PF2DB")["uuid"] == U
    assert inspected(idmill, "--from", "int", uuid.UUID(U).int)["uuid"] == U
    assert inspected(idmill, "--from", "base64url", "AZOlwn4Qeryd7wEjRWeJqw")["uuid"] == U
    assert inspected(idmill, "--from-layout", "dotnet", uuid.UUID(U).bytes_le.hex())["time"] == TIME
    wide = f'"{ULID}"\r\n\r\n'.encode("utf-16")
    brief = idmill("inspect", "--brief", "--encoding", "UTF-16", input=wide)
    assert brief.decode() == f"{ULID}\tulid\t{TIME}\n"
    assert "--brief" in idmill.fails(2, "inspect", "--json", "--brief", U)


def test_the_sqlserver_layout_is_a_v8_with_a_likely_reading(idmill):
    stored = "ab896745-2301-8fde-aaf1-0193a5c27e10"
    result = inspected(idmill, stored)
    assert (result["kind"], result["time"]) == ("v8", None)
    assert (result["readings"][0]["layout"], result["readings"][0]["uuid"]) == ("sqlserver", U)
    assert "Likely a v7 in the sqlserver layout" in idmill("inspect", stored)


def test_fields_are_drawn_under_their_digits(idmill):
    text, *rows = idmill.lines("inspect", U)[:6]
    marked = ["".join(c for c, mark in zip(text, row) if mark == "━") for row in rows]
    assert marked == ["0193a5c2-7e10", "7", "abc", "9", "def-0123456789ab"]


@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_on_a_terminal_unless_refused(idmill, no_color):
    env = {"TERM": "xterm", **({"NO_COLOR": no_color} if no_color else {})}
    screen, terminal = pty.openpty()
    subprocess.run([idmill.path, "inspect", NANOID], stdout=terminal, env=env, check=True)
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert (b"\x1b[" in shown) == (not no_color)
