"use strict";
const $ = (id) => document.getElementById(id);
const { id, name, questions, answers } = JSON.parse($("data").textContent);
const outputs = JSON.parse($("outputs").textContent);
// The students' outputs get a tree of their own, so that their styles and ids stay in it.
const figures = $("figures").attachShadow({ mode: "open" });
const FIGURE_STYLE = `<style>
  pre { font-size: .82rem; white-space: pre-wrap; } img { max-width: 100%; background: white; }
  .scrolls { overflow-x: auto; margin: .6rem 0; } table { border-collapse: collapse; font-size: .88rem; }
  th, td { padding: .15rem .6rem; border-bottom: 1px solid #8885; overflow-wrap: normal; }
</style>`;
const PICTURE = /!\[[^\]\n]{0,300}\]\((data:image\/(?:png|jpeg);base64,[A-Za-z0-9+/=\n]+)\)/;
const TIMES = /(?<=[A-Za-z0-9)\]])\*+(?=[A-Za-z0-9([])/g; // as in 2*3*4, which is no emphasis
const REUSED = 6; // earlier comments on offer

// One item for each answer, so that two tabs of one page do not undo each other's work.
const unstored = new Map();
function recall(key, otherwise) {
  try {
    return unstored.get(key) ?? JSON.parse(localStorage.getItem(`${id} ${key}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}
function keep(key, value) {
  try {
    localStorage.setItem(`${id} ${key}`, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
  }
}

let at = recall("position", 0);
const questionOf = (answer) => questions[answer.question];
const workOn = (answer) => recall(answer.key, null) ?? asExported(answer);
const isMarked = (answer) => markOf(answer) !== null;

// The gradebook's mark and comment, with the comment's list of marking points as ticks again.
function asExported(answer) {
  const { points } = questionOf(answer);
  const lines = answer.comment.split(/\r?\n/);
  const met = [...points.keys()].filter((n) => lines.includes(pointLine(points[n], true)));
  const listed = points.map((point, n) => pointLine(point, met.includes(n)));
  const hasList = points.length && listed.every((line) => lines.includes(line));
  const comment = hasList ? lines.filter((line) => !listed.includes(line)).join("\n").trim() : answer.comment;
  return { met: hasList ? met : null, mark: String(answer.mark ?? ""), comment };
}

function markOf(answer) {
  const text = workOn(answer).mark.trim().replace(",", ".");
  const isValid = /^(\d+|\d*\.\d{1,4})$/.test(text) && Number(text) <= questionOf(answer).maximum;
  return isValid ? Number(text) : null;
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function change(values) {
  keep(answers[at].key, { ...workOn(answers[at]), ...values });
  keep("unsaved", true);
  $("copy").hidden = true;
  showWork();
}

function sumOf(met, { points, maximum }) {
  const sum = met.reduce((total, index) => total + points[index][0], 0);
  return Math.min(maximum, Number(sum.toFixed(2)));
}

function setMet(met) {
  change({ met, mark: String(sumOf(met, questionOf(answers[at]))) });
}

function toggle(index) {
  const before = workOn(answers[at]).met ?? [];
  const met = before.includes(index) ? before.filter((other) => other !== index) : [...before, index];
  // Taking the last tick back is no mark of 0: the key 0 gives that.
  if (met.length) setMet(met);
  else change({ met: null, mark: "" });
}

function show(index) {
  at = (index + answers.length) % answers.length;
  keep("position", at);
  const answer = answers[at];
  const question = questionOf(answer);
  $("position").textContent = `Answer ${at + 1} of ${answers.length} · ${question.name}`;
  const parts = answer.text.replaceAll("\u2060", "").split(PICTURE);
  $("answer").replaceChildren(
    ...parts.map((part, n) => (n % 2 ? element("img", { src: part, alt: "A pasted picture" }) : part)),
  );
  $("earlier").textContent = notesOn(answer).join("\n\n");
  figures.innerHTML = FIGURE_STYLE + (answer.figures.map((n) => outputs[n]).join("") || "Nothing.");
  $("maximum").textContent = question.maximum;
  $("points").replaceChildren(...question.points.map(pointBox));
  if (!question.points.length) $("points").append("This question has none. Type a mark.");
  document.querySelectorAll(".question").forEach((box, n) => (box.hidden = n !== answer.question));
  $("again").replaceChildren(...earlierComments(answer).map(commentButton));
  showWork();
  $("reading").scrollTop = 0;
  $("reading").focus({ preventScroll: true });
  scrollTo(0, 0); // in a narrow window, it is the page that scrolls
}

function notesOn(answer) {
  const notes = answer.earlier.flatMap(([mark, comment, text]) => [
    `No longer counts, as the answer or its maximum changed: ${mark}.`,
    comment && `The comment was:\n${comment}`,
    text && text !== answer.text && `The answer was:\n${text.replace(/\(data:image[^)]*\)?/g, "(picture)")}`,
  ]);
  return [answer.mark !== null && `The gradebook had ${answer.mark} when this page was made.`, ...notes].filter(Boolean);
}

function pointBox([worth, text], index) {
  const words = text.split("`").map((part, n) => (n % 2 ? element("code", {}, part) : part));
  return element(
    "label",
    {},
    element("kbd", {}, index + 1),
    element("input", { type: "checkbox", onchange: () => toggle(index) }),
    element("span", {}, ...words),
    element("b", {}, `+${worth}`),
  );
}

// The most used first, and of those the latest.
function earlierComments(answer) {
  const uses = new Map();
  for (const other of answers.filter((a) => a !== answer && a.question === answer.question).reverse()) {
    for (const line of workOn(other).comment.split("\n").map((text) => text.trim())) {
      if (line && !other.comment.includes(line)) uses.set(line, (uses.get(line) ?? 0) + 1);
    }
  }
  return [...uses.keys()].sort((a, b) => uses.get(b) - uses.get(a));
}

function commentButton(text) {
  function onclick() {
    // What is typed so far narrows the offer, and the chosen comment completes it.
    const lines = $("comment").value.split("\n");
    if (text.toLowerCase().includes(lines.at(-1).trim().toLowerCase())) lines.pop();
    change({ comment: [...lines, text, ""].join("\n") });
    $("reading").focus();
  }
  return element("button", { onclick, title: text }, text);
}

function offerComments(typed) {
  const buttons = [...$("again").children];
  const fitting = buttons.filter((button) => button.title.toLowerCase().includes(typed));
  const offered = (fitting.length ? fitting : buttons).slice(0, REUSED);
  buttons.forEach((button) => (button.style.display = offered.includes(button) ? "" : "none"));
}

function showWork(message = "") {
  const work = workOn(answers[at]);
  const done = answers.filter(isMarked).length;
  $("points").querySelectorAll("input").forEach((box, n) => (box.checked = !!work.met?.includes(n)));
  for (const field of ["mark", "comment"]) if ($(field).value !== work[field]) $(field).value = work[field];
  $("preview").replaceChildren(...commentOn(answers[at]).split("\n").filter(Boolean).map(previewLine));
  offerComments(work.comment.split("\n").at(-1).trim().toLowerCase());
  document.querySelector("progress").value = done;
  $("progress").textContent = `${done} of ${answers.length} marked`;
  $("save").textContent = recall("unsaved", false) ? "Save CSV (new marks)" : "Save CSV";
  if (work.mark && !isMarked(answers[at])) {
    message = `The mark must be from 0 to ${questionOf(answers[at]).maximum}, with at most four decimals.`;
  }
  const warning = "This browser keeps no progress. Save the CSV before you close the tab.";
  $("notice").textContent = message || (unstored.size ? warning : "");
}

function nextUnmarked() {
  const later = answers.map((_, step) => (at + 1 + step) % answers.length);
  const index = later.find((n) => !isMarked(answers[n]));
  show(index ?? at);
  if (index === undefined) showWork("All are marked. Press S to save the CSV, and send it back.");
}

// Markdown in ASCII, which any code page keeps.
function pointLine([worth, text], isMet) {
  return isMet ? `* **Met** (${worth}): ${text}` : `* **Not met** (0 of ${worth}): ${text}`;
}

// The ticks are listed only if they add up to the mark, so that the student reads no contradiction.
function commentOn(answer) {
  const { met, comment } = workOn(answer);
  const question = questionOf(answer);
  const agrees = met && sumOf(met, question) === markOf(answer);
  const points = agrees ? question.points.map((point, n) => pointLine(point, met.includes(n))) : [];
  return [points.join("\n"), comment.trim()].filter(Boolean).join("\n\n");
}

// The Markdown that comments commonly hold: lists, code, bold and italics.
function previewLine(line) {
  const STAR = "\ue000"; // stands in for an asterisk that is to be shown
  const restore = (text) => text.replaceAll(STAR, "*");
  const text = line.replace(/^\s*[-*+] +/, "• ").replace(TIMES, (stars) => STAR.repeat(stars.length));
  const parts = text.split(/(`[^`]+`|\*\*\S(?:.*?\S)?\*\*|\*\S(?:.*?\S)?\*|\b__\S.*?__\b|\b_\S.*?_\b)/);
  const nodes = parts.map((part, n) => {
    if (n % 2 === 0) return restore(part.replace(/\\([!-/:-@[-`{-~])/g, "$1"));
    if (part[0] === "`") return element("code", {}, restore(part.slice(1, -1)));
    const width = part[0] === part[1] ? 2 : 1;
    return element(width === 2 ? "strong" : "em", {}, restore(part.slice(width, -width)));
  });
  return element("div", {}, ...nodes);
}

// CRC-32 of a mark with its comment. `version_of` in keys.py gives the same.
function versionOf(mark, comment) {
  const text = `${mark === null ? "" : mark.toFixed(4)}|${comment}`.replace(/[\0- \xa0\u3000]/g, "");
  let crc = -1;
  for (const byte of new TextEncoder().encode(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return `v${(~crc >>> 0).toString(16).padStart(8, "0")}`;
}

// A row lists every version that this page has known, so that the import may replace any of them.
function rowOf(answer) {
  const isTouched = recall(answer.key, null) !== null;
  const [mark, comment] = isTouched ? [markOf(answer), commentOn(answer)] : [answer.mark, answer.comment];
  const versions = recall(`${answer.key} versions`, [answer.version]);
  if (isTouched && versions.at(-1) !== versionOf(mark, comment)) {
    versions.push(versionOf(mark, comment));
    keep(`${answer.key} versions`, versions);
  }
  const isEmpty = mark === null && !comment && versions.length === 1;
  return isEmpty ? null : [answer.key, questionOf(answer).name, mark ?? "", comment, versions.join(" ")];
}

function csvText() {
  // An apostrophe keeps a spreadsheet from running text as a formula. The import takes it out.
  const guarded = (text) => text.replace(/(^|[;\t\n])(?=['\s"]*[-=+@＝＋－＠])/g, "$1'");
  const cell = (value) => `"${guarded(String(value)).replaceAll('"', '""')}"`;
  const rows = [["key", "question", "mark", "comment", "versions"], ...answers.map(rowOf).filter(Boolean)];
  return rows.map((row) => `${row.map(cell)}\r\n`).join("");
}

// A page cannot see whether a download worked, so the text is always there to copy as well.
function save() {
  const invalid = answers.findIndex((answer) => workOn(answer).mark.trim() && !isMarked(answer));
  if (invalid >= 0 && recall(answers[invalid].key, null)) return show(invalid);
  const text = csvText();
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  element("a", { href, download: `${name}.csv` }).click();
  // JupyterLab shows a page in a sandbox, which has no origin and drops downloads.
  const isSandboxed = window.top !== window || (origin === "null" && location.protocol !== "file:");
  $("csv").value = text;
  $("copy").hidden = false;
  $("copy").open = isSandboxed;
  keep("unsaved", isSandboxed);
  const count = `${answers.filter(isMarked).length} of ${answers.length} marks`;
  showWork(
    isSandboxed
      ? `This viewer may block downloads. Copy the text below into ${name}.csv: it has ${count}.`
      : `Look for ${name}.csv in your downloads: it has ${count}.`,
  );
}

function fullMarks() {
  const { points, maximum } = questionOf(answers[at]);
  change({ met: [...points.keys()], mark: String(maximum) });
}

const KEYS = {
  0: () => setMet([]),
  f: fullMarks,
  m: () => ($("mark").focus(), $("mark").select()),
  c: () => $("comment").focus(),
  r: () => [...$("again").children].find((button) => !button.style.display)?.focus(),
  q: () => document.querySelector(".question:not([hidden]) summary").click(),
  s: save,
  enter: nextUnmarked,
  arrowleft: () => show(at - 1),
  arrowright: () => show(at + 1),
};

function actionFor({ key, target, ctrlKey, metaKey, altKey }) {
  if (key === "Escape") return () => $("reading").focus();
  if (key === "Enter" && (ctrlKey || metaKey || target === $("mark"))) return nextUnmarked;
  if (ctrlKey || metaKey || altKey || target.matches("#mark, #comment, #csv")) return null;
  if (key === "Enter" && target.matches("button, summary")) return null;
  if (key >= 1 && key <= questionOf(answers[at]).points.length) return () => toggle(key - 1);
  return KEYS[key.toLowerCase()];
}

document.addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
addEventListener("storage", () => showWork());
addEventListener("beforeunload", (event) => unstored.size && recall("unsaved") && event.preventDefault());
$("mark").oninput = () => change({ mark: $("mark").value });
$("comment").oninput = () => change({ comment: $("comment").value });
$("previous").onclick = KEYS.arrowleft;
$("next").onclick = KEYS.arrowright;
$("unmarked").onclick = nextUnmarked;
$("save").onclick = save;
$("csv").onfocus = () => $("csv").select();
show(at);
