// One tokenizer, as the playground needs it. Pieces leave here as bytes: see bytes.js.
import { fromAlphabet, toAlphabet, utf8 } from "./bytes.js";
import { exactTokenizer } from "./exact.js";
import { Refusal } from "./refusal.js";
import { longestMatchSteps, mergeSteps } from "./steps.js";

const hasByteLevel = (part) => part?.type === "ByteLevel" || (part?.pretokenizers ?? []).some(hasByteLevel);

export class Tokenizer {
  #dropped = 0;

  // From the contents of a tokenizer.json.
  constructor(contents) {
    this.library = exactTokenizer(contents);
    this.model = this.library.model;
    this.isByteLevel = hasByteLevel(contents.pre_tokenizer);
    this.isBpe = this.model.config.type === "BPE";
    this.library.model = Object.assign((words) => this.model(words.map((word) => this.#known(word))), {
      tokens_to_ids: this.model.tokens_to_ids,
      unk_token_id: this.model.unk_token_id,
    });
  }

  // From tiktoken's three parts. It has no list of merges: a pair's rank is the id of the piece that it makes.
  static fromRanks({ pattern, specials, pieces }) {
    const split = { type: "Split", pattern: { Regex: pattern }, behavior: "Isolated", invert: false };
    const tokenizer = new Tokenizer({
      added_tokens: Object.keys(specials).map((content) => ({ content, special: true })),
      pre_tokenizer: { type: "Sequence", pretokenizers: [split, { type: "ByteLevel", use_regex: false }] },
      model: { type: "BPE", vocab: specials, merges: [], ignore_merges: true },
    });
    const ids = tokenizer.model.tokens_to_ids;
    pieces.forEach((piece, id) => ids.set(toAlphabet(piece), id));
    tokenizer.model.bpe_ranks = { get: (pair) => ids.get(JSON.parse(pair).join("")) };
    return tokenizer;
  }

  get size() {
    return this.model.tokens_to_ids.size;
  }

  // With no unknown token, Python leaves out a symbol that the vocabulary lacks, and merges across the gap.
  #known(word) {
    if (!this.isBpe || this.model.unk_token || (this.model.ignore_merges && this.model.tokens_to_ids.has(word))) return word;
    const symbols = [...word];
    const known = symbols.filter((symbol) => this.model.tokens_to_ids.has(symbol));
    this.#dropped += symbols.length - known.length;
    return known.join("");
  }

  #bytes(piece) {
    const isSpelled = this.isByteLevel && !this.library.added_tokens_map.has(piece);
    return isSpelled ? fromAlphabet(piece) : utf8(piece);
  }

  // `framed` adds what the tokenizer puts around a text, such as BERT's [CLS] and [SEP].
  encode(text, { framed = true } = {}) {
    this.#dropped = 0;
    const { ids, tokens } = this.library.encode(text.toWellFormed(), { add_special_tokens: framed });
    if (ids.includes(undefined)) {
      const missing = tokens[ids.indexOf(undefined)];
      throw new Refusal(`This text needs the token ${missing}, which is not in the vocabulary. Train again with it among the special tokens.`);
    }
    return {
      ids,
      pieces: tokens.map((piece) => this.#bytes(piece)),
      specialIds: this.library.all_special_ids,
      prefix: this.model.config.continuing_subword_prefix,
      unknown: ids.filter((id) => id === this.model.unk_token_id).length,
      dropped: this.#dropped,
    };
  }

  // The words of a text as single symbols, and the steps that join those into its tokens.
  steps(text) {
    // The library's own pipeline, stopped before the model. An added token comes out as a string.
    const model = (words) => words.map((word) => ({ word: this.#known(word) }));
    const parts = this.library.encode_text.call({ ...this.library, model }, text.toWellFormed());
    const words = parts.map((part) => (typeof part === "string" ? [part] : [...part.word]));
    const stepsOf = this.isBpe ? mergeSteps : longestMatchSteps;
    const steps = words.flatMap((symbols, word) =>
      typeof parts[word] === "string" ? [] : stepsOf(symbols, this.model).map((step) => ({ ...step, word, piece: this.#bytes(step.piece) })),
    );
    return { words: words.map((symbols) => symbols.map((symbol) => this.#bytes(symbol))), steps };
  }
}
