// Python, in a thread of its own. All the checking is done by tokencourse.checks.page.
import { loadPyodide } from "../runtime/pyodide/pyodide.js";
import createPyodideModule from "../runtime/pyodide/pyodide.asm.js";
import { download } from "./download.js";

const HOME = "/home/pyodide"; // the working folder, and on Python's path
const read = async (...path) => (await download(...path)).arrayBuffer();
const fail = (error) => postMessage({ error: String(error.message ?? error) });

// Pyodide would wait for ever if this failed, as it does on a host that does not know .wasm.
const instantiate = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = async (response, imports) => {
  try {
    const headers = { "Content-Type": "application/wasm" };
    return await instantiate(new Response((await response).body, { headers }), imports);
  } catch (error) {
    fail(error);
    throw error;
  }
};

function write(python, files) {
  for (const [name, content] of files) {
    python.FS.mkdirTree(`${HOME}/${name}`.replace(/\/[^/]*$/, ""));
    python.FS.writeFile(`${HOME}/${name}`, content);
  }
}

async function start() {
  const [python, checks, description] = await Promise.all([
    loadPyodide({ indexURL: new URL("../runtime/pyodide/", import.meta.url).href, createPyodideModule }),
    download("solve", "checks.json").then((response) => response.json()),
    download("solve", "grader.json").then((response) => response.text()),
  ]);
  write(python, Object.entries(checks));
  python.setStdin({ error: true });
  grader = python.pyimport("tokencourse.checks.as_grader.description").Grader.from_json(description);
  return python;
}

function addNumPy(python, wheel) {
  python.unpackArchive(wheel, "zip", { extractDir: python.runPython("import site; site.getsitepackages()[0]") });
  python.runPython("import importlib; importlib.invalidate_caches(); import numpy");
}

let python, grader, hasNumPy, hasFilesOf;

onmessage = async ({ data: { chapter, files, numpy, cells } }) => {
  const released = async (name) => [name, new Uint8Array(await read("assignments", chapter, name))];
  try {
    const [started, wheel, ...contents] = await Promise.all([
      python ?? start(),
      numpy && !hasNumPy && read("runtime", "numpy.whl"),
      ...(chapter === hasFilesOf ? [] : files.map(released)),
    ]);
    write(started, contents);
    if (wheel) addNumPy(started, wheel);
    [python, hasNumPy, hasFilesOf] = [started, hasNumPy || numpy, chapter];
    const { run } = python.pyimport("tokencourse.checks.page");
    postMessage({ running: true });
    // Text goes at once, so that what was printed before a hang is seen.
    const say = (text) => postMessage({ text });
    postMessage({ verdict: run(python.toPy(cells), say, (first) => postMessage({ first }), grader) });
  } catch (error) {
    fail(error);
  }
};
