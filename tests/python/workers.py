"""What the other processes of test_guarantees.py run."""

import os

import idmill

MAKERS = [idmill.uuid7, idmill.uuid4, idmill.uuid1, idmill.uuid6, idmill.ulid, idmill.nanoid,
          idmill.ksuid, idmill.objectid, idmill.xid]


def some_of_each():
    """A v7's or a ULID's random tail is listed too: it must differ even when the times do."""
    tails = [idmill.uuid7().hex[-12:], idmill.ulid()[10:]]
    return tails + [str(make()) for make in MAKERS for _ in range(20)]


def application(environ, start_response):
    start_response("200 OK", [])
    return [" ".join([*some_of_each(), str(os.getpid())]).encode()]


# Fills the generators' buffers in the parent.
some_of_each()
