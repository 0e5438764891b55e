// The box for one answer. It shows what the store holds, and writes every edit there.
import { counted } from "../_static/counted.js";
import { element } from "../_static/element.js";
import { codeEditor } from "./editor.js";
import { answerText, button, timeInWords } from "./parts.js";
import { basisOf, verdictOn } from "./ticks.js";

const STATES = {
  passed: "✓ Passed",
  failed: "✗ Not right yet",
  notebook: "Needs the notebook",
  stopped: "Stopped",
  loading: "Loading Python…",
  running: "Running…",
};
const MOST_KEPT = 2000; // characters from each end of an output: both say what went wrong
const shortened = (text) => (text.length > 2 * MOST_KEPT ? `${text.slice(0, MOST_KEPT)}\n…\n${text.slice(-MOST_KEPT)}` : text);

// `assignment` is the page's Assignment, and `cell` one of its entry's cells.
class Answer {
  warning = element("p", { className: "solve-warning", role: "alert" });
  #versions = element("details", { className: "solve-versions", hidden: true });
  #shownVersions = "[]";
  #isDrawing = false;

  constructor(assignment, cell, label, blank) {
    Object.assign(this, { assignment, cell, blank, store: assignment.store, id: `${assignment.entry.chapter}/${cell.name}` });
    this.dom = element("div", { className: "solve", id: `answer-${cell.name}`, role: "group", ariaLabel: label });
    this.dom.append(this.warning, this.#versions);
    // The theme has keys of its own: an arrow would turn the page.
    this.dom.addEventListener("keydown", (event) => event.stopPropagation());
  }

  // Null while the cell is as it was released.
  get text() {
    return this.store.answer(this.id).text;
  }

  edited() {
    if (!this.#isDrawing) this.setText(this.editor.value);
  }

  setText(text) {
    const { replaced } = this.store.answer(this.id);
    this.store.setAnswer(this.id, { text: text === this.blank ? null : text, time: new Date().toISOString(), replaced });
  }

  draw() {
    const { text, replaced } = this.store.answer(this.id);
    this.#isDrawing = true;
    if (this.editor.value !== (text ?? this.blank)) this.editor.value = text ?? this.blank;
    this.#isDrawing = false;
    const lost = "This browser cannot keep your answer. Press “Save my answers” before you leave.";
    setText(this.warning, this.store.isUnsaved(this.id) ? lost : "");
    if (this.#shownVersions !== JSON.stringify(replaced)) this.#drawVersions(replaced);
  }

  #drawVersions(replaced) {
    this.#shownVersions = JSON.stringify(replaced);
    const shown = replaced.flatMap((version) => {
      const when = version.time ? `Changed ${timeInWords(version.time)}` : "Time unknown";
      const swap = button("Swap with the editor's", () => this.#swap(version));
      return [answerText(version.text), element("div", { className: "solve-buttons" }, swap, when)];
    });
    this.#versions.hidden = replaced.length === 0;
    this.#versions.replaceChildren(element("summary", {}, `${counted(replaced.length, "other version")} of this answer`), ...shown);
  }

  #swap(version) {
    const { text, time, replaced } = this.store.answer(this.id);
    const others = replaced.filter((other) => other.text !== version.text && other.text !== text);
    if (text !== null && text !== version.text) others.push({ text, time });
    this.store.setAnswer(this.id, { ...version, replaced: others });
    this.editor.focus();
  }
}

// A screen reader would read a live region again, even if it is given the same text.
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export class WrittenAnswer extends Answer {
  constructor(assignment, cell, source) {
    super(assignment, cell, "Written answer", source.trim() === "YOUR ANSWER HERE" ? "" : source);
    this.editor = element("textarea", { rows: 9, ariaLabel: "Your written answer", dir: "auto", oninput: () => this.edited() });
    const why = element("span", { className: "solve-why" }, "A person marks this answer. It goes into your download, as Markdown.");
    this.dom.prepend(this.editor, element("div", { className: "solve-bar" }, why));
  }
}

export class CodeAnswer extends Answer {
  state = "";
  #status = element("span", { className: "solve-status", role: "status" });
  #output = element("pre", { className: "solve-output" });
  #runButton = button("Run", () => this.run(), "solve-main");
  #stopButton = button("Stop", () => this.#run?.stopper.abort());
  #run = null; // the one that is under way: {state, stopper}
  #lastRun = null; // its whole output, of which the store keeps only a part

  constructor(assignment, cell, source) {
    const { name, offered, role } = cell;
    super(assignment, cell, role === "step" ? `Step ${name}` : `Exercise ${name}`, source);
    const help = element("span", { className: "solve-keys", id: `keys-${name}` });
    help.append(offered ? "Shift+Enter runs. " : "", "Esc, then Tab, leaves the editor.");
    this.editor = codeEditor({
      text: this.text ?? source,
      attributes: { "aria-label": `Your code for ${name}`, "aria-describedby": help.id },
      onChange: () => this.edited(),
      onRun: () => offered && this.run(),
    });
    const reset = button("Reset", () => confirm(`Delete your answer to ${name}, and start again?`) && this.#reset());
    const why = "This exercise needs the notebook, which has the libraries and the data to check it. What you type here goes into your download.";
    // Stop is a button of its own, so that a double click on Run stops nothing.
    const bar = offered ? [this.#runButton, reset, this.#stopButton, this.#status] : [reset, element("span", { className: "solve-why" }, why)];
    this.dom.prepend(element("div", { className: "highlight" }, this.editor.dom), element("div", { className: "solve-bar" }, ...bar, help), this.#output);
  }

  #reset() {
    this.#run?.stopper.abort();
    this.#run = this.#lastRun = null;
    this.store.setVerdict(this.id, null);
    this.setText(this.blank);
  }

  draw() {
    super.draw();
    const verdict = verdictOn(this.store, this.assignment.entry, this.cell);
    this.state = verdict?.holds ? verdict.state : "";
    const shown = this.#run?.state ?? this.state;
    const unchecked = verdict ? "Run it again: the code or its checks have changed" : "Not checked yet";
    setText(this.#status, STATES[shown] ?? (this.text === null ? "" : unchecked));
    if (!this.#run && document.activeElement === this.#stopButton) this.#runButton.focus();
    this.#stopButton.hidden = !this.#run;
    this.#runButton.ariaDisabled = String(Boolean(this.#run));
    if (!this.#run) this.#drawOutput(verdict);
    if (this.dom.dataset.state !== shown) this.dom.dataset.state = shown;
  }

  // A failure stays while the reader works on it. A pass is shown only while it holds.
  #drawOutput(verdict) {
    const isShown = verdict?.holds || (verdict?.state === "failed" && this.text !== null);
    const isLastRun = verdict && this.#lastRun?.basis === verdict.basis && this.#lastRun.state === verdict.state;
    const text = isShown ? (isLastRun ? this.#lastRun : verdict).output : "";
    if (this.#output.textContent === text) return;
    // A block for each line, so that a line which wraps keeps its indentation.
    const lines = text.split(/(?<=\n)/).filter(Boolean);
    this.#output.replaceChildren(...lines.map((line) => element("span", { style: `--indent: ${line.search(/[^ ]|$/)}ch` }, line)));
    this.#output.tabIndex = 0; // it may have to be scrolled
  }

  // Resolves to false if the run was stopped.
  async run() {
    if (this.#run) return true;
    const run = (this.#run = { state: "loading", stopper: new AbortController() });
    const basis = basisOf(this.store, this.assignment.entry, this.cell);
    this.#output.textContent = "";
    this.draw();
    const { verdict, first, text } = await this.assignment.python.run(this.assignment.job(this), {
      signal: run.stopper.signal,
      onRunning: () => {
        run.state = "running";
        this.draw();
      },
      onText: (printed) => this.#output.append(printed),
    });
    if (this.#run !== run) return false; // it was reset
    const output = (first + this.#output.textContent + text).trim();
    this.#run = null;
    this.#output.textContent = "";
    this.#keep({ state: verdict, output, basis });
    this.#output.scrollTop = first ? 0 : this.#output.scrollHeight; // the verdict follows what the code printed
    return verdict !== "stopped";
  }

  #keep(result) {
    const before = this.store.verdict(this.id);
    if (result.state === "stopped" && before?.basis === result.basis && before.state !== "stopped") {
      // A run that did not end has found nothing new about the same code.
      const output = `This run was stopped, so the verdict is that of the last one.\n${before.output}\n\n${result.output}`;
      this.#lastRun = { ...before, output: output.trim() };
      this.store.setVerdict(this.id, before);
    } else {
      this.#lastRun = result;
      this.store.setVerdict(this.id, { ...result, output: shortened(result.output) });
    }
  }
}
