"""The T-SQL scripts and the manual's T-SQL, read by ScriptDom, Microsoft's own parser.

No SQL Server runs them here. tests/sql/test_sqlserver.py holds their vectors to the core.
"""

import json
import re
import zipfile

import pytest

from support.program import ROOT, Program

dotnet = Program("dotnet")
SCRIPT_DOM = "mssqlcli/mssqltoolsservice/bin/Microsoft.SqlServer.TransactSql.ScriptDom.dll"
# The documented built-in functions that a T-SQL function may call: none has a side effect.
ALLOWED_IN_FUNCTIONS = {
    "CHARINDEX", "CONCAT", "DATALENGTH", "DATEADD", "DATEDIFF_BIG", "ISNULL", "REPLACE",
    "SQL_VARIANT_PROPERTY", "STUFF", "SUBSTRING", "SWITCHOFFSET", "SYSUTCDATETIME"}


def script_dom(folder):
    """Takes the parser from Microsoft's mssql-cli package, which is downloaded once."""
    cache = ROOT / "build" / "mssql-cli"
    if not any(cache.glob("*.whl")):
        Program(ROOT / "scripts" / "python")(
            "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:",
            "--platform=manylinux1_x86_64", "--dest", cache, "mssql-cli==1.0.0", timeout=800)
    with zipfile.ZipFile(next(cache.glob("*.whl"))) as wheel:
        return wheel.extract(SCRIPT_DOM, folder)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parser")
    result = dotnet.run("build", ROOT / "tests/dotnet/TsqlParser", "--artifacts-path", folder,
                        "--source", folder, f"-p:ScriptDom={script_dom(folder)}",
                        "--disable-build-servers", timeout=800)
    assert result.returncode == 0, result.stdout
    program = folder / "bin/TsqlParser/debug/TsqlParser.dll"
    return lambda text, version=2017: json.loads(dotnet(program, version, input=text))


@pytest.fixture(scope="module")
def parse(read):
    def parse(text, version=2017):
        parts = read(text, version)
        assert parts["errors"] == []
        return parts
    return parse


@pytest.fixture(scope="module")
def batches(parse, idmill):
    """The batches that the install script holds as strings: its objects, then its checks."""
    return [text for text in parse(idmill("sql", "sqlserver"))["strings"] if text.startswith("\n")]


def test_the_parser_refuses_what_the_server_would(read):
    assert read("SELECT CAST(1 AS int")["errors"]
    assert read("SELECT 1; CREATE VIEW v AS SELECT 1 AS n")["errors"]
    assert read("CREATE FUNCTION f() RETURNS int WITH INLINE = OFF AS BEGIN RETURN 1 END")["errors"]


def test_each_function_parses_and_calls_only_what_it_may(parse, batches):
    *objects, checks = batches
    made = []
    for text in objects:
        kind, name = re.match(r"\s*CREATE (\w+) (idmill\.\w+)", text).groups()
        calls = set(parse(text)["calls"])
        assert kind == "VIEW" or calls <= ALLOWED_IN_FUNCTIONS | set(made), name
        made.append(name)
    assert "idmill.uuid7" in made
    assert {call for call in parse(checks)["calls"] if "." in call} <= set(made)


def test_each_function_is_installed_reading_the_clock_so_is_not_inlined(parse, batches, idmill):
    old, new = re.search(r"REPLACE\(@statement, N'(.+)',\s+N'(.+)'\)",
                         idmill("sql", "sqlserver")).groups()
    functions = [text for text in batches if "CREATE FUNCTION" in text]
    assert {text.count(old) for text in functions} == {1}
    installed = "\nGO\n".join(functions).replace(old, new)
    for version in (2017, 2019):
        assert parse(installed, version)["calls"].count("GETDATE") == len(functions)


def test_the_uninstall_script_parses(parse, idmill):
    assert "TryCatchStatement" in parse(idmill("sql", "sqlserver", "--uninstall"))["statements"]


def test_the_tables_for_a_real_server_parse(parse):
    assert "idmill.uuid7" in parse((ROOT / "tests/sql/sqlserver_tables.sql").read_text())["calls"]


def test_the_audit_writes_only_to_its_variables(parse, idmill):
    parts = parse(idmill("sql", "sqlserver", "--audit"))
    assert set(parts["written"]) == {"@keys", "@sample", "@kinds"}
    assert {name.removesuffix("Statement") for name in parts["statements"]} == {
        "PredicateSet", "If", "Throw", "DeclareTableVariable", "DeclareVariable", "Insert", "While",
        "BeginEndBlock", "Select", "TryCatch", "Delete", "Update", "SetVariable"}


def test_the_manual_s_examples_parse_and_call_functions_that_exist(parse, batches):
    blocks = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/sqlserver.md").read_text(), re.S)
    called = {call for call in parse("GO\n".join(blocks))["calls"] if "." in call}
    assert called and called <= set(re.findall(r"CREATE FUNCTION (idmill\.\w+)", "".join(batches)))
