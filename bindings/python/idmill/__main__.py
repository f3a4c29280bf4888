"""The `idmill` command, which the package carries as a native program."""

import os
import signal
import sys
from typing import NoReturn

from . import _native


def main() -> NoReturn:
    """Replaces this process with the program. Windows cannot, so there it waits for it."""
    package = os.path.dirname(_native.__file__)
    program = os.path.join(package, "bin", "idmill")
    # A wheel that carries MariaDB's client also carries its ways to log in, such as MySQL 8's.
    if os.path.isdir(plugins := os.path.join(package, "mariadb-plugins")):
        os.environ.setdefault("MARIADB_PLUGIN_DIR", plugins)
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
