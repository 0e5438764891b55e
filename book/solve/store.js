// What this browser keeps for the reader. Each answer has a key of its own, and so has its verdict:
// two tabs then lose nothing, and a run that ends late cannot put back an older text.

// Every site on a host shares one storage, so a key holds this site's own path.
const SITE = new URL("..", import.meta.url).pathname;
const LAST_PAGE = `tokencourse-last-page:${SITE}`;

const unsaved = new Map(); // what the storage refused, which lasts as long as the page
const changes = new EventTarget();
const announce = () => changes.dispatchEvent(new Event("change"));

function read(key) {
  if (unsaved.has(key)) return unsaved.get(key);
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null; // storage that is switched off is reported at the first edit
  }
}

function write(key, value) {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}

function allKeys() {
  try {
    return [...new Set([...Object.keys(localStorage), ...unsaved.keys()])];
  } catch {
    return [...unsaved.keys()];
  }
}

// Calls back after any change: in this tab, in another, or while the page was in the history.
export function onChange(listener) {
  changes.addEventListener("change", listener);
  addEventListener("storage", listener);
  addEventListener("pageshow", listener);
}

export const lastPage = () => read(LAST_PAGE);

export function rememberPage(page) {
  const remember = () => document.hidden || write(LAST_PAGE, page);
  remember();
  document.addEventListener("visibilitychange", remember);
}

// An answer's id is "chapter/name". Its record is {text, time, replaced}: the text is null while
// the cell is as it was released, the time may be unknown, and `replaced` lists earlier versions.
export class Store {
  constructor(course) {
    this.course = course;
    this.answers = `tokencourse:${SITE}:${course}:`;
    this.verdicts = `tokencourse-verdict:${SITE}:${course}:`;
  }

  ids() {
    const ours = allKeys().filter((key) => key.startsWith(this.answers));
    return ours.map((key) => key.slice(this.answers.length)).sort();
  }

  answer(id) {
    const { text, time = null, replaced = [] } = read(this.answers + id) ?? {};
    return { text: typeof text === "string" ? text : null, time, replaced };
  }

  isUnsaved(id) {
    return unsaved.has(this.answers + id);
  }

  setAnswer(id, record) {
    this.#writeAnswer(id, record);
    announce();
  }

  // Store all of these records, or none if the browser has no room. Returns whether it did.
  setAnswers(records) {
    const before = [...records.keys()].map((id) => [id, this.answer(id)]);
    for (const [id, record] of records) this.#writeAnswer(id, record);
    const isStored = !before.some(([id]) => this.isUnsaved(id));
    if (!isStored) for (const [id, record] of before.reverse()) this.#writeAnswer(id, record);
    announce();
    return isStored;
  }

  // An untouched answer is not kept, so that it follows a corrected assignment.
  #writeAnswer(id, record) {
    const isEmpty = record.text === null && record.replaced.length === 0;
    write(this.answers + id, isEmpty ? null : record);
  }

  // A verdict is {state, output, basis}. ticks.js says whether it still holds.
  verdict(id) {
    // An answer with no time has its verdict inside it, with no basis, so that one never holds.
    const { state, output = "" } = read(this.answers + id) ?? {};
    return read(this.verdicts + id) ?? (state ? { state, output, basis: "" } : null);
  }

  setVerdict(id, verdict) {
    write(this.verdicts + id, verdict);
    announce();
  }
}
