"""What the command does differently on Windows, as wine shows it."""

import subprocess


def test_a_closed_pipe_ends_the_program_quietly(idmill):
    with subprocess.Popen([idmill.path, "new", "-n", "1e15"], stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


def test_a_key_file_is_closed_to_others(idmill, tmp_path):
    # Wine gives the owner's rights to the Unix group too. windows_test.cpp reads the access list.
    idmill("keygen", tmp_path / "key", umask=0)
    assert (tmp_path / "key").stat().st_mode & 0o607 == 0o600
