"""Packs the .NET package, and builds a program that uses it."""

import re

import pytest

from conformance.driver import Driver
from recipes.checks import columns_of_each_type, recipes_of
from support.program import BUILD, ROOT, Program
from support.readme import first_id


def dotnet(*arguments):
    result = Program("dotnet").run(*arguments, "--disable-build-servers", timeout=800)
    assert result.returncode == 0, result.stdout


@pytest.fixture(scope="session")
def nuget_package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    dotnet("pack", ROOT / "bindings/dotnet/Idmill", "--artifacts-path", folder)
    (path,) = folder.rglob("*.nupkg")
    return path


def recipes():
    """Each .NET recipe of `advise`, with its column."""
    return [(column, recipe) for column in columns_of_each_type(Program(BUILD / "bin/idmill"))
            for recipe in recipes_of(column, ".NET")]


def snippets():
    """The docs' examples and the recipes: for each, a class name, imports and a body."""
    example = re.search(r"```csharp\n(.*?)```", (ROOT / "docs/dotnet.md").read_text(), re.S)[1]
    imports, body = example.split("\n\n", 1)
    yield "Example", imports, ("var output = new StringWriter(); var console = Console.Out;"
                               f"Console.SetOut(output);\n{body}Console.SetOut(console);"
                               'return output.ToString().ReplaceLineEndings(" ");')
    using, expression = first_id("C#")
    yield "Readme", using, f"return {expression}.ToString();"
    for number, (_, recipe) in enumerate(recipes()):
        yield f"Recipe{number}", recipe["imports"], (
            f"var stored = {recipe['code']}; object value = stored; return value.GetType().Name"
            ' + " " + (value is byte[] bytes ? Convert.ToHexString(bytes) : value)'
            f' + " " + {recipe["to_text"] or "stored"};')


@pytest.fixture(scope="session")
def dotnet_driver(nuget_package, tmp_path_factory):
    folder = tmp_path_factory.mktemp("driver")
    for name, imports, body in snippets():
        (folder / f"{name}.cs").write_text(
            f"{imports}\ninternal static class {name} {{ public static string Run() {{\n{body}}}}}")
    (folder / "id.key").write_text("00" * 32)
    dotnet("build", ROOT / "tests/dotnet/Driver", "-c", "Release", "--artifacts-path", folder,
           "--source", nuget_package.parent, f"-p:Snippets={folder}",
           f"-p:RestorePackagesPath={folder / 'packages'}")
    # A zone other than UTC shows a time that was taken as local.
    with Driver("dotnet", folder / "bin/Driver/release/Driver.dll", cwd=folder,
                env={"TZ": "Asia/Kolkata"}) as driver:
        yield driver
