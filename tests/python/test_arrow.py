import gc
import string
import uuid
from collections.abc import Iterable
from datetime import datetime, timedelta, timezone
from functools import partial

import polars as pl
import pyarrow as pa
import pytest

import idmill
import idmill.testing

WHEN = datetime(2022, 2, 22, 19, 22, 22, 123000, tzinfo=timezone.utc)
IDS = [None if i % 5 == 3 else idmill.uuid7(at=WHEN) for i in range(30)]
TEXTS = [id and str(id) for id in IDS]


def rows(array):
    taken = pa.array(array)
    taken.validate(full=True)
    assert list(array) == taken.to_pylist()
    return taken.to_pylist()


def test_a_batch_is_an_arrow_uuid_array_that_outlives_its_maker():
    before, batch = idmill.uuid7(), idmill.uuid7_array(5000)
    first, second = pa.array(batch), pa.array(batch)
    assert (len(batch), first.type, pa.field(batch).type) == (5000, pa.uuid(), pa.uuid())
    assert first.buffers()[1].address == second.buffers()[1].address
    del batch, second
    gc.collect()
    ids = [before, *first.to_pylist(), idmill.uuid7()]
    assert ids == sorted(set(ids)) and {id.version for id in ids} == {7}
    assert {id.version for id in rows(idmill.uuid4_array(100))} == {4}


def test_an_array_is_a_sequence_so_that_pandas_takes_its_rows():
    batch = idmill.uuid7_array(3)
    assert isinstance(batch, Iterable) and [batch[0], batch[1], batch[-1]] == rows(batch)
    for row in (3, -4):
        with pytest.raises(IndexError):
            batch[row]


def test_columns_need_no_pyarrow(python):
    python("import idmill, sys; ids = idmill.encode_array(idmill.uuid7_array(3), 'ulid');"
           "assert len(idmill.timestamp_array(ids)) == 3 and 'pyarrow' not in sys.modules")


@pytest.mark.parametrize("type", [pa.string(), pa.large_string(), pa.string_view(), pa.binary(16),
                                  pa.binary(), pa.large_binary(), pa.binary_view(), pa.uuid()],
                         ids=str)
def test_every_type_of_column_with_nulls_slices_and_chunks(type):
    whole = pa.array(TEXTS if "string" in str(type) else [id and id.bytes for id in IDS], type)
    chunked = pa.chunked_array([whole[:0], whole[:11], whole[11:]])
    for column, ids in ((whole, IDS), (whole[9:21], IDS[9:21]), (chunked, IDS), (whole[:0], [])):
        assert rows(idmill.parse_array(column)) == ids
        assert rows(idmill.encode_array(column)) == [id and str(id) for id in ids]
        assert rows(idmill.timestamp_array(column)) == [id and WHEN for id in ids]


@pytest.mark.parametrize("form", ["ulid", "hex", "base58", "int", "typeid"])
def test_a_column_converts_as_each_of_its_rows_would(form):
    prefix = "user" if form == "typeid" else None
    texts = idmill.encode_array(pa.array(TEXTS), form, prefix=prefix)
    assert pa.array(texts).type == pa.string()
    assert rows(texts) == [id and idmill.encode(id, form, prefix=prefix) for id in IDS]
    assert rows(idmill.parse_array(texts, form)) == IDS


def test_short_text_inside_a_view_and_a_column_of_nulls():
    column = pa.array(["255", "9" * 12, "9" * 13], pa.string_view())
    assert [str(id.int) for id in rows(idmill.parse_array(column, "int"))] == column.to_pylist()
    assert rows(idmill.encode_array(pa.nulls(9))) == [None] * 9


def test_times_of_mixed_kinds_ulids_and_snowflakes():
    v4 = "970eef00-42a4-457a-bf42-8363712f596a"  # In .NET's byte order, a v7 of 2002.
    mixed = [v4, idmill.ulid(at=WHEN), idmill.nanoid(), idmill.ksuid()]
    times = pa.array(idmill.timestamp_array(pa.array(mixed)))
    assert times.type == pa.timestamp("us", "UTC")
    assert times.to_pylist() == [idmill.timestamp(id) for id in mixed]
    ulids = idmill.parse_array(pa.array([idmill.ulid(at=WHEN) for _ in range(500)]))
    assert rows(idmill.timestamp_array(ulids, "ulid")) == [WHEN] * 500
    assert rows(idmill.timestamp_array(pa.array([175928847299117063]), flavor="discord")) == [
        idmill.timestamp(175928847299117063, flavor="discord")]


def test_a_column_is_judged_as_a_whole():
    ulids = idmill.parse_array([idmill.ulid(at=WHEN) for _ in range(5000)])
    for column in (ulids, idmill.encode_array(ulids), idmill.encode_array(ulids, "hex")):
        assert set(idmill.timestamp_array(column)) == {WHEN}
    with idmill.testing.frozen(seed=1):
        hashes = [uuid.UUID(idmill.nanoid(32, "0123456789abcdef")) for _ in range(5000)]
        tokens = [idmill.nanoid(27, string.ascii_letters + string.digits) for _ in range(5000)]
    for column in (hashes, tokens):
        assert set(idmill.timestamp_array(column)) == {None}
    far = datetime(2140, 1, 1, tzinfo=timezone.utc)
    migrated = [*idmill.uuid4_list(3000), *(idmill.uuid7(at=at) for at in [WHEN] * 50 + [far] * 5)]
    assert list(idmill.timestamp_array(migrated)) == [None] * 3000 + [WHEN] * 50 + [far] * 5


@pytest.mark.parametrize("make", [list, tuple, iter, partial(pl.Series, dtype=pl.Object)])
def test_a_column_of_objects(make):
    assert rows(idmill.parse_array(make(IDS))) == IDS
    mixed = [IDS[0], TEXTS[0], IDS[0].bytes, idmill.encode(IDS[0], "ulid"), None, float("nan")]
    assert rows(idmill.timestamp_array(make(mixed))) == [WHEN] * 4 + [None] * 2


def test_a_series_that_would_need_pyarrow_is_read_row_by_row():
    class Series(list):
        def __arrow_c_stream__(self):
            raise ImportError("pyarrow")

    assert rows(idmill.parse_array(Series(TEXTS))) == IDS


def test_polars_takes_and_gives_columns():
    frame = pl.DataFrame({"id": IDS, "text": TEXTS})
    for column in (frame["id"], frame["text"], pl.Series(idmill.parse_array(IDS))):
        assert pl.Series(idmill.encode_array(column)).to_list() == TEXTS


def test_bad_rows_can_become_null():
    bad = ["junk id", "", "\ud800", b"abc", 1.5, True, WHEN, datetime(2024, 1, 1), object()]
    for column in ([*bad, TEXTS[0]], pa.array([*bad[:2], TEXTS[0]])):
        nulls = [None] * (len(column) - 1)
        for convert, last in ((idmill.parse_array, IDS[0]), (idmill.encode_array, TEXTS[0]),
                              (idmill.timestamp_array, WHEN)):
            assert rows(convert(column, errors="null")) == [*nulls, last]
    for value in bad:
        with pytest.raises(idmill.Error, match="^row 1: "):
            idmill.parse_array([TEXTS[0], value])
    with pytest.raises(ValueError, match="errors"):
        idmill.parse_array([], errors="coerce")


def test_columns_are_masked_as_their_rows_would_be():
    masker, numbers = idmill.Masker("5a" * 32, "orders"), [0, None, 2**31 - 1]
    masked = masker.mask_array(pa.array(TEXTS))
    assert rows(masked) == [id and masker.mask(id) for id in IDS]
    assert rows(masker.unmask_array(masked)) == IDS
    for column in (numbers, pa.array(numbers), pa.array(numbers, pa.int32())):
        masked = masker.mask_array(column)
        assert masked[2] == masker.mask(numbers[2])
        assert rows(masker.unmask_integer_array(masked)) == numbers
    assert rows(masker.unmask_array(masked, errors="null")) == [None] * 3
    assert rows(masker.mask_array([-1, 2**63, uuid.uuid4(), "5"], errors="null")) == [None] * 4
    with pytest.raises(ValueError, match="^row 0: "):
        masker.unmask_integer_array([uuid.uuid4()])


def test_ids_are_made_from_a_column_of_times():
    times = [WHEN.replace(microsecond=0) + timedelta(i // 2) for i in range(6)] + [None]
    units = [pa.array(times, pa.timestamp(unit, "Asia/Tokyo")) for unit in ("s", "ms", "us", "ns")]
    for column in (times, pl.Series(times), *units):
        ids = idmill.uuid7_array(at=column)
        assert (len(set(ids)), rows(idmill.timestamp_array(ids))) == (7, times)
    bad = [datetime(1969, 1, 1, tzinfo=timezone.utc), datetime(2024, 1, 1), "2024-01-01", 5]
    for column in (bad, pa.array([2**62] * 4, pa.timestamp("s", "UTC"))):
        assert rows(idmill.uuid7_array(at=column, errors="null")) == [None] * 4
        with pytest.raises(ValueError, match="^row 0: "):
            idmill.uuid7_array(at=column)
    for arguments in ({}, {"n": 1, "at": times}, {"at": WHEN}, {"at": pa.array(bad[1:2])}):
        with pytest.raises(TypeError):
            idmill.uuid7_array(**arguments)


def test_a_bad_row_is_named():
    column = pa.chunked_array([TEXTS, [str(uuid.uuid4())[:-1] + "g"]])
    for convert in (idmill.parse_array, idmill.encode_array, idmill.timestamp_array):
        with pytest.raises(ValueError, match="^row 30: expected a hex digit") as caught:
            convert(column)
        assert caught.value.offset == 35
    with pytest.raises(ValueError, match="row 0: expected 16 bytes, found 3"):
        idmill.parse_array(pa.array([b"abc"]))


@pytest.mark.parametrize("column, cause", [
    (TEXTS[0], "not str"), (5, "not int"), (pa.array([WHEN.date()]), "no time zone"),
    (pa.array([1.5]), "floats"), (pa.table({"id": TEXTS}), "a table"),
    (pa.array([True]), "Arrow's 'b'"), (pa.array(TEXTS).dictionary_encode(), "dictionary"),
    (pa.array(TEXTS, pa.dictionary(pa.int64(), pa.string())), "dictionary")])
def test_other_things_are_refused(column, cause):
    with pytest.raises(TypeError, match=cause):
        idmill.parse_array(column)
