import stat
import tempfile
import zipfile
from datetime import UTC
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tokencourse.errors import CourseError
from tokengrader.lms.downloads import unpack as unpacking
from tokengrader.lms.downloads.attempt import Expected
from tokengrader.lms.downloads.recognise import read_download
from tokengrader.lms.names import file_name, folder_name
from tokengrader.lms.origin import Lms
from tokengrader.times import parse_zone
from tokengrader_tests.lms.downloads import blackboard, brightspace, moodle, zipped


def read(content, zone=UTC, lms=None):
    if not isinstance(content, bytes):
        content = zipped(content if isinstance(content, dict) else dict.fromkeys(content, "x"))
    with tempfile.TemporaryDirectory() as scratch:
        (source := Path(scratch, "download.zip")).write_bytes(content)
        items = unpacking.unpack(source, Path(scratch))
        return read_download(items, Expected("02-bpe", "bpe", zone), lms)


def files_by_id(download):
    return {
        attempt.origin.id: sorted(upload.name for upload in attempt.uploads if upload.item.file)
        for attempt in download.attempts
    }


@pytest.mark.parametrize(
    ("path", "lms", "id", "name", "late", "file"),
    [
        ("ontime_11_900_bpe.ipynb", "canvas", "11", "ontime", False, "bpe.ipynb"),
        ("náme_x_LATE_11_900_a_1_2_b.ipynb", "canvas", "11", "náme_x", True, "a_1_2_b.ipynb"),
        ("LATE_anon_a7Bc9_900_bpe-1.ipynb", "canvas", "a7Bc9", "anon", True, "bpe-1.ipynb"),
        ("submissions/anon_11_900_bpe.ipynb", "canvas", "11", "anon", False, "bpe.ipynb"),
        ("team_1_4321_901_bpe.ipynb", "canvas", "4321", "team_1", False, "bpe.ipynb"),
        ("team_1_LATE_4321_901_bpe.ipynb", "canvas", "4321", "team_1", True, "bpe.ipynb"),
        ("team1_4321_901_2_bpe.ipynb", "canvas", "4321", "team1", False, "2_bpe.ipynb"),
        ("a_4321_901_20270001_bpe.ipynb", "canvas", "4321", "a", False, "20270001_bpe.ipynb"),
        ("a_1_901_02_bpe.ipynb", "canvas", "1", "a", False, "02_bpe.ipynb"),
        ("7_4321_901_bpe.ipynb", "canvas", "4321", "7", False, "bpe.ipynb"),
        ("Default_assignsubmission_file/a.ipynb", "moodle", "Default", "Default", False, "a.ipynb"),
        (
            brightspace("two-part name", 111),
            "brightspace",
            "111",
            "two-part name",
            False,
            "bpe.ipynb",
        ),
        (brightspace("a", 1, file=" - x - y_1_2_z"), "brightspace", "1", "a", False, "x - y_1_2_z"),
        (moodle("two words", 7), "moodle", "7", "two words", False, "bpe.ipynb"),
        ("old_7_assignsubmission_file_/a.ipynb", "moodle", "7", "old", False, "a.ipynb"),
        ("flat_7_assignsubmission_file_a_1_2_b", "moodle", "7", "flat", False, "a_1_2_b"),
        (moodle(". dot", 7, "x_1_2_y.ipynb"), "moodle", "7", ". dot", False, "x_1_2_y.ipynb"),
        (blackboard("s1", title="1_2_3"), "blackboard", "s1", "s1", False, "bpe.ipynb"),
        ("class/alone/bpe (1).ipynb", "plain", "alone", "alone", False, "bpe (1).ipynb"),
        ("windows\\work.ipynb", "plain", "windows", "windows", False, "work.ipynb"),
        ("flat_BPE.ipynb", "plain", "flat", "flat", False, "flat_BPE.ipynb"),
        ("submitted/own/02-bpe/bpe.ipynb", "plain", "own", "own", False, "bpe.ipynb"),
    ],
)
def test_each_form_of_name(path, lms, id, name, late, file):
    [attempt] = read([path]).attempts
    origin, [upload] = attempt.origin, attempt.uploads
    assert (origin.lms, origin.id, origin.name, origin.late) == (lms, id, name, late)
    assert upload.name == file


def test_the_rest_of_a_canvas_download_tells_a_name_from_a_user_id():
    others = ["a_4001_90001_bpe.ipynb", "b_4002_90002_bpe.ipynb", "c_4003_90003_bpe.ipynb"]
    found = files_by_id(read([*others, "cs_101_4321_90004_bpe.ipynb", "d_7_90005_2027_bpe.ipynb"]))
    assert (found["4321"], found["7"]) == (["bpe.ipynb"], ["2027_bpe.ipynb"])


@pytest.mark.parametrize(
    ("local", "utc"),
    [
        ("Mar 1, 2027 905 AM", "2027-03-01 08:05"),
        ("Mar 1, 2027 105 PM", "2027-03-01 12:05"),
        ("Mar 11, 2027 1205 AM", "2027-03-10 23:05"),
        ("March 1, 2027 1205\u202fPM", "2027-03-01 11:05"),
        ("01 March 2027 21_05", "2027-03-01 20:05"),
    ],
)
def test_brightspaces_times_become_utc(local, utc):
    [attempt] = read([brightspace("a", 1, local), "index.html"], parse_zone("+01:00")).attempts
    assert attempt.origin.time == f"{utc}:00 UTC"


def test_a_brightspace_time_is_not_guessed():
    with pytest.raises(CourseError, match="--timezone"):
        read([brightspace("a", 1)], zone=None)
    with pytest.raises(CourseError, match="language to English"):
        read([brightspace("a", 1, "1 mars 2027 0905")])


NAMES = st.text("abzé中ß _-.,'()", min_size=1).filter(lambda name: not name.startswith("._"))
FILES = st.text("ab1 _-()é", max_size=12).map("f{}.ipynb".format)
NUMBERS = st.integers(1, 10**17)


@settings(max_examples=40)
@given(st.dictionaries(NUMBERS, st.tuples(NAMES, st.booleans(), FILES), min_size=1, max_size=4))
def test_any_class_comes_back_from_canvas_and_moodle(people):
    people = {number: (f"n{name}", *rest) for number, (name, *rest) in people.items()}
    forms = {
        Lms.CANVAS: lambda n, name, late, file: f"{name}{'_LATE' * late}_{n}_{n + 5}_{file}",
        Lms.MOODLE: lambda n, name, _, file: moodle(name, n, file),
    }
    for lms, form in forms.items():
        download = read([form(number, *person) for number, person in people.items()])
        assert {
            int(a.origin.id): (a.origin.name, a.origin.late, a.uploads[0].name)
            for a in download.attempts
        } == {n: (who, late and lms is Lms.CANVAS, f) for n, (who, late, f) in people.items()}


@settings(max_examples=40)
@given(
    NAMES, st.sets(st.text("ab1_.", min_size=1), min_size=1, max_size=4), st.sampled_from("\r\n")
)
def test_receipts_tell_a_blackboard_username_from_the_title(title, usernames, ending):
    files = {}
    for user in usernames:
        files[blackboard(user, title=f"t{title}")] = "x"
        receipt = f"Name: has (brackets) ({user}){ending}Assignment: BPE"
        files[blackboard(user, file=".txt", title=f"t{title}")] = receipt
    found = {(attempt.origin.id, attempt.origin.name) for attempt in read(files).attempts}
    assert found == {(user, "has (brackets)") for user in usernames}


PIECES = ["/", "/", "..", "_", "a", "1_2", ".ipynb", ".zip", "bpe", "_7_assignsubmission_file"]


@given(st.sets(st.lists(st.sampled_from(PIECES), max_size=6).map(lambda p: "".join(p) + "x")))
def test_every_file_is_placed_once_or_listed_or_counted(names):
    try:
        download = read([name.removesuffix("x") + ".ipynb" for name in names])
    except CourseError:
        return
    placed = [u for attempt in download.attempts for u in attempt.uploads if not u.item.problem]
    assert len(placed) + len(download.left_out) + download.clutter == len(names)


@settings(max_examples=300)
@given(st.data())
def test_a_damaged_zip_never_gives_a_traceback(data):
    content = bytearray(zipped({"a_1_2_é.ipynb": "x" * 99, "b_3_4_b.zip": zipped({"c": "y"})}))
    for _ in range(data.draw(st.integers(1, 3))):
        content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    try:
        download = read(bytes(content))
    except CourseError as error:
        assert "download" in str(error)
    else:
        assert all(why for _, why in download.left_out)


@given(st.text(st.characters(), max_size=120) | st.sampled_from(["CON", "nul.txt", "..", "a."]))
def test_names_are_safe_on_every_system(text):
    for name in (folder_name(text), file_name(text)):
        assert 0 < len(name.encode()) < 100
        assert not set(name) & set('<>:"/\\|?*\0\n')
        assert name[0] != "." and name[-1] not in ". "
        assert name.partition(".")[0].upper() not in ("CON", "NUL")


def test_clutter_is_counted_and_strays_are_listed():
    clutter = ["__MACOSX/._a_1_2_bpe.ipynb", ".DS_Store", ".ipynb_checkpoints/a_1_2_b.ipynb"]
    download = read(["a_1_2_bpe.ipynb", "typed_3_text.html", *clutter])
    assert files_by_id(download) == {"1": ["bpe.ipynb"]}
    assert download.left_out == [
        ("typed_3_text.html", "its name is not one that Canvas gives to an uploaded file")
    ]
    assert download.clutter == 3


def test_a_students_zip_inside_a_download_that_was_zipped_again():
    own = zipped({"work/bpe.ipynb": "x", "work/.ipynb_checkpoints/bpe-checkpoint.ipynb": "x"})
    inner = zipped({"zipper_1_2_work.zip": own, "other_3_4_bpe.ipynb": "x"})
    assert files_by_id(read({"submissions.zip": inner})) == {"1": ["bpe.ipynb"], "3": ["bpe.ipynb"]}


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_accents_in_a_zip_that_names_no_encoding(encoding):
    name = "accénted".encode(encoding)
    content = zipped({f"{'?' * len(name)}.ipynb": "x"}).replace(b"?" * len(name), name)
    assert list(files_by_id(read(content))) == ["accénted"]


def test_a_decomposed_accent_is_the_same_name():
    assert list(files_by_id(read(["acce\u0301nted.ipynb"]))) == ["accénted"]


def test_a_plain_class_of_notebooks_folders_and_zips():
    files = ["flat.ipynb", "folder/odd_1_2_name.ipynb", "bpe.ipynb", "marks.csv"]
    download = read(
        {f"week/{name}": "x" for name in files} | {"week/packed.zip": zipped({"a.ipynb": "x"})}
    )
    assert files_by_id(download) == {
        "flat": ["flat.ipynb"],
        "folder": ["odd_1_2_name.ipynb"],
        "packed": ["a.ipynb"],
    }
    assert [path for path, _ in download.left_out] == ["week/bpe.ipynb", "week/marks.csv"]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["one_2026_3_bpe.ipynb", "two_2026_3_bpe.ipynb"], "would both be user 2026"),
        ([brightspace("one", 5), brightspace("two", 5)], "would both be user 5"),
        (["one/bpe_1_2_x.ipynb", "two/bpe_1_2_x.ipynb"], "--from plain"),
        (["am/one/bpe.ipynb", "am/two/bpe.ipynb", "pm/three/bpe.ipynb"], "2 subfolders"),
        ([blackboard("a", title="one"), blackboard("b", title="two")], "several Blackboard"),
    ],
)
def test_what_could_merge_two_people_is_refused(names, message):
    with pytest.raises(CourseError, match=message):
        read(names)


def test_the_format_can_be_stated():
    download = read(["one_2026_3_bpe.ipynb", "two_2026_3_bpe.ipynb"], lms=Lms.PLAIN)
    assert list(files_by_id(download)) == ["one_2026_3", "two_2026_3"]


@pytest.mark.parametrize("path", ["../out.ipynb", "/abs/x.ipynb", "C:\\x.ipynb", "a/../../x.ipynb"])
def test_a_path_that_leaves_the_folder_is_refused(path):
    download = read(["honest.ipynb", path])
    assert list(files_by_id(download)) == ["honest"]
    assert [why for _, why in download.left_out] == ["its path leaves the folder"]


def test_one_students_bad_file_stops_nobody_else(monkeypatch):
    monkeypatch.setattr(unpacking, "STUDENTS_ZIP", unpacking.Size(1, 10))
    monkeypatch.setattr(unpacking, "FILE_MB", 1)
    link = zipfile.ZipInfo("link_1_9_bpe.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    deep = b"x"
    for _ in range(5):
        deep = zipped({"again.zip": deep})
    files = {
        link: "../../source/02-bpe/bpe.ipynb",
        "bomb_2_9_a.zip": zipped({"zeros": bytes(2_000_000)}),
        "cut_3_9_a.zip": zipped({"bpe.ipynb": "x"})[:-30],
        "deep_4_9_a.zip": deep,
        "huge_5_9_bpe.ipynb": bytes(2_000_000),
        "honest_6_9_bpe.ipynb": "x",
    }
    download = read(files)
    assert [why for _, why in download.left_out] == [
        "it holds more than 1 MB or 10 files",
        "it is not a zip, or is cut short",
        "it is nested more than 3 zips deep",
        "it is larger than 1 MB",
        "it is a link",
    ]
    found = files_by_id(download)
    assert (found["1"], found["2"], found["6"]) == ([], ["a.zip"], ["bpe.ipynb"])


def test_a_download_past_the_limit_is_refused_before_any_of_it_is_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.zip", "w") as archive:
        for name in ("a.ipynb", "b.ipynb", "c.ipynb"):
            archive.writestr(name, "x")
            archive.getinfo(name).file_size = 1_500_000_000
    with pytest.raises(CourseError, match="more than 4,000 MB"):
        unpacking.unpack(tmp_path / "big.zip", tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["big.zip"]


@pytest.mark.parametrize(
    ("zone", "local", "utc"),
    [
        ("America/New_York", "2026-07-01-17-00-00", "2026-07-01 21:00:00 UTC"),
        ("America/New_York", "2026-01-01-23-30-00", "2026-01-02 04:30:00 UTC"),
        ("Europe/London", "2026-10-25-01-30-00", "2026-10-25 00:30:00 UTC"),
        ("+05:30", "2026-07-01-17-00-00", "2026-07-01 11:30:00 UTC"),
    ],
)
def test_blackboards_times_become_utc(zone, local, utc):
    [attempt] = read([blackboard("s1", local)], parse_zone(zone)).attempts
    assert attempt.origin.time == utc


@pytest.mark.parametrize("zone", ["EST", "Europe/Nowhere", "../etc/passwd", "Europe/", "5"])
def test_an_unclear_zone_is_refused(zone):
    with pytest.raises(CourseError, match="Europe/London"):
        parse_zone(zone)


def test_no_zone_or_order_of_day_and_month_is_guessed():
    def stamped(text):
        return read({"a/bpe.ipynb": "x", "a/timestamp.txt": text}, zone=None)

    assert stamped("2026-03-01 17:00:00 +0100\n").attempts[0].origin.time.endswith("16:00:00 UTC")
    assert stamped("2026-03-01 17:00:00.25 UTC").attempts[0].origin.time.endswith("17:00:00 UTC")
    with pytest.raises(CourseError, match="--timezone"):
        stamped("2026-03-01 17:00:00")
    with pytest.raises(CourseError, match="Write the time like"):
        stamped("01/02/2026 17:00")
    with pytest.raises(CourseError, match="--timezone"):
        read([blackboard("s1")], zone=None)
