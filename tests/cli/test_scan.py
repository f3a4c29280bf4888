"""idmill scan."""

import json
import random
import uuid

START = 1733652807184


def v7s(count):
    bits = random.Random(1).getrandbits
    times = range(START, START + count * 1000, 1000)
    return [uuid.UUID(int=t << 80 | 7 << 76 | bits(12) << 64 | 2 << 62 | bits(62)) for t in times]


def test_a_sound_export_with_a_title(idmill, tmp_path):
    ids = v7s(96)
    rows = [f'"{id}";"{ids[0] if i % 2 else ""}"' for i, id in enumerate(ids)]
    path = tmp_path / "orders.csv"
    path.write_bytes("\r\n".join(["\ufeffOrders", "", "id;parent", *rows]).upper().encode())
    report = json.loads(idmill("scan", path, "--json", "--storage", "postgresql:uuid"))
    assert [report[key] for key in ("ids", "lines_without_id", "lines_with_several")] == [96, 2, 48]
    assert [(k["kind"], k["layout"], k["share"]) for k in report["kinds"]] == [("v7", "rfc", 1)]
    assert report["timeline"]["first"] == "2024-12-08T10:13:27.184Z"
    assert report["order"] == {"adjacent": 1, "distant": 1, "by_time": 1}
    assert (report["duplicates"], report["findings"]) == (0, [])
    assert "█" * 48 in idmill("scan", path)


def test_findings_set_the_exit_status(idmill):
    ids = v7s(200)
    column = [id.bytes_le.hex() if i % 20 == 0 else id.hex for i, id in enumerate(ids)]
    text = "\n".join([*column, column[1]])
    result = idmill.run("scan", "--json", input=text)
    findings = json.loads(result.stdout)["findings"]
    assert result.returncode == 1
    assert [f["rule"] for f in findings] == ["duplicate-ids", "mixed-layouts", "dotnet-byte-order"]
    assert all(list(f) == ["rule", "severity", "evidence", "fix"] for f in findings)
    assert column[1] in findings[0]["evidence"]
    assert "error: mixed-layouts" in idmill.run("scan", input=text).stdout


def test_sql_server_misorders_v7_even_in_an_export_that_it_sorted(idmill):
    column = idmill("sort", "--order", "sqlserver", input="\n".join(map(str, v7s(200))))
    result = idmill.run("scan", "--json", "--storage", "sqlserver:uniqueidentifier", input=column)
    report = json.loads(result.stdout)
    assert report["order"]["adjacent"] == 1
    assert report["order"]["by_time"] < 0.7
    assert [f["rule"] for f in report["findings"]] == ["storage-breaks-order"]


def test_no_ids_is_no_clean_result(idmill):
    result = idmill.run("scan", input="")
    assert (result.returncode, "no-ids" in result.stdout) == (1, True)
    assert "gone.csv" in idmill.fails(1, "scan", "gone.csv")


def test_raw_ulids_are_unsafe_in_mariadb_even_when_these_few_fit(idmill):
    result = idmill.run("scan", "--storage", "mariadb:uuid", input="01JEJW4ZGGFAY9VVR14D2PF2DB\n")
    assert result.returncode == 1
    assert "takes these ids, but" in " ".join(result.stdout.split())
