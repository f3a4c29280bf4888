"""What a migration costs, beside the same work without one. The two sides take turns."""

import subprocess
from dataclasses import dataclass, field
from functools import partial

from shop import HERE, Cost, Shop, psql
from tests.support.server_process import postgresql_bin

INSERT_TURNS = 5


@dataclass
class Comparison:
    plain: list[Cost] = field(default_factory=list)
    migrating: list[Cost] = field(default_factory=list)


def least(costs: list[Cost]) -> Cost:
    return Cost(min(cost.seconds for cost in costs), min(cost.server_cpu_seconds for cost in costs))


def compare_backfill(shop: Shop, turns: int) -> Comparison:
    result = Comparison()
    for _ in range(turns):
        with shop.copy("plain") as url:
            result.plain.append(shop.cost(partial(psql, url, f"--file={HERE / 'blocking.sql'}")))
        with shop.copy("migrating") as url:
            shop.migrate("expand", url)
            result.migrating.append(shop.cost(partial(shop.migrate, "backfill", url)))
    return result


def insert(shop: Shop, url: str) -> None:
    subprocess.run(
        [postgresql_bin() / "pgbench", "--no-vacuum", f"--transactions={shop.parents // 100}",
         f"--file={HERE / 'insert.sql'}", url], check=True, stdout=subprocess.DEVNULL)


def compare_inserts(shop: Shop) -> dict[str, Comparison]:
    results = {"verify": Comparison(), "switch": Comparison()}
    with shop.copy("plain") as plain, shop.copy("migrating") as migrating:
        shop.migrate("expand", migrating)
        shop.migrate("backfill", migrating)
        for step, result in results.items():
            shop.migrate(step, migrating)
            for _ in range(INSERT_TURNS):
                result.plain.append(shop.cost(partial(insert, shop, plain)))
                result.migrating.append(shop.cost(partial(insert, shop, migrating)))
    return results
