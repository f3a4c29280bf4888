"""idmill scan on tables: their shapes, their keys and their damage."""

import base64
import csv
import io
import json
import random
import uuid

import pytest

BITS = random.Random(1).getrandbits
TIMES = range(1733652807184, 1733652807184 + 40_000_000, 1_000_003)
V7 = [uuid.UUID(int=t << 80 | 7 << 76 | BITS(12) << 64 | 2 << 62 | BITS(62)) for t in TIMES]
V4 = [uuid.UUID(int=BITS(128), version=4) for _ in range(5)]
SNOWFLAKES = [2028477928045472123 + i * 4098571377 for i in range(40)]
NOTES = ["plain", 'a "quote", a comma; and | more', "two\nlines", "", "tab\there", "é"]
ORDERS = [["customer_id", "id", "note", "qty"],
          *([V4[i % 5], id, NOTES[i % 6], i % 3] for i, id in enumerate(V7))]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def lines(*values):
    return "".join(f"{value}\n" for value in values)


@pytest.fixture
def scan(idmill):
    def run(text, *options):
        data = text if isinstance(text, bytes) else text.encode()
        result = idmill.run("scan", "--json", *options, input=data)
        report = json.loads(result.stdout)
        assert result.returncode == (1 if report["findings"] else 0)
        report["rules"] = [finding["rule"] for finding in report["findings"]]
        report["evidence"] = " ".join(finding["evidence"] for finding in report["findings"])
        return report
    return run


SHAPES = {
    "comma": as_csv(ORDERS),
    "semicolon, CRLF": as_csv(ORDERS, delimiter=";", lineterminator="\r\n"),
    "tab": as_csv(ORDERS, delimiter="\t"),
    "pipe, all quoted": as_csv(ORDERS, delimiter="|", quoting=csv.QUOTE_ALL),
    "CR": as_csv(ORDERS).replace("\n", "\r"),
    "no last line end": as_csv(ORDERS).rstrip("\n"),
    "mark and title": "\ufeffOrders, March 2026\n\n" + as_csv(ORDERS),
    "padded title and hollow rows": "Orders,,,\n,,,\n" + as_csv(ORDERS) + ",,,\n\n",
    "sep line": "sep=;\n" + as_csv(ORDERS, delimiter=";"),
    "header twice": as_csv(ORDERS[:20] + ORDERS[:1] + ORDERS[20:]),
    "backslash quotes": as_csv(ORDERS).replace('""', '\\"').replace('", a comma', '" a comma'),
    "stray quotes in TSV": lines("customer_id\tid\tnote",
                                 *(f'{V4[0]}\t{id}\t"Hi" he said, of a 5" disk' for id in V7)),
    "psql": lines(" customer_id | id ", "-------------+----", *(f" {V4[0]} | {id}" for id in V7),
                  "(40 rows)"),
    "mysql": lines("+----+----+", "| customer_id | id |", "+----+----+",
                   *(f"| {V4[0]} | {id} |" for id in V7), "+----+----+"),
    "JSON array": json.dumps([dict(zip(ORDERS[0], row)) for row in ORDERS[1:]], default=str,
                             indent=2),
    "indented objects": lines(*(json.dumps(dict(zip(ORDERS[0], row)), default=str, indent="\t")
                                for row in ORDERS[1:])),
    "full title": "Orders,March,draft,Ada\n" + as_csv(ORDERS),
    "JSON lines": lines(*(json.dumps(dict(zip(ORDERS[0], row)), default=str)
                          for row in ORDERS[1:])),
}


@pytest.mark.parametrize("text", SHAPES.values(), ids=SHAPES)
def test_a_table_reads_alike_however_it_was_saved(scan, text):
    report = scan(text)
    assert [report[name] for name in ("key", "ids", "duplicates", "rules")] == ["id", 40, 0, []]
    assert [(c["name"], c["ids"], c["kinds"][0]["kind"]) for c in report["columns"]] == [
        ("id", 40, "v7"), ("customer_id", 40, "v4")]


def test_rows_that_straddle_blocks_keep_their_line_numbers(scan):
    rows = [["id", "note"], *([i, "a\r\nb" * (i % 7) + "x" * 90] for i in range(3000)), ["", "z"]]
    text = as_csv(rows, lineterminator="\r\n")
    report = scan(text)
    assert (report["ids"], report["rules"]) == (3000, ["empty-ids"])
    assert report["evidence"].endswith(f"on line {text.count(chr(10))}")


@pytest.mark.parametrize("header, key", [
    ("TrackId,AlbumId", "TrackId"), ("trackid,albumid", "trackid"),
    ("order_no,user_id", "order_no"), ("ID,tenant_id", "ID"), (None, "1")])
def test_the_key_is_the_first_id_column(scan, header, key):
    report = scan(lines(*[header][:bool(header)], *(f"{i},{V4[0]}" for i in range(1, 30))))
    assert (report["key"], report["ids"], report["rules"]) == (key, 29, [])


@pytest.mark.parametrize("rows, key", [
    (["no,city,state", "1,Boise,ID", "2,Salem,OR"], "no"), (["1,Boise,ID", "2,Salem,OR"], "1"),
    (["city,state,zip_id", "Boise,ID,83702", "Salem,OR,97301"], "zip_id"),
    (["no,Y2025,q0004_0001", "1,5,6", "2,7,8"], "no"), (["id,2025,2026", "1,5,6", "2,7,8"], "id")])
def test_a_value_like_a_name_or_a_name_like_a_value_moves_no_header(scan, rows, key):
    report = scan(lines(*rows))
    assert (report["key"], report["ids"], report["rules"]) == (key, 2, [])


def test_the_row_numbers_of_a_data_frame_are_not_its_key(scan):
    report = scan(lines(",order_uuid", *(f"{i},{id}" for i, id in enumerate(V7 + V7[:1]))))
    assert (report["key"], report["rules"]) == ("order_uuid", ["duplicate-ids"])


def test_a_key_that_was_guessed_says_so(scan):
    [finding] = scan(lines("playlist_id,track_id", "1,1", "1,2"))["findings"]
    assert "taken for the key" in finding["evidence"] and "links two others" in finding["fix"]
    assert "taken for" not in scan(lines("id,track_id", "1,1", "1,2"))["evidence"]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("document, key", [
    ({"count": 3, "results": [{"user_id": 9, "id": id} for id in (1, 2, 2)]}, "results[].id"),
    ({"user_id": {0: 9, 1: 9, 2: 9}, "id": {0: 1, 1: 2, 2: 2}}, "id[]"),
    ({i: {"user_id": 9, "id": id} for i, id in enumerate((1, 2, 2))}, "[].id")])
def test_rows_within_one_json_object(scan, document, key, indent):
    report = scan(json.dumps(document, indent=indent))
    assert (report["key"], report["ids"], report["duplicates"]) == (key, 3, 1)


def test_json_with_nan_is_told_so(scan):
    assert "NaN or Infinity" in scan(lines('{"id":1}', '{"id":2,"n":NaN}'))["evidence"]


def test_amounts_are_no_ids(scan):
    report = scan(lines("year,paid,uuid", *(f"2026,1,{id}" for id in V7)))
    assert [column["name"] for column in report["columns"]] == ["uuid"]


def test_named_columns_alone_are_judged_and_must_be_unique(scan, idmill):
    report = scan(SHAPES["comma"], "--column", "Customer_ID")
    assert (report["key"], report["duplicates"], report["rules"]) == (
        "customer_id", 35, ["duplicate-ids"])
    assert scan(SHAPES["comma"], "--column", "1", "--column", "id")["key"] == "id"
    message = idmill.fails(2, "scan", "--column", "uid", input=SHAPES["comma"])
    assert "no column is called 'uid'; the columns are customer_id, id, note, qty" in message


def test_a_column_that_starts_late_is_judged(scan):
    rows = [f"{i}," for i in range(1500)] + [f"{1500 + i},{id}" for i, id in enumerate(V7)]
    report = scan(lines("id,parent", *rows, f"9999,{str(V7[0])[:-2]}"))
    assert report["rules"] == ["damaged-ids"]
    assert "column parent" in report["evidence"] and "line 1542" in report["evidence"]


def with_line_4(value, column=V7):
    return lines("id,n", *(f"{value if i == 2 else id},0" for i, id in enumerate(column)))


@pytest.mark.parametrize("text, rule", [
    (with_line_4(""), "empty-ids"),
    (with_line_4("NULL"), "empty-ids"),
    (with_line_4(str(V7[2])[:-1]), "damaged-ids"),
    (with_line_4(str(V7[2]).replace("0", "O")), "damaged-ids"),
    (with_line_4("#NAME?", range(40)), "damaged-ids"),
    (with_line_4("675571c7a1b2c3d4e5f6071", [f"675571c7a1b2c3d4e5{i:06x}" for i in range(40)]),
     "damaged-ids"),
    (with_line_4(str(V7[2]).upper()), "mixed-spellings"),
    (with_line_4(V7[2].hex), "mixed-spellings"),
    (with_line_4("2.02847793624018E+18", SNOWFLAKES), "lost-digits"),
    (with_line_4('"1,002"', range(1000, 1040)), "formatted-numbers"),
    (with_line_4("2.0", range(40)), "formatted-numbers"),
    (with_line_4(f"{V7[2]},0"), "unreadable-rows"),
    (lines("id,n", "1,a", "2,b", '3,"c', "4,d"), "unreadable-rows"),
    (lines("id,n,m", "1,a,b", "2,a,b") + "3,a", "unreadable-rows"),
    (lines(*V7[:3], str(V7[3])[:-1], *V7[4:]), "damaged-ids"),
    (lines('{"id":1}', '{"id":2}', '{"id":3}', '{"id":4', '{"id":5}'), "unreadable-rows"),
    (lines('{"id":1}', '{"id":2}', '{"id":3}', '{"n":4}'), "empty-ids"),
    (lines("[", '{"id":1},', '{"id":2},'), "unreadable-rows"),
    (lines("COPY t (id) FROM stdin;", 1, 2), "unreadable-rows"),
    (lines("COPY t (n, id) FROM stdin;", "1\t1", "1\t2", "1", "\\."), "unreadable-rows"),
    (lines("INSERT INTO t (id) VALUES", "(1),", "(2),"), "unreadable-rows"),
    *((lines("INSERT INTO t (id) VALUES", "(1),", "(2);", statement), "unreadable-rows")
      for statement in ("INSERT INTO t SET id = 1;", "INSERT INTO t (id) SELECT 1;",
                        "INSERT INTO t (i", "COPY t FROM stdin (FORMAT csv);")),
    ("".join(f"made order {id} today\r\n" for id in (*V7[:3], str(V7[3])[:-1])), "damaged-ids"),
], ids=lambda value: value if len(value) < 20 else "")
def test_damage_is_found_with_its_line(scan, text, rule):
    report = scan(text)
    assert report["rules"] == [rule]
    assert "on line 4" in report["evidence"]


def test_a_column_in_which_every_id_is_cut(scan):
    assert scan(lines("uid", *(str(id)[:30] for id in V7)))["rules"] == ["damaged-ids"]


def test_rounded_numbers_have_lost_digits(scan):
    assert scan(lines(*SNOWFLAKES))["rules"] == []
    assert scan(lines(*(n // 10**4 * 10**4 for n in SNOWFLAKES)))["rules"] == ["lost-digits"]
    assert scan(lines(*(n // 100 * 100 for n in SNOWFLAKES)))["rules"] == ["lost-digits"]


def test_grouped_digits_are_still_compared(scan):
    for text in (lines(998, 999, '"1,000"', '"1,000"'), lines(998, 999, "1,000", "1,000")):
        assert scan(text)["rules"] == ["duplicate-ids", "formatted-numbers"]


def test_long_ids_are_checked_for_duplicates(scan, idmill):
    ksuids = idmill.lines("new", "ksuid", "-n", 30)
    report = scan(lines(*ksuids, ksuids[7]))
    assert (report["kinds"][0]["kind"], report["duplicates"]) == ("ksuid", 1)
    assert ksuids[7][-7:] in report["evidence"]


def test_a_flavor_gives_integers_their_times(scan):
    [group] = scan(lines(*SNOWFLAKES), "--flavor", "twitter")["kinds"]
    assert (group["kind"], group["earliest"][:10]) == ("snowflake", "2026-03-02")


def test_a_key_of_no_known_kind_is_not_called_sound(scan):
    report = scan(lines("id,city", "ALFKI,Berlin", "BONAP,Marseille", "ALFKI,Bern"))
    assert report["rules"] == ["duplicate-ids", "unknown-kind"]


def test_mongodb_exports(scan):
    def document(id):
        binary = {"base64": base64.b64encode(id.bytes_le).decode(), "subType": "03"}
        return json.dumps({"user": {"ref": {"$uuid": str(V4[0])}}, "_id": {"$binary": binary}})

    report = scan(lines(*map(document, V7)))
    assert [column["name"] for column in report["columns"]] == ["_id", "user.ref"]
    assert (report["ids"], report["rules"]) == (40, ["dotnet-byte-order"])
    legacy = lines(*((id.bytes[7::-1] + id.bytes[:7:-1]).hex() for id in V7))
    assert scan(legacy)["rules"] == ["java-byte-order"]


def mysql_dump(values):
    return lines("-- MySQL dump 10.13", "/*!40101 SET NAMES utf8 */;", "CREATE TABLE `parcel` (",
                 "  `owner` binary(16),", "  `id` binary(16) NOT NULL,", "  `note` text,",
                 "  PRIMARY KEY (`id`)", ");").encode() + b"INSERT INTO `parcel` VALUES %b;\n" % (
        b",".join(b"(0x%b,%b,'it\\'s (a), b')" % (V4[0].hex.encode(), value) for value in values))


def test_every_row_of_a_dump_is_judged(scan):
    values = [b"0x" + id.hex.upper().encode() for id in V7]
    report = scan(mysql_dump(values))
    assert (report["key"], report["ids"], report["rules"]) == ("parcel.id", 40, [])
    assert scan(mysql_dump(values + values[:1]))["rules"] == ["duplicate-ids"]
    assert scan(mysql_dump(values)[:-40])["rules"] == ["unreadable-rows"]


def test_each_table_of_a_dump_has_its_own_key(scan):
    report = scan(lines(
        "--", "-- PostgreSQL database dump", "COPY public.tag (id, name) FROM stdin;",
        "1\ta", "2\tb", "\\.",
        "COPY public.post_tag (post_id, tag_id) FROM stdin;", "1\t1", "1\t2", "\\.",
        f"INSERT INTO public.\"Post\" (id, body) VALUES ('{V7[0]}', 'C:\\'), ('{V7[0]}', 'a''b');"))
    assert [c["name"] for c in report["columns"] if c["key"]] == ["tag.id", "Post.id"]
    assert report["evidence"].startswith("column Post.id: 1 of 2")


@pytest.mark.parametrize("text", [
    "BEGIN; INSERT INTO t (id) VALUES (1); INSERT INTO t (id) VALUES (1);\n"
    "INSERT INTO u (n) VALUES ('x');",
    "BEGIN;\n  INSERT INTO t (id) VALUES (1);\n\t/* b */ INSERT INTO public.t (id) VALUES (1);",
    "INSERT IGNORE INTO `t` (`n`, `id`) VALUES (5,1),(6,1);",
    "INSERT INTO t (id) VALUES (1);\nINSERT\xa0INTO t\xa0(id) VALUES (1);",
    "REPLACE INTO `t` (`n`, `id`) VALUES (5,1),(6,1);",
    'CREATE TABLE t (key CHAR(9), "id" INT);\nINSERT INTO t VALUES (5,1),(6,1);',
    "INSERT INTO categories (CategoryId, ShopId) VALUES (1,5),(1,6);",
    "CREATE TABLE t (a_id INT, code INT(9) NOT NULL PRIMARY KEY);\n"
    "INSERT INTO t VALUES (5,1),(6,1);",
    "CREATE TABLE t (a_id INT, b_id INT, CONSTRAINT k PRIMARY KEY (b_id));\n"
    "INSERT INTO t VALUES (5,1),(6,1);"])
def test_a_duplicate_in_sql_is_found_however_it_is_written(scan, text):
    report = scan(text)
    assert (report["format"], report["ids"], report["rules"]) == ("sql", 2, ["duplicate-ids"])


def test_tables_of_one_name_are_kept_apart(scan):
    rows = "INSERT INTO {} (id) VALUES (1), (2);".format
    text = lines("USE `a`;", rows("t"), rows("old.t"), "USE `b`;", rows("t"), "\\connect c",
                 "SET search_path = s, pg_catalog;", rows("t"))
    report = scan(text)
    assert [c["name"] for c in report["columns"]] == ["t.id", "old.t.id", "b.t.id", "c.s.t.id"]
    assert report["rules"] == []
    assert [c["name"] for c in scan(text, "--column", "old.t.id")["columns"]] == ["old.t.id"]


def test_sql_that_adds_no_id_is_no_fault(scan):
    report = scan(lines(
        "CREATE TABLE t (id serial, n text);", "/* Once:", "INSERT INTO t VALUES (1); */",
        "CREATE FUNCTION f() RETURNS trigger AS $$ BEGIN", "  INSERT INTO t VALUES (NEW.id);",
        "INSERT INTO t SELECT 1;", "END $$;",
        "  INSERT INTO t VALUES (1, 'a');", "INSERT INTO t (n) VALUES ('b');"))
    assert (report["ids"], report["rules"]) == (1, [])


@pytest.mark.parametrize("command", [["scan"], ["find"], ["convert", "--in-text", "--to", "uuid"]])
def test_binary_ids_are_reported(idmill, command):
    table = b"id\tn\n" + b"".join(id.bytes.replace(b"\0", b"\\0") + b"\t1\n" for id in V7)
    one_row = mysql_dump([b"_binary '" + bytes(range(0xc0, 0xd0)) + b"'"])
    late = b"text\n" * 9000 + b"a\0b\n" + b"text\n" * 9000
    for data, line in ((table, 2), (one_row, 9), (late, 9001)):
        result = idmill.run(*command, input=data)
        said = b" ".join((result.stderr if command != ["scan"] else result.stdout).split())
        assert result.returncode == 1
        assert b"binary data, first on line %d" % line in said and b"--hex-blob" in said


def test_latin_1_and_colours_are_not_binary(scan):
    assert scan(as_csv(ORDERS).replace("é", "é\x1b[1m\x01"))["rules"] == []
    assert scan(as_csv(ORDERS).encode("latin-1"))["rules"] == []


def test_a_log_is_read_as_plain_text(scan):
    log = lines(*(f"2026-03-02 14:30:00,123 INFO made order={id}" for id in V7))
    report = scan(log)
    assert (report["format"], report["ids"], report["rules"]) == ("text", 40, [])
    assert scan(json.dumps(list(map(str, V7))) + " and more")["rules"] == ["unread-ids"]


@pytest.mark.parametrize("header, line", [
    ("", "2026-03-02 14:30:00,123 INFO request {} took 3 ms"), ("", "[{}] Started GET /"),
    ("", "{} GET /orders"), ("", '{{"time":"14:30","request_id":"{}","path":"/"}}'),
    ("", '{{"level":"info","msg":"paid","order":"{}"}}'),
    ("time,trace_id,path", "2026-03-02,{},/")])
def test_an_id_may_come_again_in_a_log(scan, header, line):
    report = scan(lines(header, *(line.format(id) for id in V7 + V7[:1])))
    assert (report["ids"], report["rules"]) == (41, [])


def test_a_table_of_requests_is_no_log(scan):
    rows = (f"{id},/" for id in V7 + V7[:1])
    assert scan(lines("request_id,path", *rows))["rules"] == ["duplicate-ids"]


def test_a_column_of_a_composite_key_may_repeat_late(scan):
    values = ",".join(f"({i % 1100},{i})" for i in range(1200))
    report = scan("CREATE TABLE t (a_id INT, b_id INT, PRIMARY KEY (a_id, b_id));\n"
                  f"INSERT INTO t VALUES {values};")
    assert (report["key"], report["rules"]) == (None, [])


@pytest.mark.parametrize("command", [["scan"], ["stamp", "--column", "uid"]])
@pytest.mark.parametrize("start, name", [
    (b"PAR1\x15\x04", "Parquet"), (b"Obj\x01", "Avro"), (b"SQLite format 3\0", "SQLite")])
def test_a_binary_format_is_refused_by_name(idmill, command, start, name):
    result = idmill.run(*command, input=start + lines(*V7, *V7).encode())
    assert (result.returncode, result.stdout) == (1, b"")
    assert name.encode() in result.stderr


def test_a_header_may_start_as_a_binary_format_does(scan):
    assert scan(lines("PAR1,id", "a,1", "b,2"))["ids"] == 2


@pytest.mark.parametrize("kind, spell", [("ksuid", str), ("ulid", str), ("typeid", str.lower)])
def test_ids_behind_a_prefix_keep_their_times(scan, idmill, kind, spell):
    made = idmill.lines("new", kind.replace("typeid", "ulid"), "--at", "2025-03-24", "-n", 1)
    ids = [made[0][:10] + "".join(random.Random(i).choices("0123456789ABCDEFGH", k=16))
           + made[0][26:] for i in range(300)]
    report = scan(lines("id", *(f"order_{spell(id)}" for id in ids)))
    assert [(k["kind"], k["earliest"][:10], k["latest"][:10]) for k in report["kinds"]] == [
        (kind, "2025-03-24", "2025-03-24")]
    assert report["rules"] == []


def test_our_own_ulids_are_one_kind_when_written_as_uuids(scan, idmill):
    spread = [uuid.UUID(int=(TIMES[0] + i) << 80 | BITS(79)) for i in range(3000)]
    # Each run is one burst whatever the clock does, and eight of these have a v7's version.
    # Of only a few bursts, several may have it by chance, and are then taken for v7s.
    bursts = [idmill("new", "ulid", "-n", 500, "--to", "uuid", "--seed", i) for i in range(40)]
    for text in ("".join(bursts), lines(*spread)):
        assert [group["kind"] for group in scan(text)["kinds"]] == ["ulid"]


def test_a_few_numbers_in_prose_are_no_list_of_ids(scan):
    prose = (f"these are the words of line {i}" for i in range(40))
    assert scan(lines(*prose, 2015, 2016))["rules"] == ["no-ids"]


def test_the_shape_can_be_given(scan):
    report = scan(lines("2026:7", "1:2", "3:4"), "--separator", ":", "--header-line", 1)
    assert (report["key"], report["ids"]) == ("2026", 2)


@pytest.mark.parametrize("row, limit", [
    ("3," + "x" * (4 << 20 | 1), "4 MiB"), ("3," + "x" * (17 << 20), "16 MiB")],
    ids=["field", "row"])
def test_limits(scan, row, limit):
    report = scan(lines("id,n", *(f"{i},a" for i in range(10, 210)), row, "4,b"))
    assert (report["ids"], report["rules"]) == (200, ["unreadable-rows"])
    assert "line 202" in report["evidence"] and limit in report["evidence"]


def test_names_stay_text_on_a_terminal(idmill):
    shown = idmill.run("scan", input=lines("a\x1b[2J_id,b\x1b_id", "1,1", "1,x", "2,1")).stdout
    assert "\x1b" not in shown and "a\\x1b[2J_id" in shown
