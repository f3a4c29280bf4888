"""Each package but Python's is installed outside the checkout, and makes an id."""

import json
import re

import pytest

from dotnet.toolchain import dotnet
from java.toolchain import java
from release.downloads import FOLDER, VERSION, assert_is_v7, check_command, download
from support.program import Program


def test_the_checksums_cover_every_file_and_each_has_the_version():
    checked = Program("sha256sum").lines("--check", "SHA256SUMS", cwd=FOLDER)
    names = sorted(path.name for path in FOLDER.iterdir() if path.name != "SHA256SUMS")
    assert sorted(line.removesuffix(": OK") for line in checked) == names
    assert [name for name in names if VERSION not in name] == []


def install_tarball(folder):
    Program("tar")("-xf", download("idmill-{}-Linux*.tar.gz"), "--strip-components=1", cwd=folder)
    return folder


def install_deb(folder):
    """Unpacks it into a root of its own. apt says whether its dependencies could be met."""
    deb = download("idmill_{}_*.deb")
    assert "libpq5" in Program("dpkg-deb")("--field", deb, "Depends")
    assert f"Inst idmill ({VERSION} " in Program("apt-get")("install", "--simulate", deb)
    (folder / "var/lib/dpkg").mkdir(parents=True)
    Program("dpkg")(f"--root={folder}", f"--log={folder}/log", "--force-not-root,bad-path",
                    "--unpack", deb)
    return folder / "usr"


@pytest.mark.parametrize("install", [install_tarball, install_deb])
def test_a_native_package_has_every_part(install, tmp_path_factory, tmp_path):
    prefix = install(tmp_path_factory.mktemp("root"))
    (tmp_path / "idmill").symlink_to(prefix / "bin/idmill")
    check_command(tmp_path / "idmill", tmp_path)

    (library,) = prefix.rglob("libidmill.so")
    (tmp_path / "version.c").write_text("#include <idmill/idmill.h>\n#include <stdio.h>\n"
                                        "int main(void) { puts(idmill_version()); }")
    Program("gcc")("version.c", "-I", prefix / "include", library, f"-Wl,-rpath,{library.parent}",
                   cwd=tmp_path)
    assert Program(tmp_path / "a.out")() == f"{VERSION}\n"
    assert_is_v7(Program("sqlite3")("-cmd", f".load {prefix}/lib/sqlite3/idmill", ":memory:",
                                    "SELECT hex(uuid7())"))
    for name in ("share/man/man1/idmill.1", "share/idmill/idmill.html"):
        assert f"idmill {VERSION}" in (prefix / name).read_text()
    assert f"Version: {VERSION}\n" in (library.parent / "pkgconfig/idmill.pc").read_text()
    assert (prefix / "share/bash-completion/completions/idmill").is_file()
    assert list(prefix.rglob("idmill.control"))


def test_the_npm_tarball(tmp_path):
    (tmp_path / "package.json").write_text("{}")
    tarball = download("idmill-{}.tgz")
    Program("npm")("install", "--offline", "--no-audit", "--no-fund", tarball, cwd=tmp_path)
    assert_is_v7(Program("node")("-p", "require('idmill').uuid7()", cwd=tmp_path))
    manifest = json.loads((tmp_path / "node_modules/idmill/package.json").read_text())
    assert manifest["version"] == VERSION


def test_the_jars(tmp_path):
    """tests/java runs the same files under Hibernate."""
    (tmp_path / "Main.java").write_text("""class Main { public static void main(String[] words) {
        System.out.println(idmill.Uuid7.next());
        System.out.println(idmill.hibernate.GeneratedUuid7.class.getSimpleName()); } }""")
    jars = [str(download(name)) for name in ("idmill-{}.jar", "idmill-hibernate-{}.jar")]
    made, annotation = java(tmp_path, "-cp", ":".join(jars), "Main.java")
    assert_is_v7(made)
    assert annotation == "GeneratedUuid7"
    assert re.search("<version>(.*)<", download("idmill-parent-{}.pom").read_text())[1] == VERSION


def test_the_nuget_package(tmp_path):
    (tmp_path / "App.csproj").write_text(f"""<Project Sdk="Microsoft.NET.Sdk">
        <PropertyGroup>
          <OutputType>Exe</OutputType>
          <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
          <UseAppHost>false</UseAppHost>
          <NuGetAudit>false</NuGetAudit>
        </PropertyGroup>
        <ItemGroup><PackageReference Include="Idmill" Version="[{VERSION}]" /></ItemGroup>
      </Project>""")
    (tmp_path / "App.cs").write_text("System.Console.WriteLine(Idmill.Uuid7.New());")
    dotnet("build", tmp_path, "--source", FOLDER, "--output", tmp_path / "out",
           f"-p:RestorePackagesPath={tmp_path / 'obj/packages'}")
    assert_is_v7(Program("dotnet")(tmp_path / "out/App.dll"))
