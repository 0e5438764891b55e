// The buttons that save all answers to a file, and load them from one.
import { counted } from "../_static/counted.js";
import { element } from "../_static/element.js";
import { BadFile, toAnswersFile } from "./answers_file.js";
import { button, saveAsJson } from "./parts.js";

// `otherButtons` stand in the same row.
export function saveAndLoad(site, store, ...otherButtons) {
  const message = element("p", { className: "solve-message", role: "status" });
  const say = (text, isError = false) => {
    message.textContent = text;
    message.classList.toggle("solve-error", isError);
  };

  function save() {
    const content = toAnswersFile(store);
    if (content.answers.length === 0) return say("This browser has no answers to save yet.");
    const name = `${site.course}-answers.json`;
    saveAsJson(name, content, "application/json");
    say(`Saved ${counted(content.answers.length, "answer")} as ${name}.`);
  }

  async function loadChosenFile() {
    const [file] = picker.files;
    if (!file) return;
    say("");
    try {
      const { load } = await import("./loading.js"); // late, to keep the front page light
      say(await load(file, site, store));
    } catch (error) {
      const problem = error instanceof BadFile ? error.message : `could not be read (${error.message}). Reload the page, and try again.`;
      say(`${file.name} ${problem} Nothing was changed.`, true);
    }
    picker.value = ""; // or the same file could not be chosen twice
  }

  const picker = element("input", { type: "file", hidden: true, onchange: loadChosenFile });
  const buttons = [...otherButtons, button("Save my answers", save), button("Load answers", () => picker.click())];
  return element("div", {}, element("div", { className: "solve-buttons" }, ...buttons, picker), message);
}
