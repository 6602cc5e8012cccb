"""Tables as people save them give the numbers of the clean one, or name the cause."""

import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from optim_core import limits
from ravine import ScenarioError
from ravine.tables import read_table, with_points
from ravine.wording import Words

POINTS = [(1.5, 1200.0), (-2.25, 950.5), (30.0, 13400.75)]
CLEAN = "x,y\n1.5,1200\n-2.25,950.5\n30,13400.75\n"
BODY = CLEAN.partition("\n")[2]
CHINESE = "面积（平方米）,价格\n" + BODY

SAME = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "blanks": CLEAN.replace(",", " "),
    "padded": CLEAN.replace(",", " , "),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas and blanks": CLEAN.replace(",", " ").replace(".", ","),
    "declared": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "quoted": '"x","y"\n"1.5","1200"\n"-2.25","950.5"\n"30","13400.75"',
    "quoted decimal commas": 'x,y\n"1,5",1200\n"-2,25","950,5"\n30,"13400,75"',
    "thousands": 'x,y\n1.5,"1,200"\n-2.25,950.5\n30,"13,400.75"',
    "german thousands": "x;y\n1,5;1.200\n-2,25;950,5\n30;13.400,75",
    "french thousands": "x;y\n1,5;1\u202f200\n-2,25;950,5\n30;13\u00a0400,75",
    "swiss thousands": "x;y\n1.5;1’200\n-2.25;950.5\n30;13’400.75",
    "title": "Survey 2024\n\n" + CLEAN,
    "title with a comma": "Survey, spring\nrows,3\n" + CLEAN,
    "title with numbers": "range,1,5\nname,x,y\na,1.5,1200\nb,-2.25,950.5\nc,30,13400.75",
    "settings": "by,Bo\nrate,100\ngain,2\nn,3\nk,4\n\n" + CLEAN,
    "semicolons in notes": "x,y,note\n" + BODY.replace("\n", ",a;1;2\n"),
    "days": "day,x,y\n1 Jan,1.5,1200\n2 Jan,-2.25,950.5\n3 March,30,13400.75",
    "comment": "# runs 1 2 3, 4, 5\n" + CLEAN,
    "units row": "x,y\n(m),(kg)\n" + BODY,
    "empty rows": "\n,\n" + CLEAN.replace("\n", "\n\n,\n"),
    "empty columns": ",x,,y,\n,1.5,,1200,\n,-2.25,,950.5,\n,30,,13400.75,",
    "trailing commas": "x,y\n" + BODY.replace("\n", ",\n"),
    "units": "x,y\n1.5 m,$1200\n-2.25 m,$950.50\n30m,$13400.75",
    "percent": "x,y\n150%,1200\n-225%,950.5\n3000%,13400.75",
    "accounts": "x,y\n1.5,1200\n(2.25),950.5\n30,13400.75",
    "exponents": "x,y\n15E-1,1.2×10^3\n-.225e1,+950.5\n30.,1.340075e+04",
    "full width": "x，y\n１．５，１２００\n－２．２５，９５０．５\n３０，１３４００．７５",
    "unicode minus": CLEAN.replace("-", "−"),
    "dates": "day,x,y\n2024-01-02,1.5,1200\n3/1/2024,-2.25,950.5\n04.01.2024,30,13400.75",
    "notes": 'x,y,note\n1.5,1200,"a, b;\nc"\n-2.25,950.5,see 1 2\n30,13400.75',
    "pandas": ",x,y\n0,1.5,1200\n1,-2.25,950.5\n2,30,13400.75",
    "pandas, filtered": ",x,y\n7,1.5,1200\n2,-2.25,950.5\n40,30,13400.75",
    "pandas, twice": ",Unnamed: 0,x,y\n0,0,1.5,1200\n1,1,-2.25,950.5\n2,2,30,13400.75",
    "pandas, printed": "     x      y\n0   1.50  1200.00\n1  -2.25  950.50\n2  30  13400.75",
    "R": '"","x","y"\n"1",1.5,1200\n"2",-2.25,950.5\n"3",30,13400.75',
    "R, write.table": '"x" "y"\n"1" 1.5 1200\n"2" -2.25 950.5\n"3" 30 13400.75',
    "R, with tabs": "x\ty\n1\t1.5\t1200\n2\t-2.25\t950.5\n3\t30\t13400.75",
    "savetxt": "# x y\n" + BODY.replace(",", " "),
    "markdown": "| x | y |\n|---|--:|\n| 1.5 | 1200 |\n| -2.25 | 950.5 |\n| 30 | 13400.75 |",
    "aligned": "city  x  y\nNew York  1.5    1200\nOslo  -2.25  950.5\nLa Paz  30  13400.75",
}


def workbook(*sheets):
    book = Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def refusal(content, **columns):
    with pytest.raises(ScenarioError) as caught:
        read_table(content).pick(**columns)
    assert caught.value.message(Words("zh")) != str(caught.value)
    return caught.value


@pytest.mark.parametrize("form", SAME)
def test_a_saved_form_gives_the_clean_result(form):
    picked = read_table(SAME[form].encode()).pick()
    assert (picked.points, picked.columns, picked.left_out) == (POINTS, ("x", "y"), 0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("body", [BODY, BODY.replace("1200", "１２００")])
def test_encodings_of_chinese_excel(encoding, body):
    picked = read_table(CHINESE.replace(BODY, body).encode(encoding)).pick()
    assert (picked.points, picked.columns) == (POINTS, ("面积（平方米）", "价格"))


def test_western_windows_encoding():
    text = "Größe;Preis (€)\n1,5;1.200 €\n-2,25;950,5 €\n30;13.400,75 €"
    assert read_table(text.encode("cp1252")).pick().points == POINTS


@pytest.mark.parametrize(
    "text", [BODY, "Survey\n" + BODY, BODY.replace(",", " ").replace(".", ","), "\ufeff" + BODY]
)
def test_without_a_header_the_first_row_is_data(text):
    picked = read_table(text).pick()
    assert (picked.points, picked.columns) == (POINTS, ("column 1", "column 2"))


@pytest.mark.parametrize(
    ("text", "columns", "points"),
    [
        ("land,2020,2021\nA,1,2\nB,3,4", ("2020", "2021"), [(1, 2), (3, 4)]),
        (",0,1\n0,5,6\n1,7,8", ("0", "1"), [(5, 6), (7, 8)]),
        ("x,2020\n1,2\n3,4", ("x", "2020"), [(1, 2), (3, 4)]),
        ("[[1, 2],\n [3, 4]]", ("column 1", "column 2"), [(1, 2), (3, 4)]),
        ("Experiment 3 of 2024\nx y\n1 2\n3 4", ("x", "y"), [(1, 2), (3, 4)]),
        ("v,v\n1,2", ("v", "v (2)"), [(1, 2)]),
        ("0,1\n1,3", ("column 1", "column 2"), [(0, 1), (1, 3)]),
        ("1,5 200,5\n2,5 300,5", ("column 1", "column 2"), [(1.5, 200.5), (2.5, 300.5)]),
        ("t (s) d (m)\n1 2\n3 4", ("t (s)", "d (m)"), [(1, 2), (3, 4)]),
        ("年份,产量\n2020年,5吨\n2021年,6吨", ("年份", "产量"), [(2020, 5), (2021, 6)]),
        ("x\ty\n1.234\t5\n2.345\t6", ("x", "y"), [(1.234, 5), (2.345, 6)]),
        ("who,x,y\nMax,1,2\nAda,3,4", ("x", "y"), [(1, 2), (3, 4)]),
        ("who,x,y\nAda,1,9\nBo,5,4\nMax,3,2", ("x", "y"), [(1, 9), (5, 4), (3, 2)]),
        ("grade,x,y\naverage,1,2\naverage,3,4", ("x", "y"), [(1, 2), (3, 4)]),
    ],
)
def test_headers_and_rows_that_look_like_something_else(text, columns, points):
    picked = read_table(text).pick()
    assert (picked.columns, picked.points, picked.left_out) == (columns, points, 0)


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("x,y\n7,NA\n" + BODY + ",8\n#N/A,-", [("missing", 2), ("missing", 6), ("missing", 7)]),
        ("7,\n" + BODY, [("missing", 1)]),
        (CLEAN + "4,l0\n5,10²\n6,<5\ninf,7\n8,1_0", [("text", line) for line in range(5, 10)]),
        ("x,y\n1.5,1200\n\nx,y\n-2.25,950.5\n30,13400.75", [("text", 4)]),
        (CLEAN + "合计,15551.25\nSource: a survey", [("total", 5), ("text", 6)]),
        (
            "id,x,y\na,1.5,1200\nb,-2.25,950.5\nc,30,13400.75\nTotal:,29.25,15551.25\nMean,9.75,5184",
            [("total", 5), ("total", 6)],
        ),
    ],
)
def test_rows_left_out_are_accounted_for(text, left_out):
    picked = read_table(text).pick()
    assert picked.points == POINTS
    assert [(row.reason, row.line) for row in picked.omissions] == left_out


def test_an_unlabelled_last_row_of_sums_is_left_out():
    picked = read_table("x,y\n1,0.1\n2,0.2\n3,0.4\n4,0.8\n10,1.5").pick()
    assert (picked.points[-1], picked.left_out) == ((4, 0.8), 1)


def test_the_summary_counts_and_explains():
    picked = read_table(CLEAN + "4,\n5,n/a\n6,many").pick()
    assert picked.summary(Words()) == (
        "Points read: 3, with “x” as the input and “y” as the target. Rows left out: 3. "
        "A value is missing on lines 5, 6. "
        "Text such as “many” stands in place of a number on line 7."
    )
    assert "第 5、6 行有缺失值" in picked.summary(Words("zh"))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('x,y\n1,"1,250"\n2,"2,125"', 1250),
        ("x\ty\n1\t1,250\n2\t950", 1250),
        ("x;y\n0,5;1.250\n2;2.125", 1250),
        ("x;y\n3,125;1,250\n4,375;2,125", 1.25),
        ("x;y\n3.125;1.250\n4.375;2.125", 1.25),
    ],
)
def test_a_likely_reading_is_stated(text, value):
    picked = read_table(text).pick()
    assert picked.points[0][1] == value
    assert "two ways" in picked.summary(Words())


@pytest.mark.parametrize(("decimal", "value"), [(",", 1.25), (".", 1250)])
def test_a_given_decimal_mark_settles_the_doubt(decimal, value):
    assert read_table("x\ty\n1\t1,250\n2\t2,125", decimal).pick().points[0] == (1, value)


@pytest.mark.parametrize(
    ("content", "code", "named"),
    [
        ("x\ty\n1\t1,250\n2\t2,125", "ambiguous", "“1,250” on line 2 could be 1.25 or 1250"),
        ("x;y\n1;1.250\n2;2.125", "ambiguous", "line 2"),
        ("x\ty\n1\t950\n2\t1.200", "ambiguous", "line 3"),
        ("x;y\n1;1.5\n2;2,5", "mixed_marks", "“2,5” on line 3"),
        ("x,y\n1,900 g\n2,1.2 kg", "mixed_units", "“1.2 kg” on line 3"),
        ("x,y\n1,900\n2,1.2k", "mixed_units", "“1.2k” on line 3"),
        ("x,y\n1,5,2,5\n3,5,4,5", "split_by_commas", "Line 2"),
        ("x,y\n1,950\n2,1,200\n3,990", "split_by_commas", "Line 3"),
        ("x,y\n1,1,200\n2,1,300\n3,2,400", "split_by_commas", "Line 2"),
        ("1,1,200\n2,950\n3,1,990", "split_by_commas", "Line 2"),
        ("x,y,note\n1,1,200,a\n2,950,b\n3,990,c", "split_by_commas", "Line 2"),
        ("x,1,2,3\ny,2,4,6", "by_rows", "two rows of 3"),
        ("a b c\n1 2 3\n4 6\n7 8 9", "split_by_blanks", "Line 3"),
        ("x y\n5 1 200\n7 3 400", "split_by_blanks", "Line 2"),
        ('x,y\n1,2\n3,"4\n5,6', "quotes", "Line 3"),
        (CLEAN + "\nu,v\n7,8\n9,10", "second_table", "line 6"),
        ("x,y\n1,1e200\n2,3", "too_big", "“1e200” on line 2"),
        ("name;x\na;1,5\nb;2,5", "two_columns", "has 1"),
        (",x\n0,5\n1,6", "two_columns", "has 1"),
        ("x,y\n", "two_columns", "has 0"),
        ("x,y\n1,\n2,\n,3\n,4", "no_points", "“x” and “y”"),
        (b"", "empty", "empty"),
        (" \n,,\n", "empty", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x10\0\0\0\x10\x08\x06\0\0\0", "unreadable", "CSV"),
        (workbook([[1, 2]])[:300], "unreadable", "damaged"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_refusal_names_the_cause(content, code, named):
    error = refusal(content)
    assert (error.field, error.code) == ("data", f"table.{code}")
    assert named in str(error)


def test_picking_columns():
    table = read_table("name,a,b,c\nu,1,2,3\nv,4,,6\nw,7,8,9")
    assert table.columns == ["a", "b", "c"]
    assert table.pick("c", "a").points == [(3, 1), (6, 4), (9, 7)]
    assert table.pick(target="a").points == [(2, 1), (8, 7)]
    assert "a, b, c" in str(refusal("a,b,c\n1,2,3", input="weight"))


def test_a_workbook_gives_the_clean_result():
    rows = [["Survey"], [], [None, "x", "y"], [None, 1.5, 1200], [None, "-2.25", 950.5]]
    rows += [[None, 30, 13400.75], [None, 4, "#DIV/0!"]]
    picked = read_table(workbook([["Read me"]], rows)).pick()
    assert (picked.points, picked.columns) == (POINTS, ("x", "y"))
    assert [row.line for row in picked.omissions] == [7]
    assert "“Sheet1”" in picked.summary(Words())


def test_the_row_limit_is_exact():
    rows = "x,y\n" + "1,2\n" * limits.DATA_ROWS
    assert len(read_table(rows).pick().points) == limits.DATA_ROWS
    assert refusal(rows + "3,4").code == refusal(rows * 5).code == "table.too_many_rows"


def test_oversized_files_are_refused_before_they_are_read():
    assert refusal(b"1" * (limits.FILE_BYTES + 1)).code == "file_too_large"
    assert refusal(",\n" * 8_000_000).code == "table.too_many_rows"
    assert refusal("1," * 5000).code == "table.too_many_columns"
    assert refusal(workbook([[1, 2], *[[]] * 999, {"XFD": 1}])).code == "table.sheet_too_large"
    saved = io.BytesIO(workbook([[1, 2]]))
    with zipfile.ZipFile(saved, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/image1.bmp", bytes(5 * limits.FILE_BYTES))
    assert refusal(saved.getvalue()).code == "table.unpacks_too_large"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.tuples(*[st.floats(-1e99, 1e99)] * 2), min_size=1, max_size=4),
    st.sampled_from([",.", "\t.", " .", ";.", ";,", "\t,"]),
)
def test_numbers_come_back_to_the_last_digit(points, marks):
    points = [(0.5, 0.25), *points[:3]]
    lines = [marks[0].join(repr(v).replace(".", marks[1]) for v in point) for point in points]
    assert read_table("\n".join(lines)).pick().points == points


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from([*'1230,,;\t .\n\n"-x#', "1,2\n", "sep=", "Total", "NA", "e9"])))
def test_any_text_gives_finite_points_or_a_message(pieces):
    try:
        picked = read_table("".join(pieces)).pick()
    except ScenarioError as error:
        message = str(error)
    else:
        assert all(abs(value) <= limits.COORDINATE for point in picked.points for value in point)
        message = picked.summary(Words())
    assert "{" not in message


def test_with_points_keeps_all_but_the_data():
    data = {"samples": 50, "noise": 1, "standardize": True, "holdout": 0.25}
    given = {
        "surface": {"id": "linear_fit", "loss": "abs(p - y)", "data": data},
        "start": [1, 2],
        "runners": [{"optimizer": "gd", "params": {"lr": 0.3}, "batch_size": 2}],
    }
    scenario = with_points(given, read_table(CLEAN).pick())
    data = scenario.surface.data
    assert (data.points, data.columns, data.samples) == (POINTS, ("x", "y"), None)
    assert (data.standardize, data.holdout, scenario.surface.loss) == (True, 0.25, "abs(p - y)")
    assert (scenario.start, scenario.runners[0].params) == ((1, 2), {"lr": 0.3})


def test_a_formula_takes_no_points():
    given = {"surface": {"formula": "x^2 + y^2"}, "runners": [{"optimizer": "gd"}]}
    with pytest.raises(ScenarioError, match="Choose a data surface"):
        with_points(given, read_table(CLEAN).pick())


def test_a_footer_that_passes_for_the_header_gets_a_message():
    with pytest.raises(ScenarioError, match="Two columns"):
        read_table("a,b\n1,\n,2\nnote,text")


def test_a_last_row_of_true_maxima_is_left_out():
    assert read_table("who,x,y\nAda,1,9\nBo,5,4\nMax,5.0,9.0").pick().points == [(1, 9), (5, 4)]


def test_an_unknown_decimal_mark_is_refused():
    with pytest.raises(ScenarioError, match="decimal"):
        read_table("a;b\n1,250;2\n3,500;4", decimal="comma")
