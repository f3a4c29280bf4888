"""What only the .NET package has. tests/conformance holds all that it shares with the core."""

import zipfile

import pytest

from conformance.cases import unix_ms
from dotnet.toolchain import recipes
from recipes.checks import assert_is_new_id, assert_text_is_of

DATE_TIME_PARAMETERS = pytest.mark.parametrize("parameter", [
    "at", "from", "to", "both", "sqlserver-from", "sqlserver-to", "sqlserver-both"])


@pytest.fixture
def ask(dotnet_driver):
    return dotnet_driver


def test_the_package_is_managed_and_depends_on_nothing(idmill, nuget_package):
    with zipfile.ZipFile(nuget_package) as archive:
        assert b"<dependency " not in archive.read("Idmill.nuspec")
        assert [name.rsplit("/")[-1] for name in archive.namelist()
                if name.startswith(("lib/", "runtimes/"))] == ["Idmill.dll", "Idmill.xml"]
    assert nuget_package.stem == "Idmill." + idmill("--version").split()[1]


def test_making_ids_allocates_nothing(ask):
    assert ask("allocated", 100_000) == "0"


def test_reseed_drops_the_bits_that_a_snapshot_copied(ask):
    assert ask("reseed") == "True False"


@DATE_TIME_PARAMETERS
def test_a_date_time_of_unspecified_kind_is_refused(ask, parameter):
    answer = ask("date-time", parameter, "2024-01-01T00:00:00")
    assert answer.startswith("!argument") and "SpecifyKind" in answer


@DATE_TIME_PARAMETERS
@pytest.mark.parametrize("time", ["2024-01-01T00:00:00Z", "2024-01-01T05:30:00+05:30"],
                         ids=["utc", "local"])
def test_a_date_time_of_known_kind_is_its_instant(ask, parameter, time):
    assert unix_ms(ask("date-time", parameter, time)) == 1704067200000


def test_try_parse_is_false_where_parse_throws(ask):
    ulid = "01ARZ3NDEKTSV4RRFFQ69G5FAV"
    assert ask.each("try-ulid", [ulid, ulid[1:], ""]) == ["True", "False", "False"]
    typeid = "user_" + ulid.lower()
    assert ask.each("try-typeid", [typeid, typeid.upper(), ""]) == [typeid, "False", "False"]


def test_the_manuals_example_runs(ask):
    assert ask("snippet", "Example").split()[-1] == "1042"


def test_the_readmes_line_runs(idmill, ask):
    idmill("validate", "--kind", "v7", "--strict", ask("snippet", "Readme"))


def test_each_recipe_gives_its_columns_type_and_the_way_back(idmill, ask):
    types = {"uuid": "Guid", "uniqueidentifier": "Guid", "binary": "Byte[]", "text": "String"}
    every = recipes()
    for number, (column, recipe) in enumerate(every):
        type_name, stored, text = ask("snippet", f"Recipe{number}").split()
        assert type_name == types[column["storage"].split(":")[1]], recipe
        assert_is_new_id(idmill, stored, column["kind"])
        assert_text_is_of(idmill, text, stored, column["kind"])
    assert len({column["kind"] for column, _ in every}) == 5
