"""A relay between idmill and a test's PostgreSQL, which trips right after each change is sent."""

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


class Tripwire:
    """Calls `trip` once for each distinct change, and drops the connection if it returns true."""

    def __init__(self, db, trip):
        self.trip, self.seen, self.target = trip, set(), f"{db.place}/{SOCKET}"
        # Statements that match never arrive: the connection is dropped each time.
        self.cuts = None
        # Short, because the path of a socket is limited to about 100 bytes.
        folder = db.cleanup.enter_context(tempfile.TemporaryDirectory(dir="/tmp"))
        self.url = db.url.replace(quote(db.place), quote(folder))
        self.listener = db.cleanup.enter_context(socket.socket(socket.AF_UNIX))
        db.cleanup.callback(self.listener.shutdown, socket.SHUT_RDWR)
        self.listener.bind(str(Path(folder) / SOCKET))
        self.listener.listen()
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self):
        with suppress(OSError):
            while True:
                client = self.listener.accept()[0]
                with client, socket.socket(socket.AF_UNIX) as server, suppress(OSError):
                    server.connect(self.target)
                    self.relay(client, server)

    def relay(self, client, server):
        pending = None
        while True:
            for source in select.select([client, server], [], [])[0]:
                data = source.recv(1 << 20)
                if not data or (source is client and self.cuts and self.cuts.search(data)):
                    return
                (client if source is server else server).sendall(data)
                if source is server or data[:1] not in b"QP":
                    continue
                sql = data[5:].lstrip(b"\0")
                if ALONE.match(sql):
                    change = sql
                elif sql.startswith(b"COMMIT"):
                    change, pending = pending, None
                else:
                    change, pending = None, sql if PENDING.match(sql) else pending
                if change and self.is_new(change) and self.trip():
                    return

    def is_new(self, change):
        change = re.sub(rb"'\(\d+,0\)'|slice = \d", b"", change)
        new = change not in self.seen
        self.seen.add(change)
        return new
