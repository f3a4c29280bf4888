"""Arguments, the terminal, and the report in a real browser."""

import html
import json
import os
import pty
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

TELLING = ["--keys", "v4,v7,sqlserver", "--rows", 30_000, "--cache", 1]


@pytest.mark.parametrize("arguments, message", [
    (["--keys", "v7,v9"], "'v9' is not one of bigint, v4"),
    (["--keys", ","], "at least one"),
    (["--rows", "0"], "--rows"),
    (["--rows", "1e10"], "--rows"),
    (["--rate", "1e9/s"], "at most 1e8/s"),
    (["--rate", "1e-9/s"], "after the year 10889"),
    (["--cache", "0"], "--cache"),
    (["--logged"], "for PostgreSQL only"),
    (["mysql://localhost/db?socket=/nonexistent", "--cache", "8"], "whole server's cache"),
    (["postgresql:///db?host=/nonexistent", "--logged", "--cache", "8"], "whole server's cache"),
    (["postgresql:///db?host=/nonexistent", "--checkpoint-every", "10"], "--checkpoint-every"),
])
def test_wrong_usage(idmill, arguments, message):
    assert message in idmill.fails(2, "db", "lab", *arguments)


def test_keys_as_people_type_them(lab):
    assert list(lab("--keys", "V7, ULID-text,v7,", "--rows", 10)["results"]) == ["v7", "ulid-text"]


@pytest.mark.parametrize("path", ["missing/report.html", ".", "notes.txt/report.html"])
def test_a_bad_report_path_fails_before_the_run(idmill, tmp_path, path):
    (tmp_path / "notes.txt").touch()
    assert path in idmill.fails(1, "db", "lab", "--rows", "1e9", "--html", path, cwd=tmp_path)


def test_a_failed_run_keeps_the_old_report(idmill, tmp_path):
    old = tmp_path / "report.html"
    old.write_text("An earlier report, and no database. " * 10)
    foreign = old.with_name("app.db")
    foreign.write_bytes(old.read_bytes())
    errors = idmill.fails(1, "db", "lab", f"sqlite:{foreign}", "--html", old)
    assert "not a database" in errors
    assert old.read_text().startswith("An earlier report")


def test_a_full_disk_is_an_error_and_the_figures_are_still_printed(idmill):
    result = idmill.run("db", "lab", "--keys", "v7", "--rows", 10, "--html", "/dev/full")
    assert result.returncode == 1 and "No space left" in result.stderr
    assert "Verdict" in result.stdout


def test_the_table_has_the_figures_of_the_json(idmill, lab):
    result = idmill.run("db", "lab", *TELLING)
    reads = lab(*TELLING)["results"]["v4"]["page_reads"]
    assert re.search(rf"\nv4 +{reads:,}  █{{16}} +[\d,]+  [▁-▇]{{10}} ", result.stdout)
    assert re.search(r"^sqlserver\* +\d  ▏ ", result.stdout, re.MULTILINE)
    assert "* emulates SQL Server's order" in result.stdout
    assert max(map(len, result.stdout.splitlines())) <= 100
    assert "\nVerdict: v7 cost least.\n  - " in result.stdout
    assert result.stderr == "" and "\x1b" not in result.stdout


def test_progress_shows_on_a_terminal(idmill):
    screen, terminal = pty.openpty()
    with open(screen, "rb", buffering=0) as drawn, open(terminal, "wb") as errors:
        with subprocess.Popen([idmill.path, "db", "lab", "--keys", "v7-text", "--rows", "1e9"],
                              stderr=errors, env={**os.environ, "TERM": "xterm"}) as process:
            try:
                assert b"0% v7-text" in drawn.read(4096)
            finally:
                process.kill()


def test_the_picture_is_a_whole_svg_file(lab, tmp_path):
    picture = tmp_path / "reads.svg"
    reads = lab(*TELLING, "--svg", picture)["results"]["v4"]["page_reads"]
    texts = [text.text for text in ElementTree.parse(picture).findall(".//{*}text")]
    assert texts[texts.index("v4") + 1] == f"{reads:,}"
    assert "* emulates SQL Server's order in this engine's B-tree" in texts


def seen_in_browser(folder):
    """What browser_probe.html finds in folder/report.html, on a desk, a tablet and a phone."""
    probe = folder / "probe.html"
    probe.write_text(Path(__file__).with_name("browser_probe.html").read_text())
    page = subprocess.run(
        ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
         "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
         "--allow-file-access-from-files", f"--user-data-dir={folder / 'profile'}", "--dump-dom",
         probe.as_uri()], capture_output=True, text=True, check=True, timeout=300).stdout
    return json.loads(html.unescape(re.search("<output>(.*)</output>", page)[1]))


def test_the_report_in_a_browser(lab, tmp_path):
    page = tmp_path / "report.html"
    report = lab("--keys", "v4,v7,v7-sqlserver-order", *TELLING[2:], "--html", page)
    assert not re.search(r"<script|<link|<img|src=|href=|url\(|@import", page.read_text())
    desk, tablet, phone = seen_in_browser(tmp_path)
    for view in desk, tablet, phone:
        assert view["verdict"] == ["Verdict: " + report["choice"], *report["points"]]
        assert view["styled"] and not view["scrollsSideways"] and view["cellsOutOfSight"] == 0
        assert view["clippedLabels"] == [] and view["leastLabelHeight"] >= 13
        assert view["growthCharts"] == 3 * 3
        assert [row[0] for row in view["figures"]] == ["v4", "v7", "v7-sqlserver-order*"]
        assert view["figures"][0][2] == f"{report['results']['v4']['page_reads']:,}"
        v4, v7, _ = view["readBars"]
        assert v4 > 25 * v7 > 0
    assert (desk["panelColumns"], phone["panelColumns"]) == (2, 1)
    assert (desk["firstFigureLabel"], phone["firstFigureLabel"]) == ("none", '"Page reads"')
