"""idmill stamp."""

import csv
import io
import json
import subprocess
import uuid
from datetime import datetime

import pytest

TIMED = ("stamp", "--column", "uid", "--time-from", "at")


def milliseconds(time):
    return round(datetime.fromisoformat(time).timestamp() * 1000)


def rows_of(text, **dialect):
    return list(csv.DictReader(io.StringIO(text, newline=""), **dialect))


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("separator", [b",", b";", b"\t"])
def test_every_other_byte_stays(idmill, separator, end):
    def text(name, first, second):
        return (b'\xef\xbb\xbfOrders\n\n%bat,"note"\n%b2026-03-02,"caf\xe9 ""x""\n , y"\n\n'
                b'%b 2026-03-03 ,5" disk' % (name, first, second)
                ).replace(b",", separator).replace(b"\n", end)

    output = idmill(*TIMED, input=text(b"", b"", b""))
    ids = idmill("find", input=output).split()
    assert output == text(b"uid,", ids[0] + b",", ids[1] + b",")


@pytest.mark.parametrize("kind, form", [("v7", "uuid"), ("ulid", "ulid"), ("typeid", "typeid")])
def test_ids_keep_each_time_and_the_order_within_it(idmill, kind, form):
    times = ["2026-03-02T14:30:00.5Z"] * 5000 + ["2001-01-01T01:00:00+01:00"] * 3
    times += times[:50]
    output = idmill(*TIMED, "--kind", kind, input="\n".join(["at", *times]))
    ids = [row["uid"] for row in rows_of(output)]
    assert ids[:5000] == sorted(ids[:5000]) and ids[5000:5003] == sorted(ids[5000:5003])
    assert len(set(ids)) == len(times)
    values = idmill.lines("convert", "--from", form, "--to", "uuid", input="\n".join(ids))
    assert [uuid.UUID(value).int >> 80 for value in values] == list(map(milliseconds, times))
    assert {uuid.UUID(value).version for value in values} == {7}


def test_sql_server_sorts_its_ids_in_the_order_of_the_file(idmill):
    output = idmill(*TIMED, "--kind", "sqlserver", input="at\n" + "2026-03-02\n" * 500)
    ids = [row["uid"] for row in rows_of(output)]
    assert idmill.lines("sort", "--order", "sqlserver", input="\n".join(ids)) == ids


def test_a_time_with_no_zone_is_utc(idmill):
    [row] = rows_of(idmill(*TIMED, input="at\n2026-03-02 14:30\n", env={"TZ": "Asia/Tokyo"}))
    assert uuid.UUID(row["uid"]).int >> 80 == milliseconds("2026-03-02T14:30Z")


@pytest.mark.parametrize("number, unit", [
    ("1772461800500", []), ("1772461800.5", ["--time-unit", "s"]),
    ("1772461800500999", ["--time-unit", "us"])])
def test_a_time_that_is_a_number(idmill, number, unit):
    [row] = rows_of(idmill(*TIMED, *unit, input=f"at\n{number}\n"))
    assert uuid.UUID(row["uid"]).int >> 80 == 1772461800500


@pytest.mark.parametrize("time, cause", [
    ("", "empty"), ("03/02/2026", "year"), ("2026-02-30", "2026-02-30"), ("1969-12-31", "1970"),
    ("1772461800", "--time-unit"), ("20260302", "--time-unit"), ("202603021430", "--time-unit"),
    ("46083", "--time-unit"), ("now", "not a time"), ("2026-03-02 2:30 PM", "PM")])
def test_a_bad_time_is_reported_and_its_row_kept(idmill, time, cause):
    result = idmill.run(*TIMED, input=f'n,at\n"a\nb",2026-03-02\nc,{time}\nd,2026-03-02\n')
    assert result.returncode == 1
    assert "line 4 " in result.stderr and cause in result.stderr
    assert [(row["n"], bool(row["uid"])) for row in rows_of(result.stdout)] == [
        ("a\nb", True), ("c", False), ("d", True)]


def test_names_give_v5(idmill):
    names = ["www.example.com", 'a "b", c', " é "]
    text = io.StringIO()
    csv.writer(text).writerows([["host", "n"], *([name, 1] for name in names)])
    for options, namespace in (([], uuid.NAMESPACE_URL), (["--namespace=dns"], uuid.NAMESPACE_DNS)):
        output = idmill("stamp", "--column=id", "--name-from=host", *options, input=text.getvalue())
        assert [row["id"] for row in rows_of(output)] == [
            str(uuid.uuid5(namespace, name)) for name in names]


@pytest.mark.parametrize("kind", ["v4", "v7", "ulid", "nanoid", "ksuid"])
def test_ids_that_need_nothing_from_the_row(idmill, kind):
    output = idmill("stamp", "--column", "a,b", "--kind", kind, input="name\n" + "Ada\n" * 1200)
    ids = [row["a,b"] for row in rows_of(output)]
    assert len(set(ids)) == 1200
    idmill("validate", "--kind", kind, "--strict", input="\n".join(ids))


def test_json_lines(idmill):
    rows = ['{"n": 1.50, "m": {"at": {"$date": "2026-03-02T00:00:00Z"}}}', "", ' { }', "[1]",
            '{"uid":7,"m":{"at":"2026-03-02"}}', '{"m":{"at":1772409600000}}']
    result = idmill.run("stamp", "--column=uid", "--time-from=m.at", input="\n".join(rows))
    first, last = idmill.lines("find", input=result.stdout)
    assert result.stdout.split("\n") == [
        f'{{"uid":"{first}",{rows[0][1:]}', "", ' {"uid":null }', "[1]", rows[4],
        f'{{"uid":"{last}",{rows[5][1:]}']
    assert first < last and first[:13] == last[:13]
    assert result.returncode == 1
    assert [line.split()[2] for line in result.stderr.splitlines()] == ["3", "4", "5"]


def test_a_json_array(idmill):
    rows = [{"n": 'a "}, {" b\\', "m": {"k": [1, {}]}}, {}]
    stamped = json.loads(idmill("stamp", "--column=uid", input=json.dumps(rows, indent=2)))
    assert len({uuid.UUID(row.pop("uid")) for row in stamped}) == 2
    assert stamped == rows


@pytest.mark.parametrize("text", [
    "name,role\nAda,x\n\nBen,Client ID\nCy,y\n", "name\nAda\n\nid\nCy\n"])
def test_the_first_row_of_words_is_the_header(idmill, text):
    rows = rows_of(idmill("stamp", "--column=uid", input=text))
    assert len({uuid.UUID(row["uid"]) for row in rows}) == 3


def test_no_line_goes_without_an_id_in_silence(idmill):
    result = idmill.run("stamp", "--column=uid", input="tag\na\n# b\ntag\n")
    assert result.stdout.splitlines()[2:] == ["# b", "uid,tag"]
    assert (result.returncode, "line 3 " in result.stderr) == (1, True)


@pytest.mark.parametrize("options, text, cause", [
    (["--time-from", "when"], "at,n\n2026-03-02,1\n", "the columns are at, n"),
    ([], "UID,n\n1,2\n", "already"),
    ([], '{"uid":1}\n', "already"),
    ([], "1,Ada\n2,Ben\n", "--header-line"),
    ([], json.dumps({"n": 1}, indent=2), "one object a line"),
    ([], "INSERT INTO t VALUES (1);\n", "SQL"),
    (["--kind", "v4", "--time-from", "at"], "at\n", "not v4"),
    (["--kind", "v5"], "at\n", "--name-from is required")])
def test_a_request_that_does_not_fit_writes_nothing(idmill, options, text, cause):
    result = idmill.run("stamp", "--column", "uid", *options, input=text)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_a_file_with_no_header(idmill):
    output = idmill("stamp", "--column=uid", "--header-line=0", "--time-from=2",
                    input="1,2026-03-02\n")
    assert output.startswith("019cabd8-3800-") and output.endswith(",1,2026-03-02\n")


def test_a_row_past_the_limit_ends_the_output(idmill):
    text = "n,m\n" + "1,2\n" * 200 + "3," + "x" * (17 << 20)
    result = idmill.run("stamp", "--column", "uid", input=text)
    assert (result.returncode, len(result.stdout.splitlines())) == (1, 201)
    assert "line 202" in result.stderr and "incomplete" in result.stderr


def test_it_answers_before_its_input_ends(idmill):
    pipe = subprocess.PIPE
    command = [idmill.path, "stamp", "--column", "uid"]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0) as process:
        process.stdin.write(b"n,m\n" + b"1,2\n" * 200)
        assert process.stdout.readline() == b"uid,n,m\n"
        process.communicate()
