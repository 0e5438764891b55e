// Bytes are held as strings with one Latin-1 character for each byte, which are cheap to compare and to send.

// The byte alphabet of tokenizer.json: a printable byte stands for itself, and the rest follow from U+0100.
const BYTES = Array.from({ length: 256 }, (_, byte) => String.fromCharCode(byte));
const UNPRINTABLE = BYTES.filter((byte) => !/[!-~¡-¬®-ÿ]/.test(byte));
const LETTER_OF = new Map(UNPRINTABLE.map((byte, at) => [byte, String.fromCharCode(256 + at)]));

export const toAlphabet = (bytes) => bytes.replace(/[^!-~¡-¬®-ÿ]/g, (byte) => LETTER_OF.get(byte));

export const fromAlphabet = (piece) => piece.replace(/[\u0100-\u0143]/g, (letter) => UNPRINTABLE[letter.charCodeAt(0) - 256]);

export const utf8 = (text) => Array.from(new TextEncoder().encode(text), (byte) => BYTES[byte]).join("");

export const hex = (bytes) => Array.from(bytes, (byte) => byte.charCodeAt(0).toString(16).padStart(2, "0"));
