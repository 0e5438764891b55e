// Turn an assignment's page into one on which it can be solved. Text only ever becomes text nodes.
import { element } from "../_static/element.js";
import { download } from "./download.js";
import { codeEditor } from "./editor.js";
import { Python } from "./python.js";

const STATES = {
  passed: "✓ Passed",
  failed: "✗ Not right yet",
  notebook: "Needs the notebook",
  stopped: "Stopped",
  loading: "Loading Python…",
  running: "Running…",
};

const button = (text, className, onclick) => element("button", { type: "button", className, onclick }, text);

// One cell that takes an answer. Each has its own key in the storage, so two tabs lose nothing.
class Answer {
  state = "";

  constructor(assignment, cell, place) {
    Object.assign(this, { assignment, cell, key: `${assignment.key}/${cell.name}` });
    this.isCode = cell.role === "answer";
    this.blank = this.isCode || cell.source.trim() !== "YOUR ANSWER HERE" ? cell.source : "";
    this.status = element("span", { className: "solve-status", role: "status" });
    this.output = element("pre", { className: "solve-output" });
    this.warning = element("p", { className: "solve-warning", role: "alert" });
    this.dom = element("div", { className: "solve", id: `answer-${cell.name}`, role: "group" });
    this.dom.ariaLabel = this.isCode ? `Exercise ${cell.name}` : "Written answer";
    this.dom.append(...(this.isCode ? this.#codeParts() : this.#writtenParts()), this.warning);
    // The theme has keys of its own: an arrow would turn the page.
    this.dom.addEventListener("keydown", (event) => event.stopPropagation());
    place.replaceWith(this.dom);
    this.restore();
  }

  #codeParts() {
    const { name, offered } = this.cell;
    const help = element("span", { className: "solve-keys", id: `keys-${name}` });
    help.append(offered ? "Shift+Enter runs. " : "", "Esc, then Tab, leaves the editor.");
    this.editor = codeEditor({
      text: this.#saved().text,
      attributes: { "aria-label": `Your code for ${name}`, "aria-describedby": help.id },
      onChange: () => this.#edited(),
      onRun: () => offered && !this.isBusy && this.run(),
    });
    this.runButton = button("Run", "solve-main", () => (this.isBusy ? this.assignment.python.stop() : this.run()));
    const reset = button("Reset", "", () => {
      if (confirm(`Delete your answer to ${name}, and start again?`)) this.editor.value = this.blank;
    });
    const why = "This exercise needs the notebook, which has the libraries and the data to check it. What you type here goes into your download.";
    const bar = offered ? [this.runButton, reset, this.status, help] : [reset, element("span", { className: "solve-why" }, why), help];
    return [element("div", { className: "highlight" }, this.editor.dom), element("div", { className: "solve-bar" }, ...bar), this.output];
  }

  #writtenParts() {
    const field = element("textarea", { rows: 9, ariaLabel: "Your written answer", dir: "auto", oninput: () => this.#edited() });
    this.editor = field;
    const why = element("span", { className: "solve-why" }, "A person marks this answer. It goes into your download, as Markdown.");
    return [field, element("div", { className: "solve-bar" }, why)];
  }

  get isBusy() {
    return this.state === "loading" || this.state === "running";
  }

  get source() {
    return this.editor.value === this.blank ? this.cell.source : this.editor.value;
  }

  #saved() {
    try {
      const saved = JSON.parse(localStorage.getItem(this.key));
      if (typeof saved?.text === "string") return saved;
    } catch {} // storage that is switched off is reported at the first edit
    return { text: this.blank };
  }

  restore() {
    const { text, state = "", output = "" } = this.#saved();
    this.isRestoring = true;
    if (this.editor.value !== text) this.editor.value = text;
    this.isRestoring = false;
    if (this.isBusy) return;
    this.output.textContent = output;
    this.#show(state);
  }

  #save() {
    const saved = { text: this.editor.value, state: this.isBusy ? "" : this.state, output: this.output.textContent.slice(-4000) };
    try {
      // An untouched answer is not kept, so that it follows a corrected assignment.
      if (saved.text === this.blank) localStorage.removeItem(this.key);
      else localStorage.setItem(this.key, JSON.stringify(saved));
      this.warning.textContent = "";
    } catch {
      this.warning.textContent = "This browser cannot keep your answer. Download your notebook before you leave.";
    }
  }

  #edited() {
    if (this.isRestoring) return;
    if (!this.isBusy) this.#show(""); // the output stays, to work from
    this.#save();
  }

  #show(state) {
    this.state = this.dom.dataset.state = state;
    this.status.textContent = STATES[state] ?? "";
    if (this.runButton) this.runButton.textContent = this.isBusy ? "Stop" : "Run";
    this.assignment.showProgress();
  }

  async run() {
    const tried = this.editor.value;
    this.output.textContent = "";
    this.#show("loading");
    const { verdict, text } = await this.assignment.python.run(this.assignment.job(this), {
      onRunning: () => this.#show("running"),
      onText: (text) => this.output.append(text),
    });
    this.output.textContent = (this.output.textContent + text).trim();
    this.output.scrollTop = this.output.scrollHeight; // the verdict follows what the code printed
    this.output.tabIndex = this.output.scrollTop ? 0 : -1;
    this.#show(tried === this.editor.value ? verdict : "");
    this.#save();
  }
}

class Assignment {
  python = new Python();
  answers = [];
  count = element("p", { className: "solve-count" });
  links = element("ol", { className: "solve-links" });

  constructor(chapter, plan, released) {
    Object.assign(this, { chapter, plan, released });
    // Every site on a host shares one storage, so the key holds this site's own path.
    this.key = `tokencourse:${new URL("..", import.meta.url).pathname}:${plan.course}:${chapter}`;
    const places = document.querySelectorAll("article :is(.tag_answer, .written-answer)");
    const cells = plan.cells.filter((cell) => cell.role === "answer" || cell.role === "written");
    if (places.length !== cells.length) throw new Error("the page is out of date");
    this.answers = cells.map((cell, at) => new Answer(this, cell, places[at]));
    this.showProgress();
    addEventListener("storage", ({ key }) => this.answers.find((answer) => answer.key === key)?.restore());
  }

  // The set-up and the answers above this one, then itself and its tests.
  job(answer) {
    const { cells, files } = this.plan;
    const at = cells.indexOf(answer.cell);
    const next = cells.findIndex((cell, index) => index > at && cell.role === "answer");
    const wanted = cells
      .slice(0, next < 0 ? undefined : next)
      .filter((cell, index) => cell.role !== "written" && (cell.role !== "test" || index > at));
    const source = (cell) => this.answers.find((other) => other.cell === cell)?.source ?? cell.source;
    const numpy = this.plan.numpy || wanted.some((cell) => source(cell).includes("numpy"));
    return { chapter: this.chapter, files, numpy, cells: wanted.map((cell) => [cell.role, cell.name, source(cell)]) };
  }

  showProgress() {
    const code = this.answers.filter((answer) => answer.isCode);
    const offered = code.filter((answer) => answer.cell.offered).length;
    const passed = code.filter((answer) => answer.state === "passed").length;
    const rest = code.length - offered;
    this.count.textContent = `${passed} of ${offered} passed` + (rest ? `, and ${rest} more for the notebook` : "");
    const link = ({ cell, dom, state }) => {
      const mark = { passed: "✓ ", failed: "✗ " }[state] ?? "";
      const item = element("li", {}, element("a", { href: `#${dom.id}` }, mark + cell.name));
      item.dataset.state = cell.offered ? state : "notebook";
      return item;
    };
    this.links.replaceChildren(...code.map(link));
  }

  saveNotebook() {
    const notebook = structuredClone(this.released);
    for (const answer of this.answers) {
      if (answer.source !== answer.cell.source) notebook.cells[answer.cell.index].source = answer.source.toWellFormed().split(/(?<=\n)/);
    }
    const file = new Blob([JSON.stringify(notebook, null, 1), "\n"], { type: "application/x-ipynb+json" });
    element("a", { href: URL.createObjectURL(file), download: this.plan.notebook }).click();
  }

  panel(title, ...parts) {
    const save = button("Download my notebook", "solve-main", () => this.saveNotebook());
    const heading = element("p", { className: "admonition-title" }, title);
    return element("div", { className: "admonition tip solve-panel" }, heading, ...parts, element("p", {}, save));
  }
}

export async function start(chapter) {
  const note = document.querySelector("article .for-reading");
  try {
    const plan = await (await download("assignments", `${chapter}.json`)).json();
    const released = await (await download("assignments", chapter, plan.notebook)).json();
    const assignment = new Assignment(chapter, plan, released);
    const checks = plan.practice ? "examples and practice cases" : "examples";
    const how = `Type your answer and press Run, to try it on the ${checks}. Python runs in your browser, and the first Run takes a few seconds to load it. Your answers are kept in this browser only.`;
    const rest = "The hidden tests, and the cells that use real data, run only in the notebook. Your download has all your answers, ready for JupyterLab or to hand in.";
    note.replaceWith(assignment.panel("Solve it on this page", element("p", {}, how), assignment.count, assignment.links));
    document.querySelector("article").append(assignment.panel("Take your answers with you", element("p", {}, rest)));
  } catch (error) {
    note.append(element("p", { role: "alert" }, `The editors could not be loaded (${error.message}). Reload the page to try again.`));
  }
}
