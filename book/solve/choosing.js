// Show the answers that differ between this browser and a file, and ask which of each to use.
import { counted } from "../_static/counted.js";
import { element } from "../_static/element.js";
import { answerText, button, timeInWords } from "./parts.js";

// The text, with the lines marked that the other text lacks.
function withDifferences(text, other) {
  const theirs = new Set(other.split("\n"));
  const shown = answerText("");
  for (const line of text.split("\n")) shown.append(theirs.has(line) ? line : element("mark", {}, line), "\n");
  return shown;
}

function when({ time }, other) {
  if (!time) return "Time unknown";
  return `Changed ${timeInWords(time)}` + (other.time && time > other.time ? " (newer)" : "");
}

function choice({ id, title, here, theirs }) {
  const option = (value, label, version, other) => {
    const input = element("input", { type: "radio", name: id, value, checked: value === "here" });
    const words = element("span", {}, element("strong", {}, label), element("br"), when(version, other));
    return element("div", {}, element("label", {}, input, words), withDifferences(version.text, other.text));
  };
  const options = [option("here", "Keep this browser's", here, theirs), option("file", "Use the file's", theirs, here)];
  return element("fieldset", {}, element("legend", {}, title), element("div", { className: "solve-options" }, ...options));
}

// Resolves to the ids for which the reader wants the file's answer, or to null for Cancel.
export function choose(conflicts) {
  const form = element("form", { method: "dialog" });
  const dialog = element("dialog", { className: "solve-dialog", ariaLabel: "Choose which answers to keep" }, form);
  const chooseAll = () => form.querySelectorAll("[value=file]").forEach((input) => (input.checked = true));
  const help = "Lines that differ are marked. An answer that you replace is kept below its editor, where you can bring it back.";
  form.append(
    element("h2", { tabIndex: -1, autofocus: true }, `The file differs in ${counted(conflicts.length, "answer")}`),
    element("p", {}, help),
    ...conflicts.map(choice),
    element(
      "div",
      { className: "solve-buttons" },
      element("button", { className: "solve-main", value: "load" }, "Load"),
      button("Choose all of the file's", chooseAll),
      button("Cancel", () => dialog.close()),
    ),
  );
  dialog.addEventListener("keydown", (event) => event.stopPropagation()); // an arrow would turn the page
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      const chosen = [...new FormData(form)].filter(([, value]) => value === "file").map(([id]) => id);
      dialog.remove();
      resolve(dialog.returnValue === "load" ? new Set(chosen) : null);
    };
  });
}
