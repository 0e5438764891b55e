"""Records that users have stored must open in every later release. Never edit FORMAT_1."""

from hypothesis import given
from hypothesis import strategies as st

from tokengrader.stores.fingerprint import digest, has_digest
from tokengrader.stores.records import RECORD_FILE, Status, read_record, write_record

FORMAT_1 = """{
 "format": 1, "status": "graded with flags", "reason": "", "notebook": "n", "sandboxed": true,
 "fingerprint": {"submission": "s", "tests": "t", "grader": "g"},
 "flags": [["missing-cell", "the cell decode was deleted"]],
 "marks": [
  {"grade_id": "f-visible", "earned": 2.0, "points": 2.0, "message": "passed", "verdict": null},
  {"grade_id": "f-hidden", "earned": 4.0, "points": 8.0, "message": "", "verdict": {
   "exercise": "f", "earned": 4.0, "points": 8, "groups": {"runs": "failed"}, "failure": ["f(1)"],
   "failure_group": "runs", "attempted": true, "mistake": "slip", "advice": "Mend it.",
   "mend_first": "", "from_scratch": true}}]
}"""


def test_format_1_opens_whole(tmp_path):
    (tmp_path / RECORD_FILE).write_text(FORMAT_1)
    record = read_record(tmp_path)
    assert (record.status, record.flags[0].kind) == (Status.FLAGGED, "missing-cell")
    assert record.fingerprint == ("s", "t", "g")
    assert [mark.earned for mark in record.marks] == [2, 4]
    assert "Likely cause (slip): Mend it." in record.marks[1].text
    write_record(tmp_path, record)
    assert read_record(tmp_path) == record


def test_a_damaged_record_counts_as_none(tmp_path):
    for damaged in (FORMAT_1[:100], "[]", '{"format": 1}', ""):
        (tmp_path / RECORD_FILE).write_text(damaged)
        assert read_record(tmp_path) is None


@given(st.text("a\\'\"\n\r\t\x7fé好😀"))
def test_the_quick_check_of_a_notebook_agrees_with_its_stored_hash(text):
    assert has_digest(text, digest(text)) and not has_digest(f"{text} ", digest(text))
