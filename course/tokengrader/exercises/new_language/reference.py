"""Repairing and extending a vocabulary, and building one that is fair to several languages."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from tokengrader.exercises.byte_level.reference import BYTES, GPT2_PATTERN, merge_by_rank, pre_split
from tokengrader.reference.bpe import best_pair, count_pairs, merge_pair

Ranks: TypeAlias = dict[bytes, int]
Pair: TypeAlias = tuple[bytes, bytes]
Words: TypeAlias = dict[tuple[bytes, ...], int]
Corpora: TypeAlias = dict[str, dict[bytes, int]]
Texts: TypeAlias = dict[str, list[str]]
Table: TypeAlias = NDArray[np.float64]

WORDS = r" ?\S+|\s"
_GAP = 256  # the number that stands between two pre-tokens


def unreachable_pieces(ranks: Ranks) -> list[bytes]:
    """Return the pieces that merging their own bytes does not make, in rank order."""
    by_rank = sorted(ranks, key=ranks.__getitem__)
    return [piece for piece in by_rank if len(merge_by_rank(piece, ranks)) > 1]


def undertrained_scores(table: Table, unused: list[int]) -> Table:
    """Return each row's cosine distance from the mean unused row, after centring the table."""
    if not unused:
        raise ValueError("there is no unused row to compare with")
    rows = table - table.mean(axis=0)
    return cosine_distances(rows, rows[unused].mean(axis=0))


def cosine_distances(rows: Table, target: Table) -> Table:
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows) * (target @ target))
    return np.asarray(1 - rows @ target / lengths)


def joined_pieces(words: Words) -> Iterator[bytes]:
    """Yield the piece that each further merge of BPE makes."""
    while counts := count_pairs(words):
        pair = best_pair(counts)
        words = {merge_pair(word, pair): frequency for word, frequency in words.items()}
        yield b"".join(pair)


def continue_bpe(ranks: Ranks, words: Words, num_new: int) -> Ranks:
    """Return the ranks with up to `num_new` more pieces, learned from `words`."""
    extended, first = dict(ranks), max(ranks.values()) + 1
    unseen = (piece for piece in joined_pieces(words) if piece not in extended)
    for rank, piece in enumerate(islice(unseen, num_new), first):
        extended[piece] = rank
    return extended


def prune_leaves(merges: list[Pair], counts: dict[bytes, int], num_removed: int) -> list[Pair]:
    """Return the merges without the least used pieces that no other merge builds on.

    They go one at a time, and each passes its count on to its two parts.
    """
    parts = {left + right: (left, right) for left, right in merges}
    uses, dependants = Counter(counts), Counter(part for pair in merges for part in pair)
    for _ in range(min(num_removed, len(merges))):
        leaf = min((p for p in reversed(parts) if not dependants[p]), key=uses.__getitem__)
        for part in parts.pop(leaf):
            uses[part] += uses[leaf]
            dependants[part] -= 1
    return list(parts.values())


def transfer_rows(table: Table, old: Ranks, new: Ranks) -> Table:
    """Return a table for the `new` ranks. Each row is the mean of its piece's old tokens' rows."""
    weights = np.zeros((len(new), len(table)))
    for piece, row in new.items():
        tokens = [piece] if piece in old else merge_by_rank(piece, old)
        for token in tokens:
            weights[row, old[token]] += 1 / len(tokens)
    return weights @ table


class ParityTrainer:
    """Parity-aware BPE. A language is one string with a character for each token, so that
    `str.replace` merges and NumPy counts."""

    def __init__(self, corpora: Corpora) -> None:
        self._pieces = [*BYTES, b""]
        self._texts = [
            "".join((word.decode("latin-1") + chr(_GAP)) * n for word, n in corpus.items())
            for corpus in corpora.values()
        ]
        self._gaps = [sum(corpus.values()) for corpus in corpora.values()]

    def __iter__(self) -> Iterator[Pair]:
        while pair := self._choose():
            piece = b"".join(pair)
            if piece not in self._pieces:
                self._pieces.append(piece)
            left, right, joined = (chr(self._pieces.index(p)) for p in (*pair, piece))
            self._texts = [text.replace(left + right, joined) for text in self._texts]
            yield pair

    @property
    def tokens(self) -> int:
        """The number of tokens in all languages, as they are now cut."""
        return sum(map(len, self._texts)) - sum(self._gaps)

    def _choose(self) -> Pair | None:
        languages = zip(self._texts, self._gaps, strict=True)
        for text, gaps in sorted(languages, key=lambda one: one[1] - len(one[0])):
            if len(text) > 2 * gaps:  # some pre-token still has two tokens
                numbers = _numbers(text)
                inside = (numbers[:-1] != _GAP) & (numbers[1:] != _GAP)
                keys = (numbers[:-1] << 16 | numbers[1:])[inside]
                keys, counts = np.unique(keys, return_counts=True)
                tied = (divmod(key, 1 << 16) for key in keys[counts == counts.max()].tolist())
                return best_pair({(self._pieces[a], self._pieces[b]): 1 for a, b in tied})
        return None


def _numbers(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def parity_merges(corpora: Corpora, num_merges: int) -> list[Pair]:
    """Return the first merges that `ParityTrainer` learns."""
    return list(islice(ParityTrainer(corpora), num_merges))


def report_card(pieces: Collection[bytes], texts: Texts) -> dict[str, int]:
    """Return each language's fewest tokens. The time is at most quadratic in an article's bytes."""
    in_order = sorted(set(pieces))
    return {
        language: sum(_fewest_tokens(article.encode(), in_order) for article in articles)
        for language, articles in texts.items()
    }


def _fewest_tokens(data: bytes, in_order: Sequence[bytes]) -> int:
    """Search breadth first, over the places where a token can end."""
    reached, seen, tokens = {0}, {0}, 0
    while len(data) not in reached:
        reached = {end for start in reached for end in _ends(data, start, in_order)} - seen
        if not reached:
            raise ValueError("the pieces cannot spell the text")
        seen |= reached
        tokens += 1
    return tokens


def _ends(data: bytes, start: int, in_order: Sequence[bytes]) -> Iterator[int]:
    at = 0
    for end in range(start + 1, len(data) + 1):
        part = data[start:end]
        at = bisect_left(in_order, part, at)
        if at == len(in_order) or not in_order[at].startswith(part):
            return
        if in_order[at] == part:
            yield end


def corpora_of(texts: Texts, pattern: str) -> Corpora:
    """Count the pre-tokens of each language's articles."""
    return {
        language: Counter(word for article in articles for word in pre_split(article, pattern))
        for language, articles in texts.items()
    }


def shared_articles(texts: Texts) -> Texts:
    """Cut every language's articles to the number that the shortest list has."""
    fewest = min(map(len, texts.values()))
    return {language: articles[:fewest] for language, articles in texts.items()}


def baseline(number: int, texts: Texts, size: int) -> set[bytes]:
    """Return the vocabulary of the capstone's first, second or third baseline."""
    if number == 1:
        corpora = corpora_of({"all": list(chain(*texts.values()))}, GPT2_PATTERN)
    elif number == 2:
        corpora = corpora_of({"all": list(chain(*shared_articles(texts).values()))}, WORDS)
    else:
        corpora = corpora_of(shared_articles(texts), WORDS)
    return {*BYTES, *map(b"".join, parity_merges(corpora, size - len(BYTES)))}


def build_tokenizer(texts: Texts, size: int) -> set[bytes]:
    """Return one good design: parity-aware BPE on all the text, by an estimate of each language's
    cost on new text. A merge that saves n tokens in training is trusted to save n - 1."""
    if size < len(BYTES):
        raise ValueError("there is no room for the 256 bytes")
    trainers = {name: ParityTrainer({name: c}) for name, c in corpora_of(texts, WORDS).items()}
    cost = {name: float(len("".join(a).encode())) for name, a in shared_articles(texts).items()}
    scale = {name: cost[name] / trainers[name].tokens for name in texts}
    pieces = set(BYTES)
    while cost and len(pieces) < size:
        worst = max(cost, key=cost.__getitem__)
        before = trainers[worst].tokens
        if pair := next(iter(trainers[worst]), None):
            pieces.add(b"".join(pair))
            cost[worst] -= (before - trainers[worst].tokens - 1) * scale[worst]
        else:
            del cost[worst]
    return pieces
