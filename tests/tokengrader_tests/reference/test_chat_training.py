"""Chapter 12's reference agrees with SmolLM3's own template, and its lesson's facts hold."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.chapters import COURSE, solutions
from tokencourse import load_tokenizer
from tokencourse.data import fetch
from tokencourse.models import gpt2 as model
from tokengrader.exercises.chat_training import reference

CHAPTER = "12-chat-training"
pytestmark = pytest.mark.xdist_group(CHAPTER)
quick = settings(max_examples=150, derandomize=True, deadline=None)

TEXTS = st.lists(st.sampled_from(["\n", " ", "\r", "assistant", "é", "😀", "."]), max_size=5).map(
    "".join
)
CALLS = st.lists(st.fixed_dictionaries({"name": TEXTS}), max_size=2)
OTHERS = st.fixed_dictionaries({"role": st.sampled_from(["user", "tool"]), "content": TEXTS})
REPLIES = st.fixed_dictionaries({"role": st.just("assistant"), "content": TEXTS})
# The template sees one content, so it strips newlines only from the start of the whole body.
REPLIES_IN_BLOCKS = st.fixed_dictionaries(
    {"role": st.just("assistant"), "content": TEXTS.map(lambda text: text.lstrip("\n"))},
    optional={"reasoning": TEXTS.filter(bool), "tool_calls": CALLS},
)
PIECES = st.lists(st.text("ab", max_size=3), max_size=6)


def after_cells(chapter, *cell_ids):
    namespace = dict(solutions(chapter))
    cells = {cell.id: cell.source for cell in COURSE.master(chapter).notebook.cells}
    for cell_id in cell_ids:
        exec(cells[cell_id], namespace)
    return namespace


@pytest.fixture(scope="module")
def notebook():
    return after_cells(CHAPTER, "smollm3")


@quick
@given(st.lists(OTHERS | REPLIES | REPLIES_IN_BLOCKS, max_size=4))
def test_ids_and_mask_are_those_of_apply_chat_template(notebook, messages):
    chat = [{"role": "system", "content": "Be brief."}, *messages]
    ids = notebook["to_ids"](reference.chat_parts(chat, False))
    assert (ids, reference.loss_mask(ids)) == notebook["by_the_library"](chat)


def test_appending_what_has_not_drifted_gives_the_templates_next_prompt(notebook):
    to_ids, smollm3 = notebook["to_ids"], notebook["smollm3"]
    chat = [{"role": "system", "content": "/system_override"}, {"role": "user", "content": "Hi"}]
    more = [{"role": "assistant", "content": "Hello."}, {"role": "tool", "content": "12"}]
    before, after = (
        smollm3.apply_chat_template(messages, add_generation_prompt=True)["input_ids"]
        for messages in (chat, chat + more)
    )
    reply, message = to_ids(["Hello.", reference.IM_END]), to_ids(["user\n12"])
    assert reference.append_turn(before, [0] * len(before), reply, message)[0] == after


def test_the_template_writes_the_date_unless_it_is_overridden(notebook):
    for system, has_date in (("Be brief.", True), ("Be brief. /system_override", False)):
        chat = [{"role": "system", "content": system}]
        text = notebook["smollm3"].apply_chat_template(chat, tokenize=False)
        assert ("Today Date" in text) == has_date


def test_smollm3_has_the_ordinary_pieces_of_llama3_which_the_hidden_tests_use(notebook):
    llama3, plain = load_tokenizer("llama3"), notebook["plain"]
    texts = ["assistant\n \nTromsø 東京 <think>", "system\n\nuser", "मानव अधिकार 2048"]
    assert [llama3.encode(text) for text in texts] == [plain.encode(text).ids for text in texts]


def test_t5s_end_marker_is_both_special_and_a_piece_of_its_model():
    document = json.loads(fetch("t5-json").read_bytes())
    assert [t["special"] for t in document["added_tokens"] if t["content"] == "</s>"] == [True]
    assert document["model"]["vocab"][1][0] == "</s>"


def test_smollm2_drops_a_byte_that_its_vocabulary_lacks():
    smollm2 = load_tokenizer("smollm2")
    assert smollm2.backend.token_to_id(chr(256 + 4)) is None  # byte 4, in the byte alphabet
    assert smollm2.encode("a\x04b") == smollm2.encode("a") + smollm2.encode("b")


def test_the_ids_that_drift_are_the_ones_that_gpt2_writes_in_assignment_10():
    fetch("gpt2-rest")
    written = after_cells(CHAPTER, "drift")["written"]
    ten = after_cells("10-prediction", "gpt2", "template")
    moves, finals = ten["RECORD"], {max(ten["RECORD"])}
    index = {s: ten["allowed_tokens"](ten["vocabulary"], moves, finals, s) for s in moves}
    needed, state = ten["tokens_to_finish"](index, finals), 0
    prompt = ten["gpt2"].encode("The capital of France is Paris. As JSON:")
    rows = model.logits(prompt + written[:-1])[-len(written) :]
    for at, (logits, id_) in enumerate(zip(rows, written, strict=True)):
        assert ten["choose_token"](logits, index[state], needed, len(written) - at) == id_
        state = index[state][id_]
    assert state in finals


@quick
@given(PIECES, st.text("ab", min_size=1, max_size=4))
def test_a_stream_sends_the_text_before_its_stop_however_that_is_split(pieces, stop):
    assert "".join(reference.stream_until(pieces, [stop])) == "".join(pieces).partition(stop)[0]


@quick
@given(PIECES)
def test_replacing_each_drift_gives_the_other_segmentation(pieces):
    written = [piece.encode() for piece in pieces if piece]
    encoded = load_tokenizer("gpt2").pieces("".join(pieces))
    patched = list(written)
    for at, ours, theirs in reversed(reference.find_drift(written, encoded)):
        assert ours == written[at : at + len(ours)] != theirs
        patched[at : at + len(ours)] = theirs
    assert patched == encoded
