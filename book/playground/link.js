// The playground's state as the part of an address after "#", which a browser sends to no server.
import { ROLES } from "./chat.js";

export function toHash({ text, tokenizers, view, word, stepped, article, shown, earlier, prompted }) {
  const fields = new URLSearchParams({ text, tokenizers, view, show: shown });
  if (view === "merges") Object.entries({ word, stepped }).forEach((field) => fields.set(...field));
  if (view === "languages") fields.set("article", article);
  for (const { role, content } of earlier) fields.append(role, content);
  if (!prompted) fields.set("prompt", "no");
  return `#${fields}`;
}

// Only the fields that the link has. A link to a heading has none, and gives null.
export function fromHash(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  if (!hash.includes("=")) return null;
  const state = {
    text: fields.get("text"),
    tokenizers: fields.get("tokenizers")?.split(","),
    view: fields.get("view"),
    word: fields.get("word"),
    stepped: fields.get("stepped"),
    article: fields.get("article"),
    shown: fields.get("show")?.split(","),
    earlier: [...fields].filter(([role]) => ROLES.includes(role)).map(([role, content]) => ({ role, content })),
    prompted: fields.get("prompt") !== "no",
  };
  return Object.fromEntries(Object.entries(state).filter(([, value]) => value != null));
}
