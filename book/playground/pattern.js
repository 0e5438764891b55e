// The library translates a tokenizer.json's pattern for JavaScript, but only roughly in two places.
// This rewrites those places into forms that it translates exactly, and refuses the rest.
import { refuse } from "./refusal.js";

const CONTRACTIONS = String.raw`\(\?i:(?<contractions>(?:'?(?:\[sdmt\]|[sdmt]|ll|ve|re)(?:\||(?=\))))+)\)`;
const ESCAPE = String.raw`\\[pPx]\{[^}]*\}|\\x\w\w|\\u\w{4}|\\[^]`;
const CLASS = String.raw`\[\^?\]?(?:\\[^]|\[[^\]]*\]|[^\]])*\]`;
const OTHER_GROUP = String.raw`\(\?(?![:=!]|<[=!]).`; // flags, names and atomic groups
const PART = new RegExp(`${CONTRACTIONS}|(?<group>${OTHER_GROUP})|(?<atom>${ESCAPE}|${CLASS}|[^])(?<possessive>[?*+]\\+)?`, "gu");

export function exactPattern(source) {
  let groups = 0;
  return source.replace(PART, (part, ...rest) => {
    const { contractions, group, atom, possessive } = rest.at(-1);
    // In Python, an s that ignores case also matches the long s.
    if (contractions) return `(?i:${contractions}|${contractions.replaceAll("s", "ſ")})`;
    if (group || /^\\[G1-9]/.test(atom) || (possessive && atom === ")")) refuse(`a pattern with ${part}`);
    if (!possessive) return part;
    // `x++` never gives back what it took. Nor does a look-ahead, whose match is then taken whole.
    const name = `_${++groups}`;
    return `(?=(?<${name}>${atom}${possessive[0]}))\\k<${name}>`;
  });
}
