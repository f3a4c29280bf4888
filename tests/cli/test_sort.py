import json
from pathlib import Path

import pytest

OBSERVED = json.loads((Path(__file__).parent / "data" / "engine_orders.json").read_text())
EARLY = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"
LATE = "01926f3a-7c2b-7d4e-9a1f-3b5c8d2e6f10"


@pytest.mark.parametrize("order", OBSERVED["orders"])
def test_matches_the_order_seen_on_the_engine(idmill, order):
    ids, seen = OBSERVED["inputs"], OBSERVED["orders"][order]
    result = idmill.run("sort", "--order", order, input="\n".join(ids))
    assert result.stdout.splitlines() == [ids[i] for i in seen["order"]]
    assert result.returncode == (1 if seen["rejected"] else 0)
    assert result.stderr.count("refuses") == len(seen["rejected"])
    for i in seen["rejected"]:
        assert f"line {i + 1}" in result.stderr


def test_each_id_keeps_its_form_and_duplicates_stay(idmill):
    ulid, typeid = "01ARZ3NDEKTSV4RRFFQ69G5FAV", "user_01h455vb4pex5vsknk084sn02q"
    assert idmill.lines("sort", LATE, typeid, EARLY, ulid, EARLY) == [
        ulid, EARLY, EARLY, typeid, LATE]


def test_untidy_input_sorts_like_clean_input(idmill):
    untidy = f'\ufeff"{LATE.upper()}"\r\n\r\n  {EARLY}  \r\n'
    assert idmill.lines("sort", input=untidy) == [EARLY, LATE]
    assert idmill("sort", input="") == ""


def test_a_bad_line_is_reported_and_the_rest_sorted(idmill):
    result = idmill.run("sort", input=f"{LATE}\nnonsense\n{EARLY}\n")
    assert (result.returncode, result.stdout.split()) == (1, [EARLY, LATE])
    assert "line 2" in result.stderr


def test_other_forms_sort_by_value(idmill):
    assert idmill.lines("sort", "--from", "int", "100", "9", "20") == ["9", "20", "100"]
