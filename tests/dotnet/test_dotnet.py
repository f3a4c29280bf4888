"""The .NET package, packed and then used from a program, held to the C++ core and to SqlGuid."""

import json
import random
import re
import time
import uuid
import zipfile
from datetime import datetime, timedelta, timezone

import pytest

from support.program import ROOT, Program

dotnet = Program("dotnet")
KEY = bytes(range(32)).hex()
RFC_V7 = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"
V4 = "919108f7-52d1-4320-9bac-f847db4148a8"


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    result = dotnet.run("pack", ROOT / "bindings/dotnet/Idmill", "--artifacts-path", folder,
                        "--disable-build-servers", timeout=800)
    assert result.returncode == 0, result.stdout
    (path,) = folder.rglob("*.nupkg")
    return path


@pytest.fixture(scope="module")
def ask(package, tmp_path_factory):
    """Gives the driver's answer to each line."""
    folder = tmp_path_factory.mktemp("driver")
    example = re.search(r"```csharp\n(.*?)```", (ROOT / "docs/dotnet.md").read_text(), re.S)[1]
    usings, body = example.split("\n\n", 1)
    (folder / "Example.cs").write_text(
        f'{usings}\ninternal static class Example {{ public static string Run() {{\n{body}'
        'return "done"; } }')
    result = dotnet.run("build", ROOT / "tests/dotnet/Driver", "-c", "Release",
                        "--artifacts-path", folder, "--source", package.parent,
                        f"-p:RestorePackagesPath={folder / 'packages'}",
                        f"-p:Example={folder / 'Example.cs'}", "--disable-build-servers",
                        timeout=800)
    assert result.returncode == 0, result.stdout
    return lambda operation, lines, *arguments, **options: dotnet.lines(
        folder / "bin/Driver/release/Driver.dll", operation, *arguments,
        input="".join(f"{line}\n" for line in lines), **options)


@pytest.fixture
def key_file(tmp_path):
    (tmp_path / "id.key").write_text(KEY + "\r\n")
    return tmp_path / "id.key"


def random_ids(version=None):
    """Random bits, and the extremes."""
    numbers = [0, 2**128 - 1, *(random.getrandbits(128) for _ in range(1000))]
    if version:
        numbers = [n & ~(0xf << 76 | 3 << 62) | version << 76 | 2 << 62 for n in numbers]
    return [str(uuid.UUID(int=number)) for number in numbers]


def through(idmill, ids, *arguments):
    return idmill.lines(*arguments, input="\n".join(map(str, ids)))


def unix_ms(id):
    return uuid.UUID(id).int >> 80


def test_the_package_is_managed_and_depends_on_nothing(idmill, package):
    with zipfile.ZipFile(package) as archive:
        assert b"<dependency " not in archive.read("Idmill.nuspec")
        assert [name.rsplit("/")[-1] for name in archive.namelist()
                if name.startswith(("lib/", "runtimes/"))] == ["Idmill.dll", "Idmill.xml"]
    assert package.stem == "Idmill." + idmill("--version").split()[1]


def test_new_ids_increase_and_carry_the_time(idmill, ask):
    before = time.time_ns() // 10**6
    ids = ask("new", [20_000])[0].split()
    assert before <= unix_ms(ids[0]) <= unix_ms(ids[-1]) <= time.time_ns() // 10**6
    assert ids == sorted(set(ids))
    through(idmill, ids, "validate", "--strict", "--kind", "v7")


def test_sqlserver_ids_increase_as_sqlguid_sorts_them(idmill, ask):
    ours = ask("new-sqlserver", [20_000])[0].split()
    from_core = idmill.lines("new", "sqlserver", "-n", 20_000)
    for ids in (ours, from_core):
        assert ask("sort-sqlguid", [" ".join(random.sample(ids, len(ids)))])[0].split() == ids
    assert through(idmill, reversed(ours), "sort", "--order", "sqlserver") == ours


@pytest.mark.parametrize("operation, lines, bits", [
    ("new", [20_000], range(54)),
    ("at", ["2024-01-01Z"] * 20_000, [*range(62), *range(64, 76)])])
def test_every_random_bit_is_balanced(ask, operation, lines, bits):
    numbers = [uuid.UUID(id).int for line in ask(operation, lines) for id in line.split()]
    assert len({number % 2**54 for number in numbers}) == 20_000
    # Seven standard deviations.
    assert all(abs(sum(n >> bit & 1 for n in numbers) - 10_000) < 500 for bit in bits)


def test_threads_share_one_order(ask):
    assert ask("threads", ["8 50000"]) == ["0"]


def test_making_ids_allocates_nothing(ask):
    assert ask("allocated", [100_000]) == ["0"]


def test_reseed_drops_the_bits_that_a_snapshot_copied(ask):
    assert ask("reseed", [""]) == ["True False"]


@pytest.mark.parametrize("clock, times", [
    pytest.param("5000:10 4000:10 5001:1", "5000 5000 5001", id="stepped back"),
    pytest.param(f"5000:{2**19} 5000:{2**19 + 1}", "5000 5001", id="full and frozen"),
    pytest.param(f"5000:1 4000:{2**20}", "5000 5001", id="full and behind"),
    pytest.param("-1:1", "!InvalidOperationException", id="before 1970"),
    pytest.param(f"{2**44}:1", "!InvalidOperationException", id="too late"),
    pytest.param(f"{2**44 - 1}:{2**20 + 1}", "!InvalidOperationException", id="no wrap")])
def test_order_holds_whatever_the_clock_does(ask, clock, times):
    assert ask("slots", [clock])[0].split(":")[0] == times


def test_the_layout_agrees_with_the_core_in_both_directions(idmill, ask):
    assert ask("to-sqlserver", [RFC_V7]) == ["8f39070c-0cdc-848c-b30d-017f22e279b0"]
    for operation, flag, version in [("to-sqlserver", "--to-layout", 7),
                                     ("from-sqlserver", "--from-layout", 8)]:
        ids = random_ids(version)
        assert ask(operation, ids) == through(idmill, ids, "convert", "--to", "uuid", flag,
                                              "sqlserver")


@pytest.mark.parametrize("name, form", [("ulid", "ulid"), ("bytes", "hex")])
def test_forms_agree_with_the_core_in_both_directions(idmill, ask, name, form):
    ids = random_ids()
    texts = [text.upper() for text in through(idmill, ids, "convert", "--to", form)]
    assert ask(f"to-{name}", ids) == texts
    assert ask(f"from-{name}", texts + [text.lower() for text in texts]) == ids * 2


@pytest.mark.parametrize("text, offset", [
    ("", 0), ("01ARZ3NDEKTSV4RRFFQ69G5FA", 25), ("01ARZ3NDEKTSV4RRFFQ69G5FAVV", 26),
    ("81ARZ3NDEKTSV4RRFFQ69G5FAV", 0), ("01ARZ3NDEKTSV4RRFFQ69G5FAU", 25),
    ("01ARZ3NDEKTſV4RRFFQ69G5FAV", 11), ("O1ARZ3NDEKTSV4RRFFQ69G5FAV", 0)])
def test_bad_ulid_text_is_refused_with_its_offset(ask, text, offset):
    assert re.fullmatch(rf"!FormatException: .* at offset {offset}\.", ask("from-ulid", [text])[0])
    assert ask("try-ulid", [text]) == ["False"]


def test_times_agree_with_the_core_in_both_directions(idmill, ask):
    epoch = datetime(1970, 1, 1, tzinfo=timezone.utc)
    micros = [0, *(random.randrange(4 * 10**15) for _ in range(500))]
    zone = timezone(timedelta(hours=5, minutes=30))
    ids = ask("at", [(epoch + timedelta(microseconds=n)).astimezone(zone).isoformat()
                     for n in micros])
    seen = [json.loads(line) for line in through(idmill, ids, "inspect", "--json")]
    assert [(one["kind"], one["unix_ms"]) for one in seen] == [("v7", n // 1000) for n in micros]
    assert ask("timestamp", idmill.lines("new", "--at", 1704110400123)) == ["1704110400123"]


@pytest.mark.parametrize("operation, kind", [("range", "v7"), ("range-sqlserver", "sqlserver")])
def test_ranges_agree_with_the_core(idmill, ask, operation, kind):
    span = ["2026-03-01T00:00:00.0019+01:00", "2026-04-01T12:00:00Z"]
    assert ask(operation, [" ".join(span)])[0].split() == idmill.lines("range", *span, "--kind",
                                                                       kind)


def test_masking_gives_the_released_value(ask, key_file):
    assert ask("mask", [RFC_V7], key_file, "") == ["7be0b2c5-03b6-4ffa-8ffb-5063b2acc1c7"]


@pytest.mark.parametrize("suffix, ids", [
    ("", random_ids(7)[:200]),
    ("-integer", [str(n) for n in [0, 2**63 - 1, *(random.getrandbits(b) for b in range(64))]])],
    ids=["v7", "integer"])
def test_masking_agrees_with_the_core_in_both_directions(idmill, ask, key_file, suffix, ids):
    masked = through(idmill, ids, "mask", "--key-file", key_file, "--context", "commandes é😀")
    assert ask("mask" + suffix, ids, key_file, "commandes é😀") == masked
    assert ask("unmask" + suffix, masked, key_file, "commandes é😀") == ids


def test_threads_may_share_a_masker(idmill, ask, key_file):
    numbers = [str(n) for n in range(5000)]
    assert ask("mask-in-parallel", [" ".join(numbers)], key_file, "")[0].split() == through(
        idmill, numbers, "mask", "--key-file", key_file)


@pytest.mark.parametrize("operation, line, reason", [
    ("to-sqlserver", V4, "not a v7"), ("from-sqlserver", RFC_V7, "not in the SQL Server layout"),
    ("timestamp", V4, "not a v7"), ("at", "1969-12-31T23:59:59.999Z", "must be greater"),
    ("range", "2026-02-01Z 2026-01-01Z", "must be greater"), ("from-bytes", "00", "16 bytes"),
    ("mask", V4, "not a v7"), ("mask-integer", -1, "non-negative"),
    ("unmask", RFC_V7, "always a v4"), ("unmask-integer", V4, "no integer masked")])
def test_bad_arguments_are_refused(ask, key_file, operation, line, reason):
    assert re.match(f"!Argument.*{reason}", ask(operation, [line], key_file, "")[0])


def test_a_bad_key_is_refused_and_not_shown(ask, key_file):
    key_file.write_text(KEY[:-1] + "g")
    (answer,) = ask("mask", [RFC_V7], key_file, "")
    assert "64 hex digits" in answer and KEY[:8] not in answer


def test_the_manuals_example_runs(ask, key_file):
    assert ask("example", [""], cwd=key_file.parent)[-2:] == ["1042", "done"]
