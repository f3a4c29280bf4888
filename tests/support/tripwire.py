"""A relay between idmill and a test's server, which trips right after each change is sent."""

import re
import select
import socket
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

SOCKET = ".s.PGSQL.5432"
# What takes effect by itself, and the changes that a COMMIT would make take effect.
ALONE = re.compile(rb"(CREATE|DROP|ALTER) |INSERT INTO|REFRESH|.*idmill\.start =", re.S)
PENDING = re.compile(rb"SET LOCAL search_path")
MYSQL_CHANGE = re.compile(rb"(CREATE|DROP|ALTER|RENAME|CALL|LOCK) |UPDATE \S+ SET format")


def postgresql_change(data, session):
    sql = data[5:].lstrip(b"\0") if data[:1] in b"QP" else b""
    if ALONE.match(sql):
        return sql
    if PENDING.match(sql):
        session["pending"] = sql
    return session.pop("pending", None) if sql.startswith(b"COMMIT") else None


def mysql_change(data, session):
    """A COMMIT counts as its batch's table, whatever the range."""
    sql = data[5:]
    if sql.startswith((b"UPDATE", b"INSERT")):
        session["pending"] = sql.partition(b" FORCE INDEX")[0]
    if sql == b"COMMIT":
        return session.get("pending")
    return sql if MYSQL_CHANGE.match(sql) else None


class Tripwire:
    """Calls `trip` once for each distinct change, and drops the connection if it returns true."""

    def __init__(self, db, trip):
        self.trip, self.seen, self.is_mysql = trip, set(), db.engine != "postgresql"
        self.target = db.place if self.is_mysql else f"{db.place}/{SOCKET}"
        # Statements that match never arrive: the connection is dropped each time.
        self.cuts = None
        # Short, because the path of a socket is limited to about 100 bytes.
        folder = db.cleanup.enter_context(tempfile.TemporaryDirectory(dir="/tmp"))
        path = str(Path(folder) / SOCKET)
        self.url = db.url.replace(quote(db.place), quote(path if self.is_mysql else folder))
        self.listener = db.cleanup.enter_context(socket.socket(socket.AF_UNIX))
        db.cleanup.callback(self.listener.shutdown, socket.SHUT_RDWR)
        self.listener.bind(path)
        self.listener.listen()
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self):
        with suppress(OSError):
            while True:
                client = self.listener.accept()[0]
                threading.Thread(target=self.relay, args=[client], daemon=True).start()

    def relay(self, client):
        session = {}
        with client, socket.socket(socket.AF_UNIX) as server, suppress(OSError):
            server.connect(self.target)
            while True:
                for source in select.select([client, server], [], [])[0]:
                    data = source.recv(1 << 20)
                    if not data or (source is client and self.cuts and self.cuts.search(data)):
                        return
                    (client if source is server else server).sendall(data)
                    read = mysql_change if self.is_mysql else postgresql_change
                    change = source is client and read(data, session)
                    if change and self.is_new(change) and self.trip():
                        return

    def is_new(self, change):
        change = re.sub(rb"'\(\d+,0\)'|slice = \d| AS beat, .*", b"", change)
        new = change not in self.seen
        self.seen.add(change)
        return new
