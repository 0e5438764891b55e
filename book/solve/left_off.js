// On the front page: say where the reader left off. It loads no editor and no Python.
import { counted } from "../_static/counted.js";
import { element } from "../_static/element.js";
import { download } from "./download.js";
import { saveAndLoad } from "./save_and_load.js";
import { Store, lastPage, onChange } from "./store.js";
import { progressInWords, stateOf } from "./ticks.js";

const link = (page, text, place = "") => element("a", { href: `${encodeURIComponent(page)}.html${place}` }, text);

function firstStep({ lessons: [lesson], assignments: [assignment] }) {
  const steps = [];
  if (lesson) steps.push("Start with the lesson ", link(lesson.page, lesson.title), ". ");
  if (assignment) steps.push("You can solve ", link(assignment.page, assignment.title), " right on its page.");
  return element("p", {}, "You have not started in this browser. ", ...steps);
}

// Returns nothing for an assignment that has not been started.
function progress(store, assignment) {
  const { page, title, chapter, cells } = assignment;
  const isTyped = ({ name }) => store.answer(`${chapter}/${name}`).text !== null;
  if (!cells.some(isTyped)) return [];
  const isDone = (cell) => (cell.offered ? stateOf(store, assignment, cell) === "passed" : isTyped(cell));
  const next = cells.find((cell) => cell.role !== "step" && !isDone(cell));
  const unchecked = cells.filter((cell) => cell.role === "answer" && cell.offered && isTyped(cell) && !stateOf(store, assignment, cell));
  const state = element("div", {}, `${progressInWords(store, assignment)}. `);
  if (unchecked.length) state.append(`${counted(unchecked.length, "answer")} to check. `);
  if (next) state.append("Next: ", link(page, next.role === "written" ? "the written answer" : next.name, `#answer-${next.name}`), ".");
  else state.append("Your notebook is ready to download.");
  return element("li", {}, link(page, title), state);
}

function overview(site, store) {
  const last = [...site.lessons, ...site.assignments].find(({ page }) => page === lastPage());
  const started = site.assignments.flatMap((assignment) => progress(store, assignment));
  const parts = [];
  if (last) parts.push(element("p", {}, "You last read ", link(last.page, last.title), "."));
  if (started.length) parts.push(element("ul", {}, ...started));
  return parts.length ? parts : [firstStep(site)];
}

export async function start() {
  const place = document.querySelector(".left-off");
  if (!place) return;
  try {
    const site = await (await download("assignments.json")).json();
    const store = new Store(site.course);
    const shown = element("div");
    const draw = () => shown.replaceChildren(...overview(site, store));
    const why = "Your answers are kept in this browser only. Save them to a file to keep a copy, or to go on in another browser.";
    draw();
    onChange(draw);
    place.replaceChildren(shown, element("p", {}, why), saveAndLoad(site, store));
  } catch (error) {
    place.replaceChildren(element("p", { role: "alert" }, `Your progress could not be loaded (${error.message}). Reload the page to try again.`));
  }
}
