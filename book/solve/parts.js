// Small things that the editors, the front page and the loading of answers all use.
import { element } from "../_static/element.js";

export const button = (text, onclick, className = "") => element("button", { type: "button", className, onclick }, text);

export const timeInWords = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

// It can take the focus, since a keyboard must be able to scroll it.
export const answerText = (text) => element("pre", { className: "solve-text", tabIndex: 0, dir: "auto" }, text);

export function saveAsJson(name, content, type) {
  const file = new Blob([JSON.stringify(content, null, 1), "\n"], { type });
  element("a", { href: URL.createObjectURL(file), download: name }).click();
}
