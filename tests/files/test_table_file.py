"""Messy files read as clean ones do, and what cannot be told gets a message with its place."""

import csv
from datetime import date

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.core.errors import InputError
from workbench.core.tables.columns import Reading
from workbench.core.tables.preparing import prepare
from workbench.core.tables.recipe import Recipe, Wish
from workbench.files.tables import table_layout
from workbench.files.tables.table_export import table_bytes
from workbench.files.tables.table_file import read_table

CLEAN = """Größe,income,region,opened,repaid
1.75,52000,EU,2024-01-15,yes
1.6,1250.5,NA,2024-02-03,no
1.82,-950,AS,2024-03-28,yes
1.5,43000,EU,2023-11-05,no
1.9,1200000,EU,2023-12-19,yes
"""
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
ROWS = [line.split(",") for line in CLEAN.splitlines()]


def with_dates(form):
    lines = [",".join([*row[:3], f'"{date.fromisoformat(row[3]):{form}}"', row[4]]) for row in ROWS[1:]]
    return "\n".join([",".join(ROWS[0]), *lines])


MESSY = {
    "semicolons and decimal commas": EUROPEAN,
    "thousands with points": EUROPEAN.replace("52000", "52.000").replace("1250", "1.250"),
    "thousands with commas": CLEAN.replace("52000", '"52,000"').replace("1200000", '"1,200,000"'),
    "currency and brackets": CLEAN.replace("52000", "$52 000").replace("-950", "($950)"),
    "a true minus": CLEAN.replace("-950", "−950"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "aligned with spaces": "".join("".join(f"{cell:>12}" for cell in row) + "  \n" for row in ROWS),
    "spaces under a title": "All my loans today\n" + CLEAN.replace(",", " "),
    "row names as R writes them": "\n".join(" ".join([str(k)] * (k > 0) + row) for k, row in enumerate(ROWS)),
    "an index as pandas writes it": "\n".join(",".join([str(k or ""), *row]) for k, row in enumerate(ROWS)),
    "a title": "Loans, by region, March\n\n" + CLEAN,
    "a padded title": "Loans;;;;\nExported:;2024-05-01;;;\n;;;;\n" + EUROPEAN,
    "a row of dashes": CLEAN.replace("repaid\n", "repaid\n---,---,---,---,---\n"),
    "ruled lines": CLEAN.replace(",", " | ").replace("repaid\n", "repaid\n-----+-----\n") + "=========\n",
    "a footnote": CLEAN + "\nSource: the bank\n",
    "a total": CLEAN + "Total,1295300.5,,,\n",
    "empty rows": CLEAN.replace("no\n", "no\n\n,,,,\n  \n"),
    "empty columns at the right": CLEAN.replace("\n", ",,,\n"),
    "an empty column at the left": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "stray spaces": CLEAN.replace(",", " , ").replace("yes", "yes\xa0"),
    "stray capitals": CLEAN.replace("43000,EU", "43000,eu").replace("15,yes", "15,YES"),
    "quotes": "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in ROWS),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "day first": with_dates("%d/%m/%Y"),
    "month first": with_dates("%m/%d/%y"),
    "named months": with_dates("%b %d, %Y"),
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
}


@pytest.fixture
def read(tmp_path):
    def table(content, name="loans.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(tmp_path / name)

    return table


def values(table, **recipe):
    return [column.values.tolist() for column in prepare(table, Recipe(**recipe)).reading.columns]


def assert_same_data(table, other):
    data, clean = prepare(table, Recipe()).data, prepare(other, Recipe()).data
    assert (data.input_names, data.output_names) == (clean.input_names, clean.output_names)
    np.testing.assert_array_equal(data.inputs, clean.inputs)
    np.testing.assert_array_equal(data.targets, clean.targets)


def test_a_clean_file(read):
    size, income, region, opened, repaid = Reading(read(CLEAN), Recipe()).columns
    assert (size.name, size.values.tolist()) == ("Größe", [1.75, 1.6, 1.82, 1.5, 1.9])
    assert income.values.tolist() == [52000, 1250.5, -950, 43000, 1200000]
    assert (region.categories, region.values.tolist()) == (("AS", "EU", "NA"), [1, 2, 0, 1, 1])
    assert opened.values[0] == (date(2024, 1, 15) - date(1970, 1, 1)).days
    assert repaid.categories == ("no", "yes")


@pytest.mark.parametrize("mess", MESSY)
def test_a_messy_file_equals_the_clean_one(read, mess):
    assert_same_data(read(MESSY[mess]), read(CLEAN))


@pytest.mark.parametrize("mess", MESSY)
def test_a_table_survives_being_written_out(read, mess):
    table = read(MESSY[mess])
    assert read(b"".join(table_bytes(table))).columns == table.columns


def test_a_workbook_equals_the_clean_file(read, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["A cover sheet", "of two cells"])
    sheet = book.create_sheet("Loans")
    sheet["B2"] = "A title"
    sheet.append([None, *ROWS[0]])
    for size, income, region, opened, repaid in ROWS[1:]:
        sheet.append([None, float(size), float(income), region, date.fromisoformat(opened), repaid])
    book.save(path := tmp_path / "book.xlsx")
    assert_same_data(read_table(path), read(CLEAN))
    assert read_table(path).notes == ("Of 2 sheets, 'Loans' was read.", "Row 2 was left out as a title.")
    assert read_table(path, "Sheet").columns == ("A cover sheet", "of two cells")
    with pytest.raises(InputError, match="book.xlsx: unknown sheet 'Loan'"):
        read_table(path, "Loan")

    sheet["C5"] = "lots"
    book.save(path)
    with pytest.raises(InputError, match=r"row 5, column 3 \('income'\): 'lots' is not a number"):
        prepare(read_table(path), Recipe())


def test_all_that_is_left_out_is_told(read):
    table = read("Loans\n\n" + CLEAN.replace("no\n", "no\n\n") + "Total,1,,,\n")
    assert table.rows.tolist() == [3, 4, 5, 7, 8, 10]
    assert table.notes == (
        "Row 1 was left out as a title.",
        "Row 11 was left out as a footnote or total.",
        "Empty rows left out: 2.",
    )


def test_decimal_commas(read):
    assert [column.values[0] for column in Reading(read("x;y\n1,5;2,25\n"), Recipe()).columns] == [1.5, 2.25]


def test_a_file_without_a_header_loses_no_row(read):
    reading = Reading(read("0, -3.639, a\n1, 0.418, b\n2, 1.5, a\n"), Recipe())
    assert (reading.names, reading.rows.tolist()) == (["Column 1", "Column 2", "Column 3"], [1, 2, 3])


def test_years_as_names_make_a_header_once_one_is_the_target(read):
    table = read("1999,2000\n1.5,2.5\n3.5,4.5\n")
    assert [len(Reading(table, recipe).rows) for recipe in (Recipe(), Recipe("2000"), Recipe(header="first-row"))] == [
        3,
        2,
        2,
    ]


@pytest.mark.parametrize(
    ("text", "message", "remedy", "expected"),
    [
        ("a;y\n950;p\n1.234;q\n", r"row 3, column 1 \('a'\): '1.234' could", {"decimal": "comma"}, [950, 1234]),
        ('a,y\n9,p\n"1,234",q\n', r"row 3, column 1 \('a'\): '1,234' could", {"decimal": "comma"}, [9, 1.234]),
        ("a,y\n01/01/1970,p\n01/02/1970,q\n", "row 3, column 1 .* the month", {"dates": "day-first"}, [0, 31]),
        (
            "a,y\n1,p\n2,q\nx,p\n",
            "row 4, column 1 .* not a number",
            {"columns": (Wish("a", "number"),)},
            [1, 2, np.nan],
        ),
        ("a,y\n1,p\n2,q\ninf,p\n", "row 4, column 1 .* not a number", {"columns": (Wish("a", "category"),)}, [0, 1, 2]),
    ],
)
def test_what_is_ambiguous_is_asked(read, text, message, remedy, expected):
    with pytest.raises(InputError, match=f"loans.csv: {message}"):
        values(read(text))
    np.testing.assert_array_equal(values(read(text), **remedy)[0], expected)


def test_another_column_can_show_the_decimal_mark(read):
    assert values(read("a;b;y\n950;0,5;p\n1.234;2;q\n"))[0] == [950, 1234]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        ("\n,,\n", "is empty"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x81\x8d", "is not .*text"),
        ("a\n1\n2\n", "has only one column"),
        pytest.param("a,b\n" + "1," * 3000, "is too large: it has 3,000 columns", id="wide"),
        ("a,b\n", "has a header but no rows"),
        (CLEAN.replace("NA,", ""), "row 3, column 5: the row ends after 4 of the table's 5"),
        (CLEAN.replace("NA,", "N,A,"), "row 3, column 6: 'no' lies beyond"),
        (CLEAN.replace("03,no", '03,"no'), "row 3, column 5: a quotation mark is left open"),
        (CLEAN[:-20], "row 6, column 3: the row ends"),
        (CLEAN + CLEAN, r"row 7, column 1 \('Größe'\): 'Größe' is not a number"),
        ("a,y\n13/01/2024,p\n14/01/2024,q\n01/15/2024,p\n", "row 4, column 1 .* is not a date"),
    ],
)
def test_bad_files(read, content, message):
    with pytest.raises(InputError, match=f"loans.csv: {message}"):
        values(read(content))


def test_a_header_that_does_not_fit_is_explained(read):
    with pytest.raises(InputError, match="target: unknown column 'repaid'.*Row 1 was left out as a title"):
        values(read(CLEAN.replace("repaid", "repaid,more")), target="repaid")


def test_a_damaged_workbook(read):
    with pytest.raises(InputError, match="book.xlsx: is not a workbook"):
        read(CLEAN, "book.xlsx")


def test_the_size_limit(read, monkeypatch):
    monkeypatch.setattr(table_layout, "MOST_ROWS", 4)
    with pytest.raises(InputError, match="is too large: the limits are 4 rows"):
        read(CLEAN)


def test_a_long_file_keeps_every_row_in_order(read):
    table = read("x,y\n" + "".join(f"{k},{k % 2}\n" for k in range(25_003)))
    assert values(table)[0] == list(range(25_003))


@given(st.lists(st.text("ab =+-@<>&,;'\"é", max_size=6), min_size=4, max_size=4))
def test_any_text_is_exported_as_text(tmp_path_factory, words):
    rows = [["x", "word", "y"], *([k, word, k] for k, word in enumerate(words))]
    path = tmp_path_factory.mktemp("text") / "words.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    table = read_table(path)
    assert len(table.rows) == 5
    path.write_bytes(b"".join(table_bytes(table)))
    assert read_table(path).columns == table.columns
    written = [row[1] for row in csv.reader(path.read_text(encoding="utf-8").splitlines())]
    assert not [cell for cell in written if cell.startswith(tuple("=+-@")) and cell != "-"]


@given(st.text('ab1.,;"\t \n-', max_size=60))
def test_any_file_is_read_or_refused(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("any") / "any.csv"
    path.write_text(text)
    try:
        prepared = prepare(read_table(path), Recipe())
    except InputError as error:
        assert "any.csv: " in str(error)
    else:
        assert np.isfinite(prepared.data.inputs).all()


@pytest.mark.parametrize("cell", ["−28", "a −1.5", "€", "→", "±", "½", "’", "coding:cp1252 é"])
def test_valid_utf_8_is_never_taken_for_a_code_page(read, cell):
    assert read(f"a,b\n{cell},1\n{cell},2\n").cells(0) == ["a", cell, cell]


def test_signs_are_no_ruled_line(read):
    assert read("a,b,c\n+,-,+\n-,-,-\n+,+,-\n").cells(0) == ["a", "+", "-", "+"]
