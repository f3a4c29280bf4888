"""The commands of docs/migration.md, as they are printed there."""

import os
import re
import subprocess

from support.migration import SMALL_SCHEMA
from support.program import BUILD, ROOT
from support.servers import PostgresqlDatabase


def test_the_runbook_migrates_and_merges_two_shops(postgresql, postgresql_server, request):
    text = (ROOT / "docs/migration.md").read_text()
    runbook, widen, merge = re.findall(r"```sh\n(.*?)```", text, re.S)
    other = PostgresqlDatabase.fresh(postgresql_server)
    request.addfinalizer(other.drop)
    east, west = postgresql.owner(), other.owner()
    path = f"{BUILD / 'bin'}:{east.bin}:{os.environ['PATH']}"

    def shell(script, **variables):
        subprocess.run(["bash", "-eo", "pipefail", "-c", script], check=True,
                       env={**os.environ, "PATH": path, **variables})

    for db, prefix in [(east, "east"), (west, "west")]:
        db.execute(SMALL_SCHEMA.replace("bigserial", "serial"),
                   f"UPDATE orders SET name = '{prefix}' || id")
        shell(widen, URL=db.url)
        assert db.value("SELECT pg_typeof(id)::text FROM orders") == "bigint"
        shell(runbook, URL=db.url)
    shell(merge, EAST=east.url, WEST=west.url)

    assert sorted(east.column("SELECT name FROM items JOIN orders ON uid = order_uid WHERE n = 17")
                  ) == ["east17", "west17"]
    assert east.column("SELECT name FROM west_orders_id_map JOIN orders USING (uid) WHERE id = 17"
                       ) == ["west17"]
