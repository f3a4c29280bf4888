"""Ids as other software exports them: glued, encoded, or in another byte order."""

import json
from pathlib import Path

import pytest

DATA = Path(__file__).with_name("data")
V7 = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"


def lines_of(name):
    return (DATA / name).read_text().splitlines()


@pytest.mark.parametrize("name", ["glued", "percent"])
def test_find_takes_a_uuid_inside_a_name_or_a_url(idmill, name):
    assert idmill.lines("find", DATA / f"{name}.log") == lines_of(f"{name}.expected")


@pytest.mark.parametrize("name, layout, expected", [
    ("mongo-dotnet.jsonl", "dotnet", "mongo.expected"),
    ("mongo-java.txt", "java-legacy", "mongo.expected"),
    ("oracle-raw.txt", "dotnet", "oracle-raw.expected"),
])
def test_found_bytes_convert_to_their_ids(idmill, name, layout, expected):
    assert idmill.lines("convert", "--from-layout", layout, "--to", "uuid",
                        input=idmill("find", DATA / name)) == lines_of(expected)


def test_a_span_of_time_applies_to_the_likely_reading(idmill):
    dump = DATA / "oracle-raw.txt"
    assert len(idmill.lines("find", dump, "--since", "2026-01-01", "--until", "2026-06-01")) == 40
    assert idmill.lines("find", dump, "--until", "2026-01-01") == []


def test_find_says_when_it_passed_over_all_it_saw(idmill):
    result = idmill.run("find", input="d41d8cd98f00b204e9800998ecf8427e\n")
    assert result.stdout == "" and "--from hex" in result.stderr


def test_convert_leaves_embedded_ids_and_counts_them_unless_asked(idmill):
    ulid = "01FWHE4YDGFK1SHH6W1G60EECF"
    text = f"{V7} receipt_{V7}.pdf ?id={V7.replace('-', '%2D')}\n"
    left = idmill.run("convert", "--in-text", "--to", "ulid", input=text)
    assert (left.returncode, left.stdout) == (0, text.replace(V7, ulid, 1))
    assert "2 ids" in left.stderr and "--embedded" in left.stderr
    assert idmill("convert", "--in-text", "--embedded", "--to", "ulid",
                  input=text) == f"{ulid} receipt_{ulid}.pdf ?id={ulid}\n"


def test_convert_keeps_a_mongo_binary_in_base64(idmill):
    export = (DATA / "mongo-dotnet.jsonl").read_text()
    options = ["convert", "--in-text", "--embedded", "--from-layout", "dotnet", "--to"]
    rewritten = idmill(*options, "base64", input=export)
    assert idmill.lines("find", input=rewritten) == lines_of("mongo.expected")
    refused = idmill.run(*options, "uuid", input=export)
    assert (refused.returncode, refused.stdout) == (1, export) and "base64" in refused.stderr


def test_inspect_offers_the_v4_in_dotnet_bytes(idmill):
    rows = idmill.lines("inspect", "--json", input=(DATA / "dotnet-v4.txt").read_text())
    for row, expected in zip(rows, lines_of("dotnet-v4.expected"), strict=True):
        assert expected in [reading["uuid"] for reading in json.loads(row)["readings"]]


def test_inspect_leads_with_the_likely_reading_and_keeps_its_fields(idmill):
    stored, meant = "bcb49701150c147d85e82ee52786eb94", "0197b4bc-0c15-7d14-85e8-2ee52786eb94"
    text = idmill("inspect", stored)
    assert text.startswith(meant) and "v7 (likely" in text and "MAC" not in text
    row = json.loads(idmill("inspect", "--json", stored))
    assert (row["kind"], row["readings"][0]["uuid"]) == ("v1", meant)
    likely = row["likely"]
    assert (likely["uuid"], likely["layout"], likely["confidence"]) == (meant, "dotnet", "likely")
    assert "--from-layout dotnet" in idmill.run("inspect", "--brief", stored).stderr
    assert "MAC" in idmill("inspect", "--from-layout", "rfc", stored)
    assert json.loads(idmill("inspect", "--json", V7))["likely"] is None


def test_inspect_can_print_a_row_for_every_line(idmill):
    text = f"{V7}\n\n{V7[:-1]}\na\tb\n1042\n"
    brief = idmill.run("inspect", "--brief", "--keep-invalid", input=text)
    assert brief.returncode == 1
    rows = [line.split("\t") for line in brief.stdout.splitlines()]
    assert [kind for _, kind, _ in rows] == ["v7", "invalid", "invalid", "invalid", "integer"]
    rows = idmill.run("inspect", "--json", "--keep-invalid", input=text).stdout.splitlines()
    assert len(rows) == 5 and json.loads(rows[2])["offset"] == 35


@pytest.mark.parametrize("line, cause", [
    ("2.02847792804548E+18", "exponent"), ('"1,001"', "separators"), ("1042.0", "decimal point"),
    (V7 + "\0", "NUL"), ("\0".join(V7), "--encoding")])
@pytest.mark.parametrize("command", ["inspect", "validate", "convert --from int --to uuid"])
def test_a_refusal_names_its_cause(idmill, command, line, cause):
    assert cause in idmill.fails(1, *command.split(), input=line + "\n")


@pytest.mark.parametrize("text", [
    "2026-03-02 14:30:00 +0000 UTC", "2026-03-02 15:30:00 +0100 CET", "2026-03-02 14:30 GMT"])
def test_a_time_with_an_offset_may_name_its_zone(idmill, text):
    assert idmill("range", text, text) == idmill("range", "1772461800000", "1772461800000")


@pytest.mark.parametrize("text, cause", [
    ("2026-03-02 2:30 PM", "24-hour"), ("2026-03-02 2:30pm", "24-hour"),
    ("2026-03-02 14:30:00 CET", "zone's name"), ("2026-03-02 14:30 Europe/Paris", "zone's name"),
    ("2026-03-02 24:00:00", "23:59"), ("2026-02-30", "calendar"), ("1772461800.5", "point"),
    ("03/02/2026", "year first"), ("202603021430", "milliseconds")])
def test_a_doubtful_time_names_its_cause(idmill, text, cause):
    assert cause in idmill.run("range", text, "2030-01-01").stderr
