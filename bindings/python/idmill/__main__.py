"""The `idmill` command, which the package carries as a native program."""

import os
import signal
import sys
from typing import NoReturn

from . import _native


def main() -> NoReturn:
    """Replaces this process with the program. Windows cannot, so there it waits for it."""
    program = os.path.join(os.path.dirname(_native.__file__), "bin", "idmill")
    try:
        if sys.platform == "win32":
            import subprocess

            # Ctrl-C reaches the program too, whose status then tells of it.
            signal.signal(signal.SIGINT, lambda *_: None)
            sys.exit(subprocess.call([program + ".exe", *sys.argv[1:]]))
        # Python ignores the signal, and the program would inherit that: `new | head` needs it.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execv(program, ["idmill", *sys.argv[1:]])
    except OSError as error:
        sys.exit(f"idmill: cannot run {program}: {error.strerror}")


if __name__ == "__main__":
    main()
