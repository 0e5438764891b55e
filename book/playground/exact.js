// Make @huggingface/tokenizers give the ids of Python's `tokenizers`, or refuse the file.
// Each correction here is a difference that a test found in the pinned version.
import { SplitPreTokenizer, Tokenizer } from "../runtime/huggingface/tokenizers.js";
import bert from "../runtime/playground/bert-characters.js";
import { exactPattern } from "./pattern.js";
import { Refusal, refuse } from "./refusal.js";

const SPACE = String.raw`\p{White_Space}`; // JavaScript's \s differs on U+0085 and U+FEFF
const WORD = String.raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}`;
const pattern = (source) => new RegExp(source, "gu");
const GPT2_WORDS = pattern(String.raw`'(?:[sdmt]|ll|ve|re)| ?\p{L}+| ?\p{N}+| ?[^${SPACE}\p{L}\p{N}]+|${SPACE}+(?![^${SPACE}])|${SPACE}+`);
const CONTROLS = pattern(String.raw`[${bert.controls}\p{Co}]`);
const MARKS = pattern(`[${bert.marks}]`);
const ACCENTS = pattern(`[${bert.accents}]`);
const CHINESE = /[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\u{20000}-\u{2a6df}\u{2a700}-\u{2b81f}\u{2b920}-\u{2ceaf}\u{2f800}-\u{2fa1f}]/gu;

// Python looks at one character at a time, so a final Σ does not become ς.
const lowerCase = (text) => text.replaceAll("Σ", "σ").toLowerCase();

function normaliseAsBert(text, config) {
  if (config.clean_text) text = text.replace(CONTROLS, "").replace(pattern(SPACE), " ");
  if (config.handle_chinese_chars) text = text.replace(CHINESE, " $& ");
  if (config.strip_accents ?? config.lowercase) text = text.normalize("NFD").replace(MARKS, "");
  return config.lowercase ? lowerCase(text) : text;
}

const asItIs = () => {};
const splitsInto = (words) => (part) => (part.pre_tokenize_text = (text) => text.match(words) ?? []);

// For each type of part that is supported, a function that corrects the library's object.
const CORRECTIONS = {
  normalizer: {
    NFC: asItIs,
    NFD: asItIs,
    NFKC: asItIs,
    NFKD: asItIs,
    Lowercase: (part) => (part.normalize = lowerCase),
    StripAccents: (part) => (part.normalize = (text) => text.replace(ACCENTS, "")),
    BertNormalizer: (part, config) => (part.normalize = (text) => normaliseAsBert(text, config)),
    Sequence: (part, config) => correctEach("normalizer", part.normalizers, config.normalizers),
  },
  pre_tokenizer: {
    ByteLevel: (part) => (part.pattern = GPT2_WORDS),
    Digits: (part, config) => (part.pattern = config.individual_digits ? /\P{N}+|\p{N}/gu : /\P{N}+|\p{N}+/gu),
    BertPreTokenizer: splitsInto(pattern(`[^${SPACE}${bert.punctuation}]+|[${bert.punctuation}]`)),
    Whitespace: splitsInto(pattern(`[${WORD}]+|[^${WORD}${SPACE}]+`)),
    WhitespaceSplit: splitsInto(pattern(`[^${SPACE}]+`)),
    Split(part, config) {
      if (config.behavior !== "Isolated" || config.invert) refuse('a Split that is inverted, or not "Isolated"');
      if (config.pattern.Regex) part.pattern = new SplitPreTokenizer({ pattern: { Regex: exactPattern(config.pattern.Regex) } }).pattern;
    },
    Sequence: (part, config) => correctEach("pre_tokenizer", part.tokenizers, config.pretokenizers),
  },
  model: {
    WordPiece: asItIs,
    BPE(part, config) {
      const options = ["dropout", "byte_fallback", "fuse_unk", "continuing_subword_prefix", "end_of_word_suffix"];
      for (const option of options) if (config[option]) refuse(`the BPE option ${option}`);
      const isKnown = (piece) => Object.hasOwn(config.vocab, piece);
      const broken = part.merges.findIndex(([left, right]) => ![left, right, left + right].every(isKnown));
      if (broken >= 0) throw new Refusal(`Its merge number ${broken + 1} uses or makes a piece that is not in "vocab". Write the file again.`);
    },
  },
};

function requireSupport(stage, config) {
  if (!config) return;
  if (!Object.hasOwn(CORRECTIONS[stage], config.type)) refuse(`the ${stage} ${config.type}`);
  for (const inner of config.normalizers ?? config.pretokenizers ?? []) requireSupport(stage, inner);
}

const correct = (stage, part, config) => config && CORRECTIONS[stage][config.type](part, config);

const correctEach = (stage, parts, configs) => configs.forEach((config, at) => correct(stage, parts[at], config));

// Python ignores the id beside an added token. It takes the vocabulary's, or else the next free one.
function addedTokens({ added_tokens: tokens, model: { vocab } }) {
  let nextId = Object.keys(vocab).length;
  return (tokens ?? []).map((token) => {
    if (token.single_word || token.lstrip || token.rstrip) refuse("an added token with single_word, lstrip or rstrip");
    return { ...token, id: Object.hasOwn(vocab, token.content) ? vocab[token.content] : nextId++ };
  });
}

// Old files do not name their model's type.
const typeOf = (model) => model.type ?? (Array.isArray(model.vocab) ? "Unigram" : model.merges ? "BPE" : "WordPiece");

// The library's tokenizer for the contents of a tokenizer.json.
export function exactTokenizer(contents) {
  if (!contents?.model?.vocab) throw new Refusal('It has no "model" with a "vocab", so it is not a tokenizer.json. Choose the file of that name.');
  const model = { ...contents.model, type: typeOf(contents.model) };
  requireSupport("model", model);
  requireSupport("normalizer", contents.normalizer);
  requireSupport("pre_tokenizer", contents.pre_tokenizer);
  if (!Object.values(model.vocab).every((id) => Number.isInteger(id) && id >= 0)) {
    throw new Refusal('An id in its "vocab" is not a whole number of 0 or more. Write the file again.');
  }
  const optional = { normalizer: null, pre_tokenizer: null, post_processor: null };
  const document = { ...optional, ...contents, model, added_tokens: addedTokens(contents), decoder: null };
  const tokenizer = new Tokenizer(document, {});
  for (const stage of Object.keys(CORRECTIONS)) correct(stage, tokenizer[stage], document[stage]);
  return tokenizer;
}
