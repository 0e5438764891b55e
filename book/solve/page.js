// Turn an assignment's page into one on which it can be solved. Text only ever becomes text nodes.
import { element } from "../_static/element.js";
import { CodeAnswer, WrittenAnswer } from "./answer.js";
import { download } from "./download.js";
import { releasedNotebook, sourceOf, withAnswers } from "./notebook_file.js";
import { button, saveAsJson } from "./parts.js";
import { Python } from "./python.js";
import { saveAndLoad } from "./save_and_load.js";
import { Store, onChange } from "./store.js";
import { progressInWords } from "./ticks.js";

const LAST_PANEL = "take-your-answers";

// `entry` is the assignment's part of assignments.json, and `plan` has the code that Python runs.
class Assignment {
  python = new Python();
  count = element("p", { className: "solve-count" });
  links = element("ol", { className: "solve-links" });

  constructor(site, entry, plan, released) {
    Object.assign(this, { site, entry, plan, released, store: new Store(site.course) });
    const places = document.querySelectorAll("article :is(.tag_answer, .written-answer)");
    if (places.length !== entry.cells.length) throw new Error("the page is out of date");
    this.answers = entry.cells.map((cell, at) => {
      const Kind = cell.role === "written" ? WrittenAnswer : CodeAnswer;
      const answer = new Kind(this, cell, sourceOf(released.cells[cell.index]));
      places[at].replaceWith(answer.dom);
      return answer;
    });
    this.draw();
    onChange(() => this.draw());
  }

  draw() {
    for (const answer of this.answers) answer.draw();
    this.count.textContent = progressInWords(this.store, this.entry);
    const link = ({ cell, dom, state }) => {
      const mark = { passed: "✓ ", failed: "✗ " }[state] ?? "";
      const item = element("li", {}, element("a", { href: `#${dom.id}` }, mark + cell.name));
      item.dataset.state = cell.offered ? state : "notebook";
      return item;
    };
    this.links.replaceChildren(...this.answers.filter(({ cell }) => cell.role === "answer").map(link));
  }

  // The set-up and the answers above this one, then itself and its tests.
  job(answer) {
    const { cells, files } = this.plan;
    const answerAt = ({ role, index }) => role !== "test" && this.answers.find(({ cell }) => cell.index === index);
    const at = cells.findIndex((cell) => answerAt(cell) === answer);
    const isOwnTest = (cell) => cell.checks === answer.cell.name;
    const isWanted = (cell, index) => (cell.role === "test" ? isOwnTest(cell) : index <= at || cell.role === "setup");
    const chosen = cells.slice(0, cells.findLastIndex(isOwnTest) + 1).filter(isWanted);
    const sources = chosen.map((cell) => [cell.role, cell.name, answerAt(cell)?.text ?? cell.source]);
    const numpy = this.plan.numpy || sources.some(([role, , source]) => role !== "example" && source.includes("numpy"));
    return { chapter: this.entry.chapter, files, numpy, cells: sources };
  }

  async checkAll() {
    for (const answer of this.answers) {
      const isDue = answer.cell.offered && answer.text !== null && answer.state !== "passed";
      if (isDue && !(await answer.run())) return;
    }
  }

  saveNotebook() {
    const typed = this.answers.filter(({ text }) => text !== null).map(({ cell, text }) => [cell.index, text]);
    saveAsJson(this.entry.notebook, withAnswers(this.released, typed), "application/x-ipynb+json");
  }

  panel(title, parts, ...buttons) {
    const save = button("Download my notebook", () => this.saveNotebook(), "solve-main");
    const heading = element("p", { className: "admonition-title" }, title);
    return element("div", { className: "admonition tip solve-panel" }, heading, ...parts, saveAndLoad(this.site, this.store, save, ...buttons));
  }
}

// Say so at each cell that the page cannot run, and at each question that may ask for its figures.
function addNotebookNotes(answers) {
  const note = (before, after) => {
    const link = element("a", { href: `#${LAST_PANEL}` }, "download your notebook");
    return element("p", { className: "solve-note" }, before, link, after);
  };
  const examples = [...document.querySelectorAll("article .tag_example")];
  for (const example of examples) {
    example.after(note("This cell runs only in the notebook. To see its result, ", " and run it in JupyterLab."));
  }
  for (const { dom } of answers.filter(({ cell }) => cell.role === "written")) {
    if (examples[0]?.compareDocumentPosition(dom) & Node.DOCUMENT_POSITION_FOLLOWING) {
      const why = "Figures from the cells above need the notebook, which has the libraries and the data. To get them, ";
      dom.before(note(why, " and run all its cells in JupyterLab. Then answer there or here."));
    }
  }
}

function addPanels(assignment, note) {
  const checks = assignment.plan.practice ? "examples and practice cases" : "examples";
  const how = `Type your answer and press Run, to try it on the ${checks}. Python runs in your browser, and the first Run takes a few seconds to load it. Your answers are kept in this browser only.`;
  const checkAll = button("Check my answers", async () => {
    if (checkAll.textContent === "Checking…") return;
    checkAll.textContent = "Checking…";
    await assignment.checkAll();
    checkAll.textContent = "Check my answers";
  });
  note.replaceWith(assignment.panel("Solve it on this page", [element("p", {}, how), assignment.count, assignment.links], checkAll));

  const notebook = "The hidden tests, and the cells that use real data, run only in the notebook. Your download has all your answers to this assignment, ready for JupyterLab or to hand in.";
  const file = "To go on in another browser, save your answers to all assignments as one file, and load it there. You can load a notebook too.";
  const last = assignment.panel("Take your answers with you", [element("p", {}, notebook), element("p", {}, file)]);
  last.id = LAST_PANEL;
  document.querySelector("article").append(last);
}

export async function start(chapter) {
  const note = document.querySelector("article .for-reading");
  const json = async (...path) => (await download(...path)).json();
  try {
    const [site, plan] = await Promise.all([json("assignments.json"), json("assignments", `${chapter}.json`)]);
    const entry = site.assignments.find((assignment) => assignment.chapter === chapter);
    const assignment = new Assignment(site, entry, plan, await releasedNotebook(entry));
    addPanels(assignment, note);
    addNotebookNotes(assignment.answers);
    // The browser looked for a linked answer before it was there.
    assignment.answers.find(({ dom }) => `#${dom.id}` === location.hash)?.dom.scrollIntoView();
  } catch (error) {
    note.append(element("p", { role: "alert" }, `The editors could not be loaded (${error.message}). Reload the page to try again.`));
  }
}
