"""Each file here must give the same tree as its clean twin, or say why not."""

import shutil
from datetime import date
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from conftest import TENNIS, ask, dtree, predictions, rows_of, write

CLEAN = "sky,gpa,pass\nsun,3.25,yes\nrain,2.5,no\n"
CLEAN += "sun,3.75,yes\nrain,3.5,yes\nsun,2.25,no\nrain,2.75,no\n"
HEADER, *LINES = CLEAN.splitlines(keepends=True)
BODY = "".join(LINES)
ROWS = [
    HEADER.strip().split(","),
    *([a, float(b), c] for a, b, c in (x.strip().split(",") for x in LINES)),
]


def read(path, *options):
    fitted = ask("fit", path, *options)
    return fitted["data"]["attributes"], fitted["tree"]


def assert_clean(path, *options):
    assert read(path, *options) == read(write(CLEAN, "clean.csv"))


def workbook(rows=ROWS, top=1, left=1, cells=(), merges=(), name="data.xlsx"):
    book = openpyxl.Workbook()
    for y, row in enumerate(rows, top):
        for x, value in enumerate(row, left):
            book.active.cell(y, x, value)
    for address, value in dict(cells).items():
        book.active[address] = value
    for area in merges:
        book.active.merge_cells(area)
    book.save(name)
    return name


TWINS = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "  "),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "trailing separators": HEADER + BODY.replace("\n", ",\n"),
    "spaces after separators": CLEAN.replace(",", ", "),
    "title and note": "Training data,,\nSource:,registry,\n\n" + CLEAN,
    "comment": "# exported, by the registry, in May\n" + CLEAN,
    "not at A1": ",,,\n" + "".join("," + line for line in (HEADER, *LINES)),
    "group header": "Attributes,,Class\n" + CLEAN,
    "names on two rows": "sky,Scores,\n,gpa,pass\n" + BODY,
    "units row": HEADER + ",(points),\n" + BODY,
    "bare units": HEADER + ",points,\n" + BODY,
    "full stops and wide letters": CLEAN.replace("3.75,yes", "３.７５,ｙｅｓ").replace(
        "2.75,no", "2.75,no."
    ),
    "numbered columns": HEADER + "(1),(2),(3)\n" + BODY,
    "gap under the header": HEADER + "\n" + BODY,
    "empty rows": HEADER + LINES[0] + ",,\n\n" + "".join(LINES[1:]) + ",,\n",
    "header on each page": HEADER + "".join(LINES[:3]) + "\n" + HEADER + "".join(LINES[3:]),
    "spacer column": "".join(line.replace(",", ",,", 1) for line in (HEADER, *LINES)),
    "total": CLEAN + "Total,18,6\n",
    "statistics": CLEAN + "\nMean,3,\nMax,3.75,\n",
    "footnote": CLEAN + "Source: the registry\n",
    "workings below": CLEAN + "\nyes,3,0.5\nno,3,0.5\nEntropy,,1\n",
    "a node's rows copied below": CLEAN + "\n" + HEADER + LINES[0] + LINES[2],
    "another table below": CLEAN + "\ncode,meaning,kind\n1,dry,weather\n2,wet,weather\n",
    "question row": CLEAN + "sun,3.1,?\n",
    "case and spaces": CLEAN.replace("3.75,yes", "3.75, YES\u00a0").replace(
        "rain,3.5", "Rain ,3.5"
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_text_twins(name):
    assert_clean(write(TWINS[name]))
    assert len(ask("explain")["steps"]) == 1


@pytest.mark.parametrize(
    "name", [n for n, text in TWINS.items() if ";" not in text and text.count(",") > 12]
)
def test_the_same_twins_as_workbooks(name):
    def cell(text):
        return float(text) if text.replace(".", "").isdigit() else text or None

    assert_clean(workbook([list(map(cell, row)) for row in rows_of(write(TWINS[name]))]))


@pytest.mark.parametrize(
    ("above", "under_header", "below"),
    [
        ("Nama,:,Budi\nNIM,:,12345\nKelas,:,TI-A\n", "", ""),
        ("C1,C2,C3,C4,C5,Class\n", "", ""),
        ("", "X1,X2,X3,X4,X5,Y\n", ""),
        ("", "string,nominal,nominal,nominal,nominal,label\n", ""),
        ("", "", "\nNode 1.1\n{header}D1,Sunny,Hot,High,Weak,No\n"),
        ("", "", "\nTest data\n\n{header}D15,Rain,Hot,High,Weak,No\n"),
        ("", "", "T O T A L,,,,,14\n"),
    ],
)
def test_twins_of_a_table_with_no_numbers(above, under_header, below):
    header, *lines = TENNIS.read_text().splitlines(keepends=True)
    text = above + header + under_header + "".join(lines) + below.format(header=header)
    assert read(write(text)) == read(TENNIS)


def test_workings_and_test_sheets_are_not_taken_for_the_data():
    book = openpyxl.Workbook()
    workings = [["Node", "Value", "Entropy"], *([1, i, i / 9] for i in range(9))]
    for name, rows in ("Hitung", workings), ("Data Uji", ROWS[:4]), ("Data Latih", ROWS):
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("data.xlsx")
    assert_clean("data.xlsx")


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("utf-8-sig", ["élevée", "天気"]),
        ("utf-16", ["élevée", "天気"]),
        ("cp1252", ["qualité élevée", "Côte d’Azur"]),
        ("gbk", ["青绿色的西瓜", "乌黑而且清晰"]),
        ("cp932", ["今日の天気は晴れです", "明日は雨が降ります"]),
    ],
)
def test_encodings(encoding, words):
    data = write([["x", "k"], *[["p", words[0]], ["q", words[1]]] * 3], encoding=encoding)
    assert list(ask("fit", data)["data"]["classes"]) == words


def test_an_accent_that_comes_late():
    data = write("x,k\n" + "plain,a\n" * 90_000 + "other,café\n", encoding="cp1252")
    assert "café" in ask("fit", data, "--criterion", "gini")["data"]["classes"]


def test_composed_and_decomposed_accents_are_one_value():
    assert ask("fit", write("x,k\np,café\np,CAFE\u0301\n"))["data"]["classes"] == {"café": 2}


def test_standard_input_and_a_misnamed_workbook():
    assert ask("fit", "-", stdin=CLEAN)["tree"] == read(write(CLEAN))[1]
    assert_clean(shutil.copy(workbook(), "really-a-workbook.csv"))
    assert_clean(shutil.copy(workbook(), "data.xlsm"))


@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_other_workbook_formats(kind, libreoffice):
    merged = [
        ["city", "x", "k"],
        ["Bogor", 1, "a"],
        [None, 2, "a"],
        ["Depok", 1, "b"],
        [None, 2, "b"],
    ]
    sources = (
        workbook(top=3, left=2, cells={"A1": "Title"}),
        workbook(merged, merges=["A2:A3", "A4:A5"], name="merged.xlsx"),
    )
    plain, *_ = converted = libreoffice(sources, kind)
    assert_clean(plain)
    assert_clean(libreoffice([workbook(cells={"XFD1048576": "stray"})], kind)[0])
    for path in converted[1], sources[1]:
        assert [n["values"] for n in read(path)[1]["nodes"]] == [None, ["Bogor"], ["Depok"]]


def test_arff_with_its_declared_types():
    text = "% about\n@RELATION r\n@attribute 'the zone' {1, 2}\n@attribute n real\n"
    text += "@attribute k {a,'b c'}\n@data\n"
    data = write(text + "1,1.500,a\n2,?,'b c' % note\n{0 2, 1 3, 2 'b c'}\n", "data.arff")
    fitted = ask("fit", data)["data"]
    assert fitted["attributes"] == {"the zone": "categorical", "n": "numeric"}
    assert fitted["classes"] == {"a": 1, "b c": 2}
    assert "line 7" in dtree("fit", write(text + "1,2\n", "data.arff"), status=1).text


@pytest.mark.parametrize(
    "cells",
    [
        {"E1": "Entropy", "F1": 1.0, "E2": "Gain", "F2": 0.08},
        {"D1": "Entropy", "E1": 1.0},
        {"D3": "check this row"},
        {
            f"{column}{row}": "Gain" if row == 1 else row / 7
            for column in "FGHI"
            for row in range(1, 12)
        },
        {"A9": "Total", "B9": "=SUM(B2:B7)"},
        {"XFD1048576": "stray"},
    ],
)
def test_things_beside_the_table_are_left_out_and_named(cells):
    assert_clean(workbook(cells=cells))
    assert "not part of the table" in dtree("fit", "data.xlsx").text


def test_sheets():
    book = openpyxl.Workbook()
    book.active.append(["x", "y"])
    book.active.append([1, 2])
    book.active.sheet_state = "hidden"
    book.create_sheet("Notes").append(["The data is on the next sheet."])
    for name, rows in ("Data", ROWS), ("Test", ROWS[:3]):
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.active = 1
    book.save("data.xlsx")
    assert_clean("data.xlsx")
    assert ask("fit", "data.xlsx", "--sheet", "test")["data"]["rows"] == 2
    assert ask("fit", "data.xlsx", "--test-sheet", "Test")["evaluation"]["test"]["rows"] == 2
    assert "Did you mean Data?" in dtree("fit", "data.xlsx", "--sheet", "Dta", status=1).text


def test_rows_numbered_in_advance_are_no_sign_of_a_wrong_target():
    rows = [["No", *ROWS[0]], *([i, *row] for i, row in enumerate(ROWS[1:] + [[]] * 20, 1))]
    assert ask("fit", workbook(rows))["data"]["rows"] == 6


def test_a_mistyped_target_never_makes_a_header_of_a_row():
    assert "no column yes" in dtree("fit", write(CLEAN), "-t", "yes", status=1).text
    assert_clean(write("Pass\n" + CLEAN.replace(",", "\t")), "-t", "pass")


def test_overrides():
    assert ask("fit", workbook(top=3, left=2), "--range", "C3:D6")["data"]["rows"] == 3
    assert ask("fit", write(CLEAN), "--no-header", "--categorical", 2)["data"]["rows"] == 7
    assert ask("fit", write(BODY))["data"]["rows"] == 6
    assert ask("fit", write(BODY), "--header")["data"]["rows"] == 5
    assert_clean(write(CLEAN.replace(",", ":")), "--delimiter", ":")
    assert_clean(write(CLEAN + "sun,3,unknown\n"), "--missing", "Unknown")


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        ("a,b,c,d,k\n,,,,no\n1,2,p,q,yes\n3,4,p,r,yes\n5,6,s,q,no\n,,,,yes\n", 5, 4),
        ("a,rare,k\n" + "p,,x\nq,,y\n" * 10 + "p,1,y\n", 21, 2),
        ("rating,n,y\nGood,1,2.5\nAverage,2,3.5\nGood,3,1.5\nBad,2,0.5\nAverage,7,9.5\n", 5, 2),
        ("who,n,y\nAni,1,2.5\nBudi,5,3.5\nCici,3,1.5\nMax,2,0.5\n", 4, 2),
        ("city,k\nBogor,a\nBogor,a\nBogor,a\n\nDepok,b\nDepok,b\n\nSolo,c\n", 6, 1),
        ("Weather,Pass\nsun,Pass\nrain,Fail\nsun,Pass\nrain,Pass\n", 4, 1),
        ("Mark,Came,Pass\nhigh,Came,Pass\nlow,Away,Fail\nhigh,Came,Pass\nlow,Away,Fail\n", 4, 2),
        ("who,age,kids,y\nAni,21,0,1\nBudi,25,2,0\nCici,30,1,1\nMax,21,0,1\n", 4, 3),
        ("2022,2023,2024\n5,7,1\n8,3,0\n2,9,1\n", 3, 2),
        ("a,b,k\np,,x\n\n,u,y\n\n\nq,v,x\nq,u,y\nq,v,x\n\nr,,z\n", 6, 2),
    ],
)
def test_real_rows_and_columns_are_never_taken_for_decoration(text, rows, columns):
    data = ask("fit", write(text))["data"]
    assert (data["rows"], len(data["attributes"])) == (rows, columns)


def column(cells, *options, delimiter=";", status=0):
    """Fit on one column, whose second half is another class."""
    lines = [f'"{cell}"{delimiter}{"ab"[2 * i >= len(cells)]}' for i, cell in enumerate(cells)]
    data = write("\n".join([f"x{delimiter}k", *lines]))
    if status:
        return dtree("fit", data, *options, status=status).text
    fitted = ask("fit", data, *options)
    return fitted["data"]["attributes"]["x"], fitted["tree"]["nodes"][0]["threshold"]


@pytest.mark.parametrize(
    ("cells", "threshold"),
    [
        (["Rp 750.000", "Rp900.000,-", "Rp. 1.500.000", "Rp 2.000.000,00"], 1_200_000),
        (["Rp 5.000", "Rp 7.000"], 6_000),
        (["($20.00)", "-$5", "$1,040.00", "$2,000"], 517.5),
        (["5%", "12,5%", "40 %", "100%"], 26.25),
        (["1 year", "2 years", "9 years", "10"], 5.5),
        (["1\u00a0000,5", "2 000", "3 000", "4 000"], 2_500),
        (["−1", "2,5", "3.5", "1e2"], 3),
        (["1", "2", "3", "4", "7", "-", "n/a", "#DIV/0!"], 5.5),
        (["1,00,000", "2,00,000"], 150_000),
    ],
)
def test_numbers(cells, threshold):
    assert column(cells) == ("numeric", threshold)


def test_numbers_that_could_be_read_two_ways():
    assert "--decimal" in column(["1.500", "2.500"], status=1)
    assert "--decimal" in column(["950", "1.500"], delimiter=",", status=1)
    assert column(["1.500", "2.500"], "--decimal", ",")[1] == 2_000
    assert column(["1.500", "2.500"], delimiter=",")[1] == 2
    assert read(write("x;y;k\n1.500;0,5;a\n2.500;0,5;b\n"))[1]["nodes"][0]["threshold"] == 2_000


def test_a_stray_among_numbers_is_refused_by_name():
    cells = ["21", "2O", "23", "41", "42", "43"]
    message = column(cells, status=1)
    assert all(words in message for words in ('row 3 has "2O"', "--numeric", "--categorical"))
    assert column(cells, "--numeric", "x") == ("numeric", 32)
    assert column(cells, "--categorical", "x")[0] == "categorical"
    assert "50%" in column(["0.1", "0.2", "50%", "0.7"], status=1)


@pytest.mark.parametrize(
    "cells",
    [
        ["None", "NA", "-"],
        ["6 bulan", "2 tahun"],
        ["<=30", "31-40", ">40"],
        ["007", "7"],
        ["0", "1", "2", "3+"] * 3,
    ],
)
def test_categories(cells):
    assert column(cells)[0] == "categorical"
    assert len(ask("explain")["steps"][0]["candidates"][0]["branches"]) == len(set(cells))


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-25", "2024/02/03", "2024-03-14 00:00", "2024-04-01T09:30:00"],
        ["25/01/2024", "03/02/2024", "14/03/2024", "01/04/2024"],
        ["1/25/24", "2/3/24", "3/14/24", "4/1/24"],
        ["25 Januari 2024", "3-Feb-24", "March 14, 2024", "1 Agustus 2024"],
    ],
)
def test_dates(cells):
    assert column(cells) == ("date", "2024-02-23")
    assert predictions("x=2024-02-23") + predictions("x=24 Feb 2024") == ["a", "b"]


def test_day_and_month_are_never_guessed():
    assert "--date-order" in column(["01/02/2024", "03/02/2024"], status=1)
    assert "--date-order" in column(["13/02/2024", "02/13/2024"], status=1)
    assert column(["01/02/2024", "03/02/2024"], "--date-order", "dmy")[1] == "2024-02-02"
    assert "31/02/2024" in column(["13/02/2024", "14/02/2024", "31/02/2024"], status=1)


def test_dates_and_percentages_as_cells(libreoffice):
    rows = [["day", "share", "k"], [date(2024, 1, 1), 0.07, "a"], [date(2024, 1, 5), 0.125, "b"]]
    book = openpyxl.load_workbook(workbook(rows))
    book.active["B2"].number_format = book.active["B3"].number_format = "0.0%"
    book.save("data.xlsx")
    for path in "data.xlsx", *libreoffice(["data.xlsx"], "ods"):
        candidates = ask("explain", path)["steps"][0]["candidates"]
        assert [c["threshold"] for c in candidates] == ["2024-01-03", 9.75]


@pytest.mark.parametrize(
    ("name", "cells", "skipped"),
    [
        ("n", range(1, 11), True),
        ("NIM", [2019003, 2019017, 2020002, 2018044, 2020091, 2019055, 2018007, 2020013], True),
        ("x", [f"K-{i * 7}" for i in range(10)], True),
        ("Nama", ["Ani", "Budi", "Ani", "Cici", "Dedi", "Eka", "Fajar", "Gita"], True),
        ("", [7, 93, 12, 55, 41, 3, 68, 20], True),
        ("notes", ["no comment"] * 40 + [f"remark {i}" for i in range(60)], True),
        ("Jam Belajar", range(1, 13), False),
        ("n", range(1, 8), False),
        (
            "Salary",
            [
                3_100_000,
                8_200_000,
                4_550_000,
                9_050_000,
                1_200_000,
                6_400_000,
                2_750_000,
                7_300_000,
            ],
            False,
        ),
        ("Year", range(2010, 2020), False),
        ("No of visits", [3, 8, 1, 12, 7, 5, 20, 9], False),
        ("Price index", [103, 98, 111, 120, 107, 95, 101, 99], False),
    ],
)
def test_identifiers(name, cells, skipped):
    data = write(
        [
            [name, "other", "k"],
            *([cell, "pq"[i % 2], "ab"[i % 3 > 0]] for i, cell in enumerate(cells)),
        ]
    )
    assert bool(ask("fit", data)["data"]["ignored"]) == skipped


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty"),
        ("a,b,k\n", "no rows"),
        ("<html><table><tr><td>a,b</td></tr></table>", "web page"),
        ("a,k,remark\n1,x,\n2,y,late\n3,x,\n", "--target"),
        ("a\n1\n2\n", "one column"),
        ("a,k\n1,\n2,\n", "No row has a value"),
        (CLEAN.replace("rain,3.5", "rain, heavy,3.5"), "line 5"),
        (CLEAN.replace("\n", ",\n").replace("rain,3.5,yes,", "rain, heavy,3.5,yes"), "line 5"),
        ("sky,end,\n" + "sun,On time,\nrain,Too late,\n" * 3 + "rain, heavy,On time\n", "line 8"),
        (CLEAN.replace("rain,3.5", '"rain,3.5'), "line 5"),
        (CLEAN.replace("2.75,no", '2.75,"no'), "line 7"),
    ],
)
def test_what_cannot_be_read_is_never_passed_over(text, words):
    assert words in dtree("fit", write(text), status=1).text


def test_formulas_with_no_stored_result():
    assert "gpa, row 3, is a formula" in dtree("fit", workbook(cells={"B3": "=5/2"}), status=1).text
    with xlsxwriter.Workbook("zeros.xlsx") as book:
        sheet = book.add_worksheet()
        for i, row in enumerate([["x", "k"], ["=1+1", "a"], ["=2+2", "b"]]):
            sheet.write_row(i, 0, row)
    assert "formula" in dtree("fit", "zeros.xlsx", status=1).text


def test_the_summary_counts_what_was_mended():
    text = "Title\nx;x;k\né;1;a\nÉ ;;a\nq;2;b\nq;3;\n"
    summary = dtree("fit", write(text, encoding="utf-16")).text
    for words in (
        "A2:C6",
        'separator ";"',
        "UTF-16",
        "x (2)",
        "1 blank cell",
        "1 spelling",
        "1 row with no k",
    ):
        assert words.lower() in summary.lower()


def test_the_csv_and_xlsx_samples_are_the_same_table():
    assert read(TENNIS) == read(Path(TENNIS).with_suffix(".xlsx"))
