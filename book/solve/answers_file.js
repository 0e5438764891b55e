// The file that holds all of a reader's answers. docs/site.md gives its format. It has no verdicts.

const FORMAT = "tokencourse-answers";
const VERSION = 1;

// Its message follows the file's name.
export class BadFile extends Error {}

export function toAnswersFile(store) {
  const answers = store.ids().map((id) => {
    const [assignment, ...name] = id.split("/");
    return { assignment, name: name.join("/"), ...store.answer(id) };
  });
  return { format: FORMAT, version: VERSION, course: store.course, answers };
}

export const isAnswersFile = (content) => content?.format === FORMAT;

// An editor has only one kind of line end.
export const withPlainLineEnds = (text) => text.replace(/\r\n?/g, "\n");

// Returns a list of {id, text, time, replaced}.
export function fromAnswersFile({ version, course, answers }, ourCourse) {
  if (version > VERSION) throw new BadFile("was saved by a newer version of this site. Load it there.");
  if (version !== VERSION || typeof course !== "string" || !Array.isArray(answers)) throw damaged();
  if (course !== ourCourse) {
    throw new BadFile(`holds answers for the course “${course.slice(0, 80)}”, and this site is “${ourCourse}”. Load it on that course's site.`);
  }
  const found = answers.map(readAnswer);
  if (new Set(found.map(({ id }) => id)).size < found.length) throw damaged();
  return found;
}

function readAnswer(answer) {
  const { assignment, name, text, time, replaced = [] } = answer ?? {};
  if (typeof assignment !== "string" || typeof name !== "string" || !Array.isArray(replaced)) throw damaged();
  const current = text === null ? { text, time: null } : readVersion({ text, time });
  return { id: `${assignment}/${name}`, ...current, replaced: replaced.map(readVersion) };
}

function readVersion(version) {
  if (typeof version?.text !== "string") throw damaged();
  const isTime = typeof version.time === "string" && !Number.isNaN(Date.parse(version.time));
  return { text: withPlainLineEnds(version.text), time: isTime ? new Date(version.time).toISOString() : null };
}

const damaged = () => new BadFile("is an answers file, but it is damaged. Save your answers again, in the browser that has them.");
