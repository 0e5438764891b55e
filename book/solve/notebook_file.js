// Put answers into a released notebook, and find them in one that any program has saved since.
import { BadFile, withPlainLineEnds } from "./answers_file.js";
import { download } from "./download.js";

export async function releasedNotebook({ chapter, notebook }) {
  return (await download("assignments", chapter, notebook)).json();
}

export function sourceOf(cell) {
  const lines = [cell?.source].flat().filter((line) => typeof line === "string");
  return withPlainLineEnds(lines.join(""));
}

// `answers` is a list of [a cell's index, its text].
export function withAnswers(released, answers) {
  const notebook = structuredClone(released);
  for (const [index, text] of answers) notebook.cells[index].source = text.toWellFormed().split(/(?<=\n)/);
  return notebook;
}

export const isNotebook = (content) => Array.isArray(content?.cells);

// Colab moves a cell's id into its metadata.
const labelsOf = (cell) => [cell?.metadata?.nbgrader?.grade_id, cell?.id, cell?.metadata?.id].filter(Boolean);
const functionsIn = (cell) => (cell?.cell_type === "code" ? (sourceOf(cell).match(/(?<=^def +)\w+/gm) ?? []) : []);
const stepsIn = (cell) => sourceOf(cell).match(/^check_step\(\s*"\w+"/gm) ?? [];
const overlap = (some, others) => some.some((one) => others.includes(one));
const isSameText = (one, other) => sourceOf(one).trim() === sourceOf(other).trim();

// Chapters share a few names, such as decode, so most of them must agree.
function assignmentOf(cells, assignments) {
  const names = new Set(cells.flatMap((cell) => [...labelsOf(cell), ...functionsIn(cell)]));
  const shared = (assignment) => assignment.cells.filter(({ name }) => names.has(name)).length;
  const [best] = assignments.toSorted((one, other) => shared(other) - shared(one));
  const exercises = best?.cells.filter(({ role }) => role === "answer").length;
  const labelled = cells.filter((cell) => cell?.metadata?.nbgrader?.solution).length; // it may be an excerpt
  if (best && shared(best) > Math.min(exercises, labelled || Infinity) / 2) return best;
  throw new BadFile("is a notebook, but not that of an assignment on this site. Choose the one that you downloaded here.");
}

// Return the reader's cell for each released cell. As for the judge, the surest sign comes first.
function matchCells(cells, released) {
  const signs = [
    (given, own) => overlap(labelsOf(given), labelsOf(own)),
    (given, own) => overlap(stepsIn(given), stepsIn(own)),
    (given, own) => overlap(functionsIn(given), functionsIn(own)),
    isSameText,
  ];
  const matched = new Map();
  const free = new Set(cells);
  const match = (given, own) => {
    matched.set(given, own);
    free.delete(own);
  };
  for (const isSame of signs) {
    for (const given of released.filter((cell) => !matched.has(cell))) {
      const found = [...free].filter((own) => isSame(given, own));
      // Of a cell and its copy, take the one that was worked in. The lower one wins in a notebook.
      if (found.length) match(given, found.findLast((own) => !isSameText(given, own)) ?? found[0]);
    }
  }
  // With every label lost, a written answer is known by the question above it.
  released.forEach((given, at) => {
    const question = matched.get(released[at - 1]);
    const below = question && cells[cells.indexOf(question) + 1];
    if (!matched.has(given) && given.cell_type === "markdown" && free.has(below) && below.cell_type === "markdown") match(given, below);
  });
  return matched;
}

// Returns the answers, as `fromAnswersFile` does, and the reader's other cells, for which a page has no place.
export async function fromNotebook(notebook, assignments) {
  const cells = notebook.cells.filter((cell) => sourceOf(cell).trim());
  const assignment = assignmentOf(cells, assignments);
  const released = (await releasedNotebook(assignment)).cells;
  const matched = matchCells(cells, released);
  const answers = [];
  const left = new Set(cells.filter((own) => !released.some((given) => isSameText(given, own))));
  for (const { name, index } of assignment.cells) {
    const own = matched.get(released[index]);
    if (left.delete(own)) answers.push({ id: `${assignment.chapter}/${name}`, text: sourceOf(own), time: null, replaced: [] });
  }
  return { answers, otherCells: [...left].map(sourceOf) };
}
