"""A special token in a user's text."""

from itertools import product
from random import Random

from tiktoken import Encoding

from tokencourse import load_tokenizer
from tokengrader.questions import Draw, Kind, Wrong, code

KIND = Kind.PREDICT
TEXT = """The encoding `enc` is cl100k_base, whose special tokens include {specials}. tiktoken gives
its special id to a token in `allowed_special`, and refuses any other special token unless
`disallowed_special=()`. Which call {outcome}?"""
SPECIALS = ["<|endoftext|>", "<|fim_prefix|>", "<|fim_suffix|>", "<|endofprompt|>"]
OUTCOMES = {
    "error": "raises an error",
    "special": "returns a special id",
    "text": "returns ordinary ids only",
}
Call = tuple[str, str, bool]  # the text, the allowed token, and whether others are refused


def outcome_of(encoding: Encoding, call: Call) -> str:
    """Return what tiktoken makes of the allowed token here: "special", "text" or "error"."""
    text, allowed, refuses = call
    try:
        ids = encoding.encode(
            text, allowed_special={allowed}, disallowed_special="all" if refuses else ()
        )
    except ValueError:
        return "error"
    return "special" if encoding.encode_single_token(allowed) in ids else "text"


def show(call: Call) -> str:
    text, allowed, refuses = call
    others = '"all"' if refuses else "()"
    return f'`enc.encode("{text}", allowed_special={{"{allowed}"}}, disallowed_special={others})`'


def draw(random: Random) -> Draw:
    encoding, specials = load_tokenizer("cl100k_base").backend, random.sample(SPECIALS, 2)
    greeting, asked = random.choice(["Hi", "Yes", "Stop", "Done"]), random.choice(list(OUTCOMES))
    # Without its bars, a marker is ordinary text.
    texts = [greeting + typed for each in specials for typed in (each, each.replace("|", ""))]
    calls = {call: outcome_of(encoding, call) for call in product(texts, specials, [True, False])}
    key = random.choice([call for call, outcome in calls.items() if outcome == asked])
    return Draw(
        TEXT.format(specials=" and ".join(map(code, specials)), outcome=OUTCOMES[asked]),
        key,
        [Wrong(call, f"This call {OUTCOMES[got]}.") for call, got in calls.items() if got != asked],
        "Look for a special token, spelled exactly, in the text. If it is allowed, it gets its "
        'special id. If not, `"all"` refuses it, and `()` encodes it as ordinary text.',
        show,
        {"asked": asked},
    )
