"""The version has one source. tests/release finds it in each package."""

import shutil

from support.program import ROOT, Program

COPIES = ["include/idmill/version.h", "bindings/node/package.json", "bindings/java/pom.xml",
          "bindings/java/idmill/pom.xml", "bindings/java/idmill-hibernate/pom.xml"]


def test_every_copy_is_the_header_s_and_one_command_changes_all(idmill, tmp_path):
    pages = ["README.md", *(page.relative_to(ROOT) for page in ROOT.glob("docs/*.md"))]
    for name in ("scripts/version", *COPIES, *pages):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    script = Program(tmp_path / "scripts/version")
    version = idmill("--version").split()[1]
    assert script() == f"{version}\n"

    script("97.98.99")
    assert "#define IDMILL_VERSION_MINOR 98\n" in (tmp_path / COPIES[0]).read_text()
    assert [name for name in (*COPIES, "docs/java.md")
            if "97.98.99" not in (tmp_path / name).read_text()] == []
    script(version)
    assert [name for name in (*COPIES, *pages)
            if (tmp_path / name).read_bytes() != (ROOT / name).read_bytes()] == []
    assert "usage" in script.fails(2, "1.2")
