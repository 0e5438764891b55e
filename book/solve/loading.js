// Load answers from a file. Nothing is replaced unless the reader says so, and then it is kept.
import { counted } from "../_static/counted.js";
import { BadFile, fromAnswersFile, isAnswersFile } from "./answers_file.js";
import { choose } from "./choosing.js";
import { fromNotebook, isNotebook } from "./notebook_file.js";

const MOST_MEGABYTES = 50; // as for the judge
const MOST_NAMED = 5;
const WHAT_TO_CHOOSE = "Choose a file from “Save my answers”, or an assignment's .ipynb file.";

async function readJson(file) {
  if (file.size > MOST_MEGABYTES * 2 ** 20) {
    throw new BadFile(`is larger than ${MOST_MEGABYTES} MB. If it is a notebook, clear its outputs and save it again.`);
  }
  if (file.size === 0) throw new BadFile(`is empty. ${WHAT_TO_CHOOSE}`);
  const bytes = await file.arrayBuffer();
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes)); // it drops a BOM
  } catch {
    throw new BadFile(`is cut short, or is not JSON in UTF-8. ${WHAT_TO_CHOOSE}`);
  }
}

async function readAnswers(file, site) {
  const content = await readJson(file);
  if (isAnswersFile(content)) return { answers: fromAnswersFile(content, site.course), otherCells: [] };
  if (isNotebook(content)) return fromNotebook(content, site.assignments);
  throw new BadFile(`is neither saved answers nor a notebook. ${WHAT_TO_CHOOSE}`);
}

function titlesById(site) {
  const entries = site.assignments.flatMap(({ chapter, title, cells }) => cells.map(({ name }) => [`${chapter}/${name}`, `${name}, in ${title}`]));
  return new Map(entries);
}

// Colab drops the blank lines at the end of a cell.
const differ = ({ here, theirs }) => here.text !== null && theirs.text !== null && here.text.trimEnd() !== theirs.text.trimEnd();

// The record after loading. It keeps each other version once.
function merged({ here, theirs }, takesTheirs) {
  const { text, time } = takesTheirs ? theirs : here;
  const others = [...here.replaced, ...theirs.replaced, { text: here.text, time: here.time }];
  const byText = new Map(others.map((version) => [version.text, version]));
  byText.delete(null);
  byText.delete(text);
  return { text, time, replaced: [...byText.values()] };
}

function someOf(names) {
  const shown = names.slice(0, MOST_NAMED).map((name) => `“${name.slice(0, 60)}”`);
  return shown.join(", ") + (names.length > MOST_NAMED ? " and more" : "");
}

function summary({ loaded, kept, same, unknown, otherCells }) {
  const sentences = [loaded ? `Loaded ${counted(loaded, "answer")}.` : "No answer was loaded."];
  if (loaded + kept + same + unknown.length === 0) sentences.push("The file has none.");
  if (same) sentences.push(`This browser already had ${same} of the file's.`);
  if (kept) sentences.push(`You kept ${kept} of this browser's.`);
  if (unknown.length) {
    sentences.push(`This site has no place for ${counted(unknown.length, "answer")}, so keep the file: ${someOf(unknown)}.`);
  }
  if (otherCells.length) {
    const firstLines = otherCells.map((source) => source.trim().split("\n")[0]);
    sentences.push(`A page has no place for ${counted(otherCells.length, "cell")} that you added or changed, so keep the notebook: ${someOf(firstLines)}.`);
    sentences.push("If an answer needs code from there, paste it into that answer.");
  }
  if (loaded) sentences.push("Ticks are not loaded: press “Check my answers” on an assignment's page.");
  return sentences.join(" ");
}

// Resolves to what happened, in words. Throws BadFile, and has then changed nothing.
export async function load(file, site, store) {
  const { answers, otherCells } = await readAnswers(file, site);
  const titles = titlesById(site);
  const known = answers.filter(({ id }) => titles.has(id));
  let pairs, chosen;
  do {
    pairs = known.map((theirs) => ({ id: theirs.id, title: titles.get(theirs.id), here: store.answer(theirs.id), theirs }));
    chosen = pairs.some(differ) ? await choose(pairs.filter(differ)) : new Set();
    if (chosen === null) return "Nothing was loaded.";
  } while (pairs.some(({ id, here }) => JSON.stringify(store.answer(id)) !== JSON.stringify(here))); // in another tab

  const takesTheirs = ({ id, here, theirs }) => chosen.has(id) || (here.text === null && theirs.text !== null);
  if (!store.setAnswers(new Map(pairs.map((pair) => [pair.id, merged(pair, takesTheirs(pair))])))) {
    throw new BadFile("holds more than this browser can keep, or the browser's storage is switched off. Try another browser.");
  }
  const loaded = pairs.filter(takesTheirs).length;
  const kept = pairs.filter(differ).length - chosen.size;
  const same = known.filter(({ text }) => text !== null).length - loaded - kept;
  const unknown = answers.map(({ id }) => id).filter((id) => !titles.has(id));
  return summary({ loaded, kept, same, unknown, otherCells });
}
