"""A loopback port in front of a test's server, which shows what the client sends."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress

MYSQL_OFFERS_TLS = 0x08
POSTGRESQL_TLS_REQUEST = bytes.fromhex("0000000804d2162f")


class Relay(socketserver.BaseRequestHandler):
    def handle(self):
        client, relay = self.request, self.server
        with socket.create_connection(relay.target) as server, suppress(ConnectionError):
            if relay.engine != "postgresql" and not relay.offers_tls:
                greeting = bytearray(server.recv(4096))
                greeting[greeting.index(0, 5) + 15] &= ~MYSQL_OFFERS_TLS
                client.sendall(greeting)
            while True:
                (source, *_), _, _ = select.select([client, server], [], [])
                if not (data := source.recv(65536)):
                    return
                if source is server:
                    client.sendall(data)
                elif data == POSTGRESQL_TLS_REQUEST and not relay.offers_tls:
                    client.sendall(b"N")
                else:
                    relay.sent += data
                    server.sendall(data)


@contextmanager
def relay_to(database, offers_tls=True):
    """Has `port`, and `sent`, which is whole once the block has ended."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.target, relay.engine = ("127.0.0.1", database.tcp_port), database.engine
        relay.offers_tls, relay.sent, relay.port = offers_tls, b"", relay.server_address[1]
        threading.Thread(target=relay.serve_forever, args=[0.01]).start()
        try:
            yield relay
        finally:
            relay.shutdown()
