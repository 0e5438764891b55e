// Draw tokens as the lessons do: all of a piece can be seen, and no boundary relies on colour.
import { element } from "../_static/element.js";
import { hex } from "./bytes.js";

const MOST_CHARACTERS = 80;
const SHORT_ESCAPES = { "\n": "\\n", "\r": "\\r", "\t": "\\t", "\\": "\\\\" };
// One whole character of UTF-8, or else one stray byte.
const CHARACTER = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[^]/g;
const INVISIBLE = /[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}␣\\]/u;
// The first bytes of Hebrew, Arabic and their neighbours, since a piece may end inside a letter.
const RIGHT_TO_LEFT = /[\xd7-\xdf]|\xd6[\x90-\xbf]|\xe0[\xa0-\xa3]|\xef[\xad-\xb7\xba\xbb][\x80-\xbe]|\xf0\x9e/;
const LEFT_TO_RIGHT = /[0-9A-Za-z\xc3-\xd5\xe0\xe1\xe3-\xed]/;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const escaped = (text) => element("i", {}, text);

function pythonEscape(character) {
  const code = character.codePointAt(0);
  const [letter, digits] = code < 0x80 ? ["x", 2] : code < 0x10000 ? ["u", 4] : ["U", 8];
  return SHORT_ESCAPES[character] ?? `\\${letter}${code.toString(16).padStart(digits, "0")}`;
}

function glyph(bytes, hasBase) {
  const character = decoder.decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
  if (character.includes("\ufffd") && bytes !== "\xef\xbf\xbd") return escaped(`\\x${hex(bytes).join("\\x")}`);
  if (character === " ") return "␣";
  if (INVISIBLE.test(character)) return escaped(pythonEscape(character));
  return /\p{M}/u.test(character) && !hasBase ? `◌${character}` : character;
}

// A piece with ␣ for a space, and Python's escapes for controls and for parts of characters.
export function spelled(piece) {
  const characters = piece.match(CHARACTER) ?? [];
  const glyphs = [];
  for (const bytes of characters.slice(0, MOST_CHARACTERS)) {
    glyphs.push(glyph(bytes, typeof glyphs.at(-1) === "string" && glyphs.at(-1) !== "␣"));
  }
  if (characters.length > MOST_CHARACTERS) glyphs.push(escaped("…"));
  const drawn = element("bdi", { className: "piece" }, ...glyphs);
  drawn.normalize(); // letters are shaped together only within one text node
  return drawn;
}

export const chip = (piece, ...captions) => element("span", { className: "chip" }, spelled(piece), ...captions);

// Lay chips out in reading order. A piece with no direction of its own follows the one before it.
export function inReadingOrder(pieces, chips) {
  const own = pieces.map((piece) => (RIGHT_TO_LEFT.test(piece) ? "rtl" : LEFT_TO_RIGHT.test(piece) ? "ltr" : ""));
  const row = element("div", { className: "chips", dir: own.find(Boolean) ?? "ltr" });
  let run = row.appendChild(element("bdi", { dir: row.dir }));
  chips.forEach((drawn, at) => {
    if (own[at] && own[at] !== run.dir) run = row.appendChild(element("bdi", { dir: own[at] }));
    drawn.dataset.tint = at % 4;
    run.append(drawn);
    if (pieces[at].endsWith("\n")) run.append(element("br"));
  });
  return row;
}
