import csv
import io
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokencourse.errors import CourseError
from tokengrader.lms.grades import canvas, moodle
from tokengrader.sheets.numbers import decimal_mark, format_number, parse_number
from tokengrader.sheets.reading import decode, parse_sheet
from tokengrader.sheets.writing import as_text

WORKSHEET = "Identifier,Full name,Grade,Maximum grade,Last modified (grade)\n"


def gradebook(text, title=None):
    content = text if isinstance(text, bytes) else text.encode()
    sheet = parse_sheet(decode("their.csv", content), canvas.GRADEBOOK)
    return canvas.layout(sheet, "02-bpe", ["03-byte-level"], title)


def worksheet(text, title=None, encoding="utf-8"):
    return moodle.layout(
        parse_sheet(decode("their.csv", text.encode(encoding)), moodle.kind(title)), title
    )


@given(
    st.lists(st.text("aé ,;\t\"'\r\n=", max_size=8), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]),
    st.sampled_from(["\r\n", "\n", "\r"]),
    st.sampled_from([[], [[]], [["Title"], ["", "", ""]]]),
)
def test_however_it_was_saved_canvas_gets_what_its_importer_reads(
    names, delimiter, encoding, ending, above
):
    def saved(last_grade):
        rows = [*above, ["Student", "ID", "BPE (7)"], ["Points Possible", "", "20"], []]
        rows += [[name, number, ""] for number, name in enumerate(names, start=1)]
        rows[-1][-1], lines = last_grade, []
        for row in rows:
            csv.writer(line := io.StringIO(), delimiter=delimiter).writerow(row)
            lines.append(line.getvalue()[:-2] + ending)
        return "".join(lines).encode(encoding)

    layout = gradebook(saved(""))
    assert [entry.id for entry in layout.people.participants] == [
        str(n + 1) for n in range(len(names))
    ]
    assert layout.maximum == 20
    upload = canvas.upload(layout, {layout.people.participants[-1].row: "7,5"}, ",").decode()
    rows = list(csv.reader(io.StringIO(upload, newline=""), delimiter=delimiter.replace("\t", ",")))
    assert rows[:2] == [["Student", "ID", "Section", "BPE (7)"], ["Points Possible", "", "", "20"]]
    assert [row[0] for row in rows[2:]] == [name.strip() for name in names]
    assert [row[3] for row in rows[2:]] == [""] * (len(names) - 1) + ["7,5"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252", "cp850", "cp1251"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_moodle_gets_its_titles_first_and_keeps_a_code_page(encoding, delimiter):
    name = "имя" if encoding == "cp1251" else "né"
    table = f"{WORKSHEET}Participant 1,{name},{{}},20,-\n".replace("\n", "\r\n")
    layout = worksheet(f"A title\n\n{table}".format("").replace(",", delimiter), None, encoding)
    expected = table.format(7).replace(",", delimiter.replace("\t", ","))
    upload = moodle.upload(layout, {layout.people.participants[0].row: "7"})
    assert upload == expected.encode("utf-8" if encoding == "utf-16" else encoding)


@given(st.sampled_from([b"Student,ID,BPE (7)\n", WORKSHEET.encode(), b"\xff\xfe"]), st.data())
def test_any_bytes_are_refused_or_keep_their_people(start, data):
    pieces = [b",", b";", b'"', b"\n", b"\r", b"1", b"P 1", b"\x81", b"\0", b"Points Possible"]
    content = start + b"".join(data.draw(st.lists(st.sampled_from(pieces))))

    def read_worksheet(raw):
        return moodle.layout(parse_sheet(decode("their.csv", raw), moodle.kind()))

    def people(layout):
        return [(each.id, each.row[layout.column]) for each in layout.people.participants]

    for read, write in [
        (gradebook, partial(canvas.upload, decimal_mark=".")),
        (read_worksheet, moodle.upload),
    ]:
        try:
            layout = read(content)
        except CourseError as error:
            assert "their.csv" in str(error)
        else:
            assert people(read(write(layout, {}))) == people(layout)


@given(st.integers(0, 10**7), st.sampled_from(".,"))
def test_a_grade_reads_back_with_its_decimal_mark(hundredths, mark):
    text = format_number(hundredths / 100, mark)
    assert parse_number(text) == hundredths / 100
    assert decimal_mark(["EX", text], "\t") == (mark if hundredths % 100 else ".")


@pytest.mark.parametrize(
    ("text", "number"),
    [("1,000.50", 1000.5), ("1.000,50", 1000.5), ("1\u00a0000,5", 1000.5), ("1,000", None)],
)
def test_thousands(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize(
    ("titles", "wanted", "column"),
    [
        ("Quiz (1),Week 2: BPE from scratch (2),Byte-level BPE (3)", None, 3),
        ("BPE quiz (1),02 BPE (2)", None, 3),
        ("Homework (1),Homework (2)", "2", 3),
        ("Homework 2 (1),BPE (2)", "homework 2", 2),
    ],
)
def test_the_assignments_column(titles, wanted, column):
    assert gradebook(f"Student,ID,{titles},Current Score\n", wanted).column == column


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Student,ID,Midterm (1)\n", r"--column TITLE`: 'Midterm \(1\)'"),
        ("Student,ID,BPE a (1),BPE b (2)\n", "Several columns"),
        ("Student,ID,BPE (1)\nPoints Possible,,0\na,1,\n", "Line 2 .* '0' as the maximum"),
        ("Student,ID,BPE (1)\nPoints Possible,,1.000\na,1,\n", "'1.000' as the maximum"),
        ("Student,ID,BPE (1)\na,1,\nlast, first,2,5\n", "Line 3 .* more cells"),
        ('Student,ID,BPE (1)\n"open,1,\nb,2,\n', "Line 2 .* quotation mark"),
        ("a,1,\nStudent,ID,BPE (1)\nb,2,\n", "Line 1 .* above the column titles"),
        ("Student,ID,BPE (1)\na,1.23E+08,\n", "Line 2 .* rounded"),
        (b"PK\x03\x04", "Save the sheet as CSV"),
        ("Student,ID,BPE (1)\n".encode("utf-16-be"), "an unknown encoding"),
        ("ID,Section,BPE (1)\n,,10\n1,a,\n", "no Student column"),
        (WORKSHEET, "not a Canvas gradebook"),
        ("", "not a Canvas gradebook"),
    ],
)
def test_an_unclear_gradebook_is_refused_with_the_cause(text, message):
    with pytest.raises(CourseError, match=message):
        gradebook(text)


@pytest.mark.parametrize(
    ("header", "participant"),
    [
        ("ID;Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)", "Teilnehmer/in12"),
        ("Identifiant;Nom;Statut;Note;Note maximale;Dernière modification (note)", "Participant12"),
    ],
)
def test_a_worksheet_in_another_language(header, participant):
    layout = worksheet(f"{header}\n{participant};accénted;;;20,00;-\n", encoding="cp1252")
    [entry] = layout.people.participants
    assert (layout.column, layout.maximum, entry.id, entry.name) == (3, 20, "12", "accénted")
    assert decimal_mark(layout.numbers, ",") == ","


@pytest.mark.parametrize("maximum", ["5.000E+01", '"5,00E+01"', "5e1", "500E-1"])
@pytest.mark.parametrize("header", [WORKSHEET, "ID,Nom,Note,Note maximale,Modification (note)\n"])
def test_a_maximum_in_scientific_notation(header, maximum):
    assert worksheet(f"{header}Participant 1,a,,{maximum},-\n").maximum == 50


@pytest.mark.parametrize(
    "text",
    [
        "Student,ID,BPE (1)\n,,Manual Posting\n,,10\na,1,\n",
        "LastName,FirstName,ID,BPE (1)\nPoints Possible,,,10\na,b,1,\n",
    ],
)
def test_the_maximum_is_found_without_its_label_and_beside_split_names(text):
    assert gradebook(text).maximum == 10


def test_big_endian_utf_16_with_a_bom_comes_back_as_utf_8():
    content = "\ufeffStudent,ID,BPE (1)\n李伟,1,\n".encode("utf-16-be")
    layout = gradebook(content)
    assert canvas.upload(layout, {}, ".") == "Student,ID,Section,BPE (1)\r\n李伟,1,,\r\n".encode()


def test_a_worksheet_of_unknown_shape_needs_its_column_named():
    text = "Who,Name,Mark,Most\nP 1,a,,10\n"
    with pytest.raises(CourseError, match="--column"):
        worksheet(text)
    assert worksheet(text, "mark").maximum == 10


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('Identifier,Grade,Scale\nParticipant 1,,"Fail\nPass"\n', "scale of words"),
        (f"{WORKSHEET}Participant 1,a,,100,-\nParticipant 2,b,,10,-\n", "Line 3 .* '10'"),
    ],
)
def test_a_worksheet_without_one_maximum_is_refused(text, message):
    with pytest.raises(CourseError, match=message):
        worksheet(text)


def test_no_name_can_start_a_formula():
    for name in ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "＝1"]:
        assert as_text(name).startswith("'")
    assert as_text("a;=1") == "a;'=1"
    assert as_text("double-barrelled a@b") == "double-barrelled a@b"
