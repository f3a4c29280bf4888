"""The `idmill` command, which the package carries as a native program."""

import os
import signal
import sys
from typing import NoReturn

from . import _native


def main() -> NoReturn:
    """Replaces this process with the program."""
    program = os.path.join(os.path.dirname(_native.__file__), "bin", "idmill")
    # Python ignores the signal, and the program would inherit that: `idmill new | head` needs it.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.execv(program, ["idmill", *sys.argv[1:]])
    except OSError as error:
        sys.exit(f"idmill: cannot run {program}: {error.strerror}")


if __name__ == "__main__":
    main()
