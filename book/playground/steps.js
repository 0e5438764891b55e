// How a word's symbols become its tokens. A step replaces `count` neighbours, from place `at`, by `piece`.

function rankedPairs(symbols, model) {
  const pairs = symbols.slice(1).map((right, at) => ({ at, rank: model.bpe_ranks.get(JSON.stringify([symbols[at], right])) }));
  return pairs.filter((pair) => pair.rank !== undefined).sort((a, b) => a.rank - b.rank);
}

// BPE: merge the pair of lowest rank, the leftmost if there are several, until no pair has a rank.
export function mergeSteps(word, model) {
  const symbols = [...word];
  const steps = [];
  for (let pairs; (pairs = rankedPairs(symbols, model)).length; ) {
    const [{ at, rank }] = pairs;
    const piece = symbols[at] + symbols[at + 1];
    steps.push({ kind: "merge", at, count: 2, piece, rank, pairs });
    symbols.splice(at, 2, piece);
  }
  const whole = word.join("");
  if (symbols.length > 1 && model.ignore_merges && model.tokens_to_ids.has(whole)) {
    return [...steps, { kind: "whole", at: 0, count: symbols.length, piece: whole }];
  }
  symbols.forEach((symbol, at) => {
    if (!model.tokens_to_ids.has(symbol)) steps.push({ kind: "unknown", at, count: 1, piece: model.unk_token });
  });
  return steps;
}

// WordPiece has no merges: it takes the longest piece that fits, again and again.
export function longestMatchSteps(word, model) {
  const pieces = model([word.join("")]);
  if (pieces[0] === model.unk_token) return [{ kind: "unknown", at: 0, count: word.length, piece: pieces[0] }];
  const prefix = [...model.config.continuing_subword_prefix].length;
  return pieces.map((piece, at) => ({ kind: "match", at, count: [...piece].length - (at ? prefix : 0), piece }));
}
