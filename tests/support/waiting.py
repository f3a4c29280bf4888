"""Waits for what a server or another process does in its own time."""

import time


def wait_until(condition):
    """Returns the first true value that the condition gives."""
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result
