"""Each question's key, worked out without the course's reference: by a library, or by brute force.

A solver takes the question's input, and returns the key. One whose first argument is `option` says
whether that option is right.
"""

import cmath
import codecs
import math
import re
import textwrap
from collections import Counter
from fractions import Fraction
from itertools import accumulate, pairwise, product
from statistics import fmean, geometric_mean

import numpy as np
import tiktoken
from tokenizers import Tokenizer, models, pre_tokenizers

SOLVERS = {}
BYTES = {bytes([value]): value for value in range(256)}


def solves(name):
    def register(solver):
        SOLVERS[name] = solver
        return solver

    return register


def shows_bug(name, right):
    solves(name)(lambda option, buggy: buggy(*option) != right(*option))


def compares(name, figures):
    """`figures` gives a row's figure, by some words of the claim."""

    def is_true(option, rows):
        claim, low, high = option
        [figure] = [figure for words, figure in figures.items() if words in claim]
        return figure(*rows[low]) < figure(*rows[high])

    solves(name)(is_true)


def only(values):
    [value] = values
    return value


def sole_best(scores):
    return only([key for key, score in scores.items() if score == max(scores.values())])


def all_splits(text):
    for marks in product([False, True], repeat=len(text) - 1):
        places = [0, *(at + 1 for at, mark in enumerate(marks) if mark), len(text)]
        yield [text[start:end] for start, end in pairwise(places)]


def spellings(text, pieces):
    return [s for s in all_splits(text) if all(len(part) == 1 or part in pieces for part in s)]


def pairs_in(words):
    return Counter(
        pair for word, count in words.items() for _ in range(count) for pair in pairwise(word)
    )


def by_tiktoken(data, ranks):
    """An extra byte at the end keeps tiktoken from looking the text up whole."""
    ranks = BYTES | {piece: 256 + rank for piece, rank in ranks.items() if len(piece) > 1}
    encoding = tiktoken.Encoding("", pat_str=".+", mergeable_ranks=ranks, special_tokens={})
    return encoding.decode_tokens_bytes(encoding.encode_ordinary(data.decode() + "!"))[:-1]


def joined(symbols, left, right):
    text, old = "".join(f"<{symbol}>" for symbol in symbols), f"<{left}><{right}>"
    return text.replace(old, f"<{left}{right}>")[1:-1].split("><")


@solves("01-text/utf8_bytes")
def _(character):
    return [f"{value:08b}" for value in character.encode()]


@solves("01-text/bytes_per_token")
def _(texts, counts):
    return (len(texts[0]) + 3 * len(texts[1])) / sum(counts)


@solves("01-text/cache_size")
def _(layers, kv_heads, head_size, length, **_):
    return np.zeros((length, layers, kv_heads, 2, head_size), np.float16).nbytes


@solves("01-text/word_ids")
def _(training, words):
    known = sorted(set(training), key=lambda word: (-training.count(word), word))[:3]
    return [known.index(word) + 1 if word in known else 0 for word in words]


shows_bug(
    "01-text/unknown_rate_bug", lambda words, known: round(fmean(w not in known for w in words), 2)
)
compares(
    "01-text/trade_off",
    {
        "table": lambda size, _, width: size * width,
        "cache": lambda _, length, width: length * width,
        "scores": lambda _, length, width: length * length * width,
    },
)


@solves("02-bpe/next_merges")
def _(words):
    first = sole_best(pairs_in(words))
    return [first, sole_best(pairs_in({tuple(joined(w, *first)): n for w, n in words.items()}))]


@solves("02-bpe/pair_count")
def _(words, pair):
    return pairs_in(words)[pair]


@solves("02-bpe/replay_merges")
def _(word, merges):
    pieces = dict.fromkeys([*word, *map("".join, merges)])
    model = models.BPE({piece: at for at, piece in enumerate(pieces)}, merges)
    return tuple(Tokenizer(model).encode("".join(word)).tokens)


@solves("02-bpe/tie_rule")
def _(counts):
    tied = [pair for pair in counts if counts[pair] == max(counts.values())]
    return min(tied, key=lambda pair: "".join(pair).rjust(9))


shows_bug("02-bpe/merge_bug", joined)
compares(
    "02-bpe/best_size",
    {
        "vocabulary": lambda characters, merges, _: characters + merges,
        "cost": lambda _, merges, length: length + merges + merges,
        "bytes": lambda _, __, length: -length,
    },
)

solves("03-byte-level/rank_merges")(lambda pre_token, ranks: by_tiktoken(pre_token, ranks))


@solves("03-byte-level/pre_tokens")
def _(text):
    found = pre_tokenizers.ByteLevel(add_prefix_space=False).pre_tokenize_str(text)
    return len(found)


@solves("03-byte-level/digit_groups")
def _(text, at):
    groups = [text[0]]
    for character in text[1:]:
        if (groups[-1] + character).isdigit() and len(groups[-1]) < 3:
            groups[-1] += character
        else:
            groups.append(character)
    return groups[at]


@solves("03-byte-level/stream")
def _(text, sizes):
    decoder, data = codecs.getincrementaldecoder("utf-8")(), text.encode()
    return [len(decoder.decode(data[a:b])) for a, b in pairwise([0, *accumulate(sizes)])]


solves("03-byte-level/segmentation_count")(lambda text, pieces: len(spellings(text, pieces)))
shows_bug("03-byte-level/decode_bug", lambda pieces: b"".join(pieces).decode())


@solves("04-subword-models/wordpiece_split")
def _(word, vocabulary):
    ids = {piece: at for at, piece in enumerate(dict.fromkeys(["[UNK]", *vocabulary]))}
    return Tokenizer(models.WordPiece(ids, unk_token="[UNK]")).encode(word).tokens


@solves("04-subword-models/wordpiece_score")
def _(words):
    corpus = [symbol for word, count in words.items() for symbol in word * count]
    pairs = pairs_in(words).items()
    return sole_best(
        {(a, b): Fraction(n, corpus.count(a) * corpus.count(b)) for (a, b), n in pairs}
    )


@solves("04-subword-models/best_segmentation")
def _(text, scores):
    return sole_best({tuple(s): sum(map(scores.get, s)) for s in spellings(text, scores)})


@solves("04-subword-models/expected_count")
def _(word, frequency, probabilities, piece):
    paths = spellings(word, probabilities)
    weights = [math.prod(map(probabilities.get, path)) for path in paths]
    return frequency * fmean([path.count(piece) for path in paths], weights)


@solves("04-subword-models/fallback_length")
def _(parts, known):
    pieces = [*known, *(f"<0x{value:02X}>" for value in range(256))]
    model = models.BPE(
        {p: at for at, p in enumerate(pieces)}, [], byte_fallback=True, ignore_merges=True
    )
    return sum(len(model.tokenize(part)) for part in parts)


@solves("04-subword-models/prune_loss")
def _(scores, counts):
    longer = [piece for piece in scores if len(piece) == 2]
    return sole_best({p: counts[p] * (sum(map(scores.get, p)) - scores[p]) for p in longer})


def spaced_ids():
    """A tokenizer of the Hugging Face library for which the word "7" has the id 7."""
    tokenizer = Tokenizer(models.WordLevel({str(n): n for n in range(200)}))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    return tokenizer


@solves("05-special-tokens/padded_batch")
def _(rows, side):
    tokenizer = spaced_ids()
    tokenizer.enable_padding(direction=side)
    return [
        tokenizer.encode_batch([" ".join(map(str, r)) for r in rows])[at].attention_mask
        for at in range(3)
    ]


@solves("05-special-tokens/bert_types")
def _(first, second, limit):
    while first + second + 3 > limit:
        assert first != second or (first + second + 3 - limit) % 2 == 0, "a tie would decide"
        first, second = (first - 1, second) if first > second else (first, second - 1)
    return first + 2, second + 1


@solves("05-special-tokens/packed_block")
def _(lengths, size):
    text = "".join(f"<{letter * length}>" for letter, length in zip("abcd", lengths, strict=True))
    blocks = textwrap.wrap(text, size)
    return min((at + 1, block.index("d") + 1) for at, block in enumerate(blocks) if "d" in block)


@solves("05-special-tokens/chat_cost")
def _(lengths, overhead, opening):
    history, sent = "", ""
    for turn, length in enumerate(lengths):
        if turn in (2, 4):
            sent += history + "o" * opening
        history += "m" * length + "t" * overhead
    return len(sent)


@solves("05-special-tokens/typed_special")
def _(option, asked):
    text, allowed, refuses = option
    if allowed in text:
        return asked == "special"
    return asked == ("error" if refuses and "<|" in text else "text")


shows_bug("05-special-tokens/new_id_bug", lambda token, ids: ids.get(token, max(ids.values()) + 1))


@solves("06-embeddings/table_size")
def _(pieces, width, is_tied, multiple):
    return math.ceil(pieces / multiple) * multiple * (width if is_tied else width + width)


@solves("06-embeddings/row_gradient")
def _(ids, upstream, row):
    return (np.eye(5)[ids].T @ upstream)[row]


@solves("06-embeddings/cosine")
def _(one, other):
    a, b, c = math.hypot(*one), math.hypot(*other), math.dist(one, other)
    return (a * a + b * b - c * c) / (2 * a * b)


@solves("06-embeddings/nearest_row")
def _(rows, piece):
    points = {name: complex(*row) for name, row in rows.items()}
    return sole_best(
        {n: -abs(cmath.phase(z / points[piece])) for n, z in points.items() if n != piece}
    )


solves("06-embeddings/new_row")(lambda table, ids: table[ids].mean(axis=0))
shows_bug("06-embeddings/gradient_bug", lambda ids, values: (np.eye(4)[ids].T @ values).tolist())

solves("07-positions/padded_positions")(
    lambda masks, written: [sum(m) + written - 1 for m in masks]
)
solves("07-positions/angle")(
    lambda width, base, pair, position: position / base ** (pair / (width / 2))
)


@solves("07-positions/rope_turn")
def _(vector, position):
    step = np.array([[-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, -1], [0, 0, 1, 0]])
    return (np.linalg.matrix_power(step, position) @ vector).tolist()


solves("07-positions/alibi_scores")(
    lambda scores, slope: [s - slope * (3 - at) for at, s in enumerate(scores)]
)


@solves("07-positions/same_score")
def _(option, query, key):
    def score(query_at, key_at):
        return (
            (2 + 1j)
            * cmath.exp(0.1j * query_at)
            * ((1 - 3j) * cmath.exp(0.1j * key_at)).conjugate()
        ).real

    return math.isclose(score(*option), score(query, key))


shows_bug(
    "07-positions/positions_bug", lambda mask: [sum(mask[:at]) * m for at, m in enumerate(mask)]
)

solves("08-multilingual/premium")(
    lambda rows, language, column: rows[language][column] / rows["English"][column]
)


@solves("08-multilingual/yearly_bill")
def _(premium, requests, tokens, prices):
    return sum(
        365 * requests * premium * n / 10**6 * price
        for n, price in zip(tokens, prices, strict=True)
    )


solves("08-multilingual/sampling_share")(
    lambda sizes, at: 100 * math.isqrt(sizes[at]) / sum(map(math.isqrt, sizes))
)


@solves("08-multilingual/context_left")
def _(lengths, premium, window, reserved):
    return max(premium * n for n in accumulate(lengths) if premium * n + reserved <= window)


compares(
    "08-multilingual/fair_comparison",
    {
        "premium": lambda english, other, _: Fraction(other, english),
        "bill": lambda _, other, price: other * price,
        "window": lambda _, other, __: other,
    },
)
shows_bug(
    "08-multilingual/unknown_rate_bug",
    lambda passages: round(fmean(each == 0 for ids in passages for each in ids), 3),
)


@solves("09-shipping/offsets")
def _(pieces):
    owners = [at for at, c in enumerate(b"".join(pieces).decode()) for _ in c.encode()]
    own = owners[len(pieces[0]) :][: len(pieces[1])]
    return own[0], own[-1] + 1


@solves("09-shipping/window_start")
def _(length, stride, number):
    encoding = spaced_ids().encode(" ".join(map(str, range(200))))
    encoding.truncate(length - 2, stride)
    ids = encoding.overflowing[number - 2].ids
    return ids[0], ids[-1]


@solves("09-shipping/spelling")
def _(text):
    return pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False).pre_tokenize_str(text)[
        0
    ][0]


@solves("09-shipping/token_labels")
def _(pieces, labels, asked):
    left = iter(labels)
    return [-100, *(-100 if piece.startswith("##") else next(left) for piece in pieces), -100][
        asked
    ]


@solves("09-shipping/recovered_merge")
def _(ranks, piece):
    return tuple(by_tiktoken(piece, {p: rank for p, rank in ranks.items() if p != piece}))


shows_bug(
    "09-shipping/windows_bug",
    lambda length, room, shared: [
        s for s in range(0, length, room - shared) if s + shared < length
    ],
)

solves("10-prediction/bits_per_byte")(
    lambda pieces, bits: -math.log2(math.prod(0.5**n for n in bits)) / len("".join(pieces))
)
solves("10-prediction/perplexity")(lambda bits: geometric_mean([2**n for n in bits]))
solves("10-prediction/training_window")(
    lambda ids, length: ([0, *ids][length : 2 * length], ids[length : 2 * length])
)


@solves("10-prediction/healing")
def _(tail, logits):
    return sole_best({p: n for p, n in logits.items() if p.startswith(tail) or tail.startswith(p)})


compares(
    "10-prediction/compare_models",
    {
        "bits per byte": lambda length, loss: length * loss,
        "perplexity": lambda _, loss: loss,
        "bytes per token": lambda length, _: -length,
    },
)
shows_bug("10-prediction/mask_bug", lambda logits, allowed: max(allowed, key=logits.__getitem__))

solves("11-new-language/unreachable_piece")(
    lambda ranks: only([p for p in ranks if by_tiktoken(p, ranks) != [p]])
)
solves("11-new-language/continued_merge")(
    lambda words, highest: ("".join(sole_best(pairs_in(words))), highest + 1)
)


@solves("11-new-language/pruned_leaves")
def _(merges, uses):
    merges, uses, gone = list(merges), Counter(uses), []
    for _ in range(2):
        leaves = [(a, b) for a, b in merges if not any(a + b in pair for pair in merges)]
        left, right = sole_best({(a, b): -uses[a + b] for a, b in leaves})
        merges.remove((left, right))
        uses.update({left: uses[left + right], right: uses[left + right]})
        gone.append(left + right)
    return tuple(gone)


@solves("11-new-language/transferred_row")
def _(rows, piece):
    ranks = {each.encode(): rank for rank, each in enumerate(rows)}
    return fmean(rows[token.decode()] for token in by_tiktoken(piece.encode(), ranks))


@solves("11-new-language/parity_merge")
def _(corpora):
    sizes = {name: len("".join(w * n for w, n in words.items())) for name, words in corpora.items()}
    return sole_best(pairs_in(corpora[sole_best(sizes)]))


shows_bug(
    "11-new-language/fewest_tokens_bug", lambda text, pieces: min(map(len, spellings(text, pieces)))
)

solves("12-chat-training/scored_tokens")(lambda lengths: lengths[2] + lengths[4] + 4)


@solves("12-chat-training/truncated_chat")
def _(roles, lengths, limit):
    totals = [lengths[0] + sum(lengths[at:]) for at, role in enumerate(roles) if role == "user"]
    return max(total for total in totals if total <= limit)


@solves("12-chat-training/reused_cache")
def _(prompt, written, encoded):
    return prompt + [a == b for a, b in zip(written, encoded, strict=False)].index(False)


@solves("12-chat-training/held_text")
def _(pieces, stop):
    safe = [next(n for n in range(9) if stop.startswith(text[n:])) for text in accumulate(pieces)]
    return np.diff([0, *safe]).tolist()


solves("12-chat-training/round_trip")(lambda option: bool(re.fullmatch("[a-z]+( [a-z]+)*", option)))
shows_bug("12-chat-training/marker_bug", lambda ids, marker: bytes(marker) in bytes(ids))

solves("13-own-model/contexts")(
    lambda ids, positions, start: [([start] * 3 + ids)[at : at + 3] for at in positions]
)


@solves("13-own-model/logit_slopes")
def _(chances, target, rate):
    def loss(logits):
        return math.log(np.exp(logits).sum()) - logits[target]

    logits = np.log(chances)
    return [-rate * (loss(logits + step) - loss(logits - step)) / 2e-6 for step in np.eye(4) * 1e-6]


@solves("13-own-model/chain_rule")
def _(x, first, second, slope):
    def logit(x):
        return sum(max(x * a, 0) * b for a, b in zip(first, second, strict=True))

    return slope * (logit(x + 1) - logit(x))


@solves("13-own-model/sampling_chance")
def _(weights, at):
    return 100 * weights[at] ** 2 / sum(weight * weight for weight in sorted(weights)[2:])


@solves("13-own-model/training_steps")
def _(budget, batch, pieces, length, width, units):
    matrices = [
        np.empty(shape) for shape in [(length * width, units), (units, width), (width, pieces)]
    ]
    return budget // (3 * batch * sum(matrix.size for matrix in matrices))


@solves("13-own-model/clear_winner")
def _(option, rows):
    better, worse = ([rows[name][0] * loss for loss in rows[name][1]] for name in option)
    return max(better) < min(worse)
