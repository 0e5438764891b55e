// Decide which verdicts still hold. Every tick and every count on the site comes from here.
//
// A verdict is stored with its basis: the version of the exercise's checks, the answer, and the
// earlier answers that it uses. It holds while the basis is the same, whatever changed it meanwhile.

const WORD = /[\p{ID_Start}_]\p{ID_Continue}*/gu;
// An f-string holds code, so it is matched first, and kept.
const STRING_OR_COMMENT = /(\b[rR]?[fF][rR]?)?(?:("""|''')(?:\\.|[^\\])*?\2|(["'])(?:\\.|[^\\\n])*?\3)|#[^\n]*/gs;
const KEYWORDS = new Set("and as else for from if import in is not or try except while with".split(" "));

const withoutText = (source) => source.replace(STRING_OR_COMMENT, (found, isFString) => (isFString ? found : ""));
const words = (code) => (code.normalize("NFKC").match(WORD) ?? []).filter((word) => !KEYWORDS.has(word));

// The names that a statement may set or change. In doubt it gives too many, which only costs a run.
function namesSetBy(statement) {
  const definition = statement.match(/^(?:async\s+)?(?:def|class)\s+([^\s(:[]+)/);
  if (definition) return words([definition[1], ...(statement.match(/\bglobal\s.*/g) ?? [])].join(" "));
  if (/^(print|check|check_step)\(|^(assert|from tokencourse)\b/.test(statement)) return [];
  const assignment = statement.match(/^([\w\s,]+)(?::[^=\n]*)?=[^=;]*$/);
  return words(assignment?.[1] ?? statement);
}

function namesIn(source) {
  const code = withoutText(source);
  return {
    sets: code.split(/\n(?=[^\s)\]}])/).flatMap(namesSetBy),
    uses: words(code),
    affectsAll: /__future__|\bimport\s*\*|\bsetrecursionlimit\b/.test(code),
  };
}

// `assignment` is an entry of assignments.json, and `cell` one of its cells.
export function basisOf(store, assignment, cell) {
  const textOf = ({ name }) => store.answer(`${assignment.chapter}/${name}`).text ?? "";
  const above = assignment.cells.slice(0, assignment.cells.indexOf(cell));
  const earlier = above.filter(({ role }) => role !== "written").map(textOf);
  const names = earlier.map(namesIn);
  const needed = new Set([...namesIn(textOf(cell)).uses, ...cell.tests_call]);
  const isUsed = ({ sets, affectsAll }) => affectsAll || sets.some((name) => needed.has(name));
  for (let known = -1; known < needed.size; ) {
    known = needed.size;
    for (const { uses } of names.filter(isUsed)) uses.forEach((name) => needed.add(name));
  }
  return JSON.stringify([cell.version, textOf(cell), ...earlier.filter((_, at) => isUsed(names[at]))]);
}

// Returns the last verdict on this cell, with `holds` added, or null if it has none.
export function verdictOn(store, assignment, cell) {
  const verdict = cell.offered ? store.verdict(`${assignment.chapter}/${cell.name}`) : null;
  return verdict && { ...verdict, holds: verdict.basis === basisOf(store, assignment, cell) };
}

// Returns "passed", "failed" and so on, or nothing if no verdict holds.
export function stateOf(store, assignment, cell) {
  const verdict = verdictOn(store, assignment, cell);
  return verdict?.holds ? verdict.state : "";
}

export function progressInWords(store, assignment) {
  const exercises = assignment.cells.filter((cell) => cell.role === "answer");
  const offered = exercises.filter((cell) => cell.offered);
  const passed = offered.filter((cell) => stateOf(store, assignment, cell) === "passed");
  const rest = exercises.length - offered.length;
  return `${passed.length} of ${offered.length} passed` + (rest ? `, and ${rest} more for the notebook` : "");
}
