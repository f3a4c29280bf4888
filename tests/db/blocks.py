"""Drives SequenceBlocks in other processes."""

import subprocess

from support.program import BUILD, Program

DRIVER = Program(BUILD / "bin" / "sequence_driver")
INVALID_ARGUMENT, OVERFLOW, DATABASE_FAILURE = "error 6 ", "error 10 ", "error 15 "
BIGINT_MAX = 2**63 - 1


class Client:
    """A process that holds a SequenceBlocks."""

    def __init__(self, *arguments):
        self.process = subprocess.Popen([DRIVER.path, *map(str, arguments)], text=True,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def ask(self, verb, count):
        print(verb, count, file=self.process.stdin, flush=True)
        return self.process.stdout.readline()

    def take(self, count, verb="next"):
        answer = self.ask(verb, count)
        assert "error" not in answer
        return [int(word) for word in answer.split()]


class Source:
    """A sequence or a counter called `ids`."""

    def __init__(self, database, kind, stack):
        # MySQL has no sequences, so a run against it tests its counter twice.
        self.kind = "counter" if database.engine == "mysql" else kind
        self.database, self.stack = database, stack

    def create(self, first=1, last=BIGINT_MAX - 1):
        if self.kind == "counter":
            assert DRIVER("create", self.database.url, "ids", first, last) == "1"
        else:
            self.database.execute(f"CREATE SEQUENCE ids START {first} MAXVALUE {last}")
        return self

    def client(self, block=10, timeout_ms=30_000, url=None):
        client = Client(self.kind, url or self.database.url, "ids", block, timeout_ms)
        self.stack.enter_context(client.process)
        self.stack.callback(client.process.kill)
        return client

    def refusal(self, name="ids", block=10):
        return DRIVER(self.kind, self.database.url, name, block)


def assert_distinct(ids, count):
    assert len(ids) >= count
    assert len(set(ids)) == len(ids)
