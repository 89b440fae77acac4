import csv
import datetime as dt
import io
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from enose_drivers.errors import EnoseError
from enose_gui.formats.dates import parse_days
from enose_gui.formats.layout import Layout
from enose_gui.formats.readers import READERS
from enose_gui.formats.table import Table

PATH = Path("t.csv")


@given(
    seed=st.integers(0, 1000),
    shape=st.tuples(st.integers(2, 30), st.integers(2, 6)),
    separator=st.sampled_from(",;\t| "),
    decimal=st.sampled_from(".,"),
    title=st.sampled_from([[], [["Run 7 of the mint study"]], [["Export"], [], ["Operator: someone"]]]),
    header=st.booleans(),
    blank_rows=st.booleans(),
)
def test_a_table_reads_the_same_however_it_was_saved(seed, shape, separator, decimal, title, header, blank_rows):
    values = np.random.default_rng(seed).normal(0, 100, shape)
    names = [f"MQ{column}" for column in range(shape[1])]
    rows = [[f"{value:.5f}".replace(".", decimal) for value in row] for row in values]
    if blank_rows:
        rows = [each for row in rows for each in (row, [""] * shape[1])]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([*title, *[names] * header, *rows])
    table = Table(PATH, text.getvalue().splitlines())
    assert table.names == (names if header else [""] * shape[1])
    np.testing.assert_allclose(np.array([table.numbers(c) for c in range(shape[1])]).T, values, atol=1e-5)


@given(st.lists(st.text('0123456789.,;\t "e-:/[]SDataimf', max_size=20), max_size=8), st.sampled_from(READERS[1:]))
def test_any_text_gives_a_session_or_a_plain_error(lines, reader):
    try:
        session = reader.read(PATH, lines, Layout())[0].session
    except EnoseError as error:
        assert PATH.name in str(error)
    else:
        assert session.signal.shape == (session.info.samples, len(session.info.rig.channels))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings(encoding, tmp_path):
    (path := tmp_path / "t.csv").write_bytes("label;Température\r\nthé vert;1,5\r\ncafé;2,5\r\n".encode(encoding))
    table = Table(path, key="label")
    assert (table.names, table.texts(0)) == (["label", "Température"], ["thé vert", "café"])


def test_valid_utf8_is_never_taken_for_another_encoding(tmp_path):
    (path := tmp_path / "t.csv").write_text("label,f\nVië Fîtä-Seçnôfô,1\nmint,2\n", encoding="utf-8")
    assert Table(path, key="label").texts(0) == ["Vië Fîtä-Seçnôfô", "mint"]


def test_a_row_of_units_and_a_row_of_totals_are_not_data():
    table = Table(PATH, ["label,f1,f2", "-,[V],[V]", "a,1,2", "b,3,4", "Total,4,6"], key="label")
    assert table.numbers(1).tolist() == [1, 3] and table.units == ["", "V", "V"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("a,b\n1,2\n3,4o\n5,6\n7,8", "line 3: '4o' in column 'b'"),
        ("a,b\n1,2\n3,4,5\n6,7\n8,9", "line 3: 3 values"),
        ("a\tb\n1,234\t2,345\n3,456\t4,567", "decimals or thousands"),
        ("a,b\n1,5,2,5\n3,5,4,5", "header has 2 names"),
        ("\n\n", "empty"),
        ("a,b\n1,#DIV/0!\n3,4\n5,6\n7,8", "line 2: '#DIV/0!'"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(text, named):
    with pytest.raises(EnoseError, match=named):
        Table(PATH, text.split("\n")).numbers(1)


def test_thousands_separators_are_read_where_the_file_shows_which_mark_is_which():
    assert Table(PATH, ["a;b", "1.234,5;2.000", "7,25;3"]).numbers(1).tolist() == [2000, 3]
    assert Table(PATH, ["a,b", '"1,234.5","2,000"', "7.25,3"]).numbers(1).tolist() == [2000, 3]


@pytest.mark.parametrize(
    "cells",
    [
        ("2026-03-04", "2026-03-25"),
        ("2026/3/4", "2026/3/25"),
        ("04.03.2026", "25.03.2026"),
        ("4/3/2026", "25/3/2026"),
        ("3/4/26", "3/25/26"),
        ("4 Mar 2026", "March 25, 2026"),
        ("46085", "46106"),
        ("20260304", "2026-03-25 10:30"),
    ],
)
def test_date_spellings(cells):
    assert parse_days(cells, "") == [dt.date(2026, 3, 4), dt.date(2026, 3, 25)]


def test_a_date_that_reads_two_ways_is_refused():
    with pytest.raises(EnoseError, match="day first or month first"):
        parse_days(["03/04/2026", "05/04/2026"], "")
