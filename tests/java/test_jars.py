"""The jars, and the manual's examples in a project that has only them."""

import re
import zipfile

import pytest

from java.toolchain import java, javac, manual_blocks, new_project, packed
from support.program import ROOT, Program
from support.readme import V7, first_id


def files_in(jar):
    with zipfile.ZipFile(jar) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def test_the_library_is_pure_java_17_and_needs_only_java_base(idmill):
    version = idmill("--version").split()[1]
    described = Program("jar").lines("--describe-module", "--file", packed("idmill"))
    assert described[0].startswith(f"idmill@{version} ")
    assert [re.sub(" mandated", "", line) for line in described[1:] if line] == [
        "exports idmill", "requires java.base"]
    code = {name: data for name, data in files_in(packed("idmill")).items()
            if not name.startswith("META-INF/")}
    assert all(name.endswith(".class") and data[7] == 61 for name, data in code.items())
    assert f"<version>{version}</version>" in (ROOT / "docs/java.md").read_text()


@pytest.mark.parametrize("artifact, name", [
    ("idmill", "idmill/Uuid7"), ("idmill-hibernate", "idmill/hibernate/GeneratedUuid7")])
def test_each_artifact_has_a_module_a_licence_sources_and_javadoc(artifact, name):
    assert {"module-info.class", "META-INF/LICENSE"} <= files_in(packed(artifact)).keys()
    assert f"{name}.java" in files_in(packed(artifact, "-sources"))
    assert any(page.endswith(f"{name}.html") for page in files_in(packed(artifact, "-javadoc")))


def test_the_manuals_examples_print_what_they_show(tmp_path):
    text = "".join(block for block in manual_blocks() if "@Entity" not in block)
    text += "{}\nSystem.out.print({});".format(*first_id("Java"))
    imports = re.findall(r"^import .*", text, re.M)
    statements = re.sub(r"^import .*", "", text, flags=re.M)
    (tmp_path / "Example.java").write_text(
        "\n".join(imports) + "\nclass Example { public static void main(String[] arguments)"
        f" throws Exception {{\n{statements}}} }}")
    (tmp_path / "id.key").write_text("00" * 32 + "\n")
    jars = new_project(tmp_path)
    javac(tmp_path, "-cp", jars, "Example.java")
    shown = re.findall(r"println\(.*\); *// (.*)", text)
    *printed, from_the_readme = java(tmp_path, "-cp", f"classes:{jars}", "Example")
    assert shown and printed == shown
    assert re.fullmatch(V7, from_the_readme)
