import pytest

from support.program import BUILD, Program


@pytest.fixture(scope="session")
def idmill():
    """The command line of the build under test."""
    return Program(BUILD / "bin" / "idmill")
