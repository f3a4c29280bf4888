import pytest

from support.program import BUILD, Program

pytest_plugins = ["support.servers", "support.server_pooler"]


@pytest.fixture(scope="session")
def idmill():
    """The command line of the build under test."""
    return Program(BUILD / "bin" / "idmill")


@pytest.fixture(scope="session")
def sanitized():
    """Whether the build has a sanitizer, whose own memory hides the program's."""
    return "IDMILL_SANITIZER" in (BUILD / "CMakeCache.txt").read_text()
