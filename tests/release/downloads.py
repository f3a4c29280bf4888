"""The files of scripts/package. scripts/test-packages makes them, and runs these tests."""

from uuid import UUID

from support.program import ROOT, Program

FOLDER = ROOT / "build" / "package"
VERSION = Program(ROOT / "scripts" / "version")().strip()


def download(pattern):
    (path,) = FOLDER.glob(pattern.format(VERSION))
    return path


def assert_is_v7(printed):
    assert UUID(printed.strip()).version == 7


def check_command(path, tmp_path, **options):
    """The command makes an id, and finds its db program, whose clients work."""
    command = Program(path)
    options["cwd"] = tmp_path
    assert_is_v7(command("new", **options))
    assert command("--version", **options).split()[1] == VERSION
    assert "v7" in command("db", "lab", "--keys=v7", "--rows=10", **options)
    assert command.fails(1, "inspect", "no id", **options)
