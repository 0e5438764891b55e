"""The playground's tokenizers give the ids of the Python libraries."""

import hashlib
import json
from functools import cache

import pytest
import tiktoken
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import PreTrainedTokenizerFast

from support.awkward import awkward_texts
from support.browser import needs_browser, new_page
from support.firefox import needs_firefox
from support.own_tokenizers import as_in_assignment_9
from tokencourse import prepare_tiktoken
from tokencourse.data import fetch
from tokencourse.data.manifest import MANIFEST, TIKTOKEN_ENCODINGS

pytestmark = [needs_browser, pytest.mark.xdist_group("book")]

# Through the worker, as the page asks. JSON crosses to Playwright much faster than objects do.
ASK = """async ([source, isFile, request, inputs]) => {
    const { RemoteTokenizer } = await import(`${location.origin}/course/playground/remote.js`);
    const tokenizer = new RemoteTokenizer(isFile ? new File([source], "tokenizer.json") : source);
    try {
        const ask = (input) => tokenizer.ask(request, input);
        return JSON.stringify(await Promise.all(JSON.parse(inputs).map(ask)));
    } finally {
        tokenizer.close();
    }
}"""
LONG = ["a" * 10_000, " " * 5_000 + "x", "中文" * 2_000, "1234567890" * 500]


@cache
def texts():
    return awkward_texts(600) + LONG


# Each browser has regular expressions and Unicode tables of its own.
in_both_browsers = pytest.mark.parametrize(
    "page", ["Chromium", pytest.param("Firefox", marks=needs_firefox)], indirect=True
)


@pytest.fixture(scope="module")
def chromium_page(browser):
    with new_page(browser) as page:
        yield page


@pytest.fixture
def page(request, host):
    name = "firefox" if getattr(request, "param", "") == "Firefox" else "chromium_page"
    page = request.getfixturevalue(name)
    page.goto(f"{host}/course/runtime/LICENSES.txt")  # any page of the site's own will do
    return page


def ask(page, source, request, inputs):
    arguments = [source, source.startswith("{"), request, json.dumps(inputs)]
    return json.loads(page.evaluate(ASK, arguments))


def encoded(page, source, texts):
    inputs = [{"text": text, "earlier": [], "prompted": True} for text in texts]
    return ask(page, source, "encode", inputs)


def differences(texts, results, oracle):
    pairs = zip(texts, results, strict=True)
    return [text[:200] for text, result in pairs if result["ids"] != oracle(text)]


@in_both_browsers
@pytest.mark.parametrize("name", TIKTOKEN_ENCODINGS)
def test_ids_and_bytes_are_tiktokens(page, name):
    prepare_tiktoken(name)
    assert hashlib.sha256(fetch(name).read_bytes()).hexdigest() == MANIFEST[name].files[0].sha256
    encoding = tiktoken.get_encoding(name)
    sample = [*texts(), "half \ud83c of a pair"]
    results = encoded(page, name, sample)
    assert differences(sample, results, lambda t: encoding.encode(t, allowed_special="all")) == []
    for result in results:
        pieces = [piece.encode("latin-1") for piece in result["pieces"]]
        assert pieces == encoding.decode_tokens_bytes(result["ids"])


@in_both_browsers
def test_ids_are_berts(page):
    bert = Tokenizer.from_file(str(fetch("bert")))
    assert differences(texts(), encoded(page, "bert", texts()), lambda t: bert.encode(t).ids) == []


@in_both_browsers
def test_a_chats_ids_are_those_of_transformers(page):
    template = json.loads(fetch("smollm2-config").read_bytes())["chat_template"]
    python = PreTrainedTokenizerFast(tokenizer_file=str(fetch("smollm2")), chat_template=template)
    roles = [[], ["system"], ["user", "assistant"], ["system", "user", "assistant"], ["assistant"]]
    chats = [
        {
            "text": text,
            "earlier": [{"role": role, "content": texts()[at // 2]} for role in roles[at % 5]],
            "prompted": at % 3 > 0,
        }
        for at, text in enumerate(texts())
    ]
    for chat, result in zip(chats, ask(page, "smollm2", "encode", chats), strict=True):
        messages = [*chat["earlier"], {"role": "user", "content": chat["text"]}]
        expected = python.apply_chat_template(messages, add_generation_prompt=chat["prompted"])
        assert result["ids"] == expected["input_ids"], chat


def trained(model, normalizer, pre_tokenizer):
    tokenizer = Tokenizer(model)
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, pre_tokenizer
    trainer = trainers.BpeTrainer if isinstance(model, models.BPE) else trainers.WordPieceTrainer
    options = {"vocab_size": 1500, "special_tokens": ["[UNK]", "[CLS]"], "show_progress": False}
    tokenizer.train_from_iterator(texts()[:300], trainer(**options))
    tokenizer.post_processor = processors.TemplateProcessing("[CLS] $A", None, [("[CLS]", 1)])
    tokenizer.add_tokens(["strawberry", "Ġ the"])
    return tokenizer.to_str()


def with_a_wrong_id_beside_an_added_token():
    document = json.loads(as_in_assignment_9())
    del document["model"]["vocab"]["<|endoftext|>"]
    return json.dumps(document)


BYTES = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)


def with_tiktokens_pattern(name):
    """`tokenizers` reads its `$` and `{1,3}+` otherwise than tiktoken, and so must the page."""
    prepare_tiktoken(name)
    split = pre_tokenizers.Split(Regex(tiktoken.get_encoding(name)._pat_str), "isolated")
    return trained(models.BPE(), None, pre_tokenizers.Sequence([split, BYTES]))


FILES = {
    "pattern-of-gpt2": lambda: with_tiktokens_pattern("gpt2"),
    "pattern-of-cl100k": lambda: with_tiktokens_pattern("cl100k_base"),
    "assignment-9": as_in_assignment_9,
    "added-token-outside-the-vocabulary": with_a_wrong_id_beside_an_added_token,
    "multilingual-bert": lambda: fetch("mbert").read_text("utf-8"),
    "prefix-space-and-missing-bytes": lambda: trained(
        models.BPE(), normalizers.NFC(), pre_tokenizers.ByteLevel()
    ),
    "whitespace-and-unknowns": lambda: trained(
        models.BPE(unk_token="[UNK]"),
        normalizers.Sequence(
            [normalizers.NFD(), normalizers.Lowercase(), normalizers.StripAccents()]
        ),
        pre_tokenizers.Whitespace(),
    ),
    "split-and-digits": lambda: trained(
        models.BPE(),
        normalizers.NFKC(),
        pre_tokenizers.Sequence(
            [
                pre_tokenizers.Split(Regex(r"(?i:'s|'ll)| ?\p{L}+|\s+$"), "isolated"),
                pre_tokenizers.Digits(),
                BYTES,
            ]
        ),
    ),
    "wordpiece": lambda: trained(
        models.WordPiece(unk_token="[UNK]"), normalizers.NFKD(), pre_tokenizers.WhitespaceSplit()
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_readers_file_gives_the_ids_of_tokenizers(page, name):
    source = FILES[name]()
    python = Tokenizer.from_str(source)
    results = encoded(page, source, texts())
    assert differences(texts(), results, lambda text: python.encode(text).ids) == []


@pytest.mark.parametrize("name", [*TIKTOKEN_ENCODINGS, "bert", "whitespace-and-unknowns"])
def test_the_steps_end_in_the_tokens(page, name):
    source = FILES[name]() if name in FILES else name
    sample = texts()[:250]
    traces, results = ask(page, source, "steps", sample), encoded(page, source, sample)
    for text, trace, result in zip(sample, traces, results, strict=True):
        words = trace["words"]
        for step in trace["steps"]:
            words[step["word"]][step["at"] : step["at"] + step["count"]] = [step["piece"]]
        framing = {"bert": slice(1, -1), "whitespace-and-unknowns": slice(1, None)}
        pieces = result["pieces"][framing.get(name, slice(None))]
        assert [piece for word in words for piece in word] == pieces, text
