"""A migrated database must behave as one that was left alone, but for its keys.

To teach this test something, add a row to shapes.py, features.py, changes.py or comparisons.py.

IDMILL_LONG_TESTS=1          many more cases
IDMILL_ORACLE_SEEDS=7,20-29  with -k ordinary, just these seeds
IDMILL_ORACLE_ONLY=a,b       and just the rows of these names, to shrink a failure or try a new row
With -s it prints how many cases finished, and how many each step refused.
"""

import os
from collections import Counter

import pytest

from oracle.case import KINDS, ROWS, VARIANTS, Case, Variant
from oracle.trial import Harm, Trial
from support.mysql_migration import is_mysql_9

LONG = bool(os.environ.get("IDMILL_LONG_TESTS"))
SEEDS = os.environ.get("IDMILL_ORACLE_SEEDS")
ONLY = os.environ.get("IDMILL_ORACLE_ONLY")
SUPPORTED_KINDS = {"postgresql": KINDS, "mariadb": ["v7", "v4", "bigint"],
                   "mysql": ["v7", "v4", "bigint"]}
LEAST_SHARE_FINISHED = 0.6


@pytest.fixture(params=["postgresql", "mysql"])
def server(request):
    """A database whose server takes the cases."""
    database = request.getfixturevalue(request.param)
    url = request.getfixturevalue(f"{request.param}_server")
    database.another = lambda: type(database).fresh(url)
    return database


def run(idmill, server, cases):
    """Fails with each harm. Otherwise returns how often each kind had each outcome."""
    outcomes, harms = Counter(), []
    for case in cases:
        trial = Trial(idmill, case, server.another)
        try:
            outcomes[case.variant.kind, trial.run()] += 1
        except Harm as harm:
            harms.append(str(harm))
        outcomes.update(("DDL that failed", name) for name in trial.refused_changes)
        if len(harms) == 5:
            break
    print(*(f"{count:4} {': '.join(key)}" for key, count in sorted(outcomes.items())), sep="\n")
    if harms:
        pytest.fail("\n\n".join(harms), pytrace=False)
    return outcomes


def chosen_seeds():
    for part in SEEDS.split(","):
        first, _, last = part.partition("-")
        yield from range(int(first), int(last or first) + 1)


def test_ordinary_schemas(idmill, server):
    seeds = list(chosen_seeds() if SEEDS else range(VARIANTS * (12 if LONG else 1)))
    only = None if ONLY is None else ONLY.split(",")
    outcomes = run(idmill, server, (Case(Variant(server.engine, seed), only) for seed in seeds))
    if not SEEDS:
        least = LEAST_SHARE_FINISHED * len(seeds) / len(KINDS)
        # MySQL 9 refuses a BIGINT in any case that has a trigger.
        refused = ["bigint"] * is_mysql_9(server)
        for kind in set(SUPPORTED_KINDS[server.engine]).difference(refused):
            assert outcomes[kind, "finished"] >= least, f"too few finished: {outcomes}"


def test_all_rows_at_once(idmill, server):
    """A few seeds may miss a row, so this case has each that v7 with --keep-names allows."""
    names = [row.name for row in ROWS if not row.alone]
    if is_mysql_9(server):
        # With no migration at all, 9.6.0 checks a link wrongly if it has a descending index.
        names.remove("descending index with a comment")
    case = Case(Variant(server.engine, 4), names)
    assert run(idmill, server, [case])["v7", "finished"] == 1


def cases_of_its_own(engine, row):
    """Every variant in the long run. Otherwise one, with --keep-names and contract if it can."""
    variants = [variant for seed in [4, 5, 6, 7, 0, 1, 2, 3, *range(8, VARIANTS)]
                for variant in [Variant(engine, seed)]
                if variant.kind in SUPPORTED_KINDS[engine] and variant.allows(row)]
    return [Case(variant, [row.name]) for variant in (variants if LONG else variants[:1])]


@pytest.mark.slow
def test_rows_that_may_be_refused(idmill, server):
    cases = [case for row in ROWS if row.alone for case in cases_of_its_own(server.engine, row)]
    assert run(idmill, server, cases)
