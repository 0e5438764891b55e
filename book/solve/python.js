// The page's side of the worker: start it at the first run, and end it when code does not stop.

// Python stops a loop by itself, with its line. This is for one call that never returns.
const MOST_SECONDS = 40;
const TOO_LONG = `It was still running after ${MOST_SECONDS} s, and was stopped. Look for a loop that never ends, or a call such as sum(itertools.count()).`;

const stopped = (text = "") => ({ verdict: "stopped", first: "", text });

export class Python {
  #worker = null;
  #queue = Promise.resolve();

  // Resolves to {verdict, first, text}: the texts go above and below what `onText` was given.
  // Beside Python's own verdicts there is "stopped". A run waits for those before it.
  run(job, { signal, ...listeners }) {
    const turn = this.#queue.then(() => (signal.aborted ? stopped() : this.#runNow(job, signal, listeners)));
    this.#queue = turn;
    return Promise.race([turn, new Promise((resolve) => signal.addEventListener("abort", () => resolve(stopped())))]);
  }

  #runNow(job, signal, { onRunning, onText }) {
    const worker = (this.#worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" }));
    return new Promise((resolve) => {
      let timer = null;
      let first = "";
      const finish = (result) => {
        clearTimeout(timer);
        signal.onabort = worker.onmessage = worker.onerror = null;
        resolve(result);
      };
      const stop = (reason) => {
        worker.terminate();
        this.#worker = null;
        finish(stopped(reason));
      };
      const crash = (cause) =>
        stop(
          timer === null
            ? `Python could not be loaded (${cause}). Check your connection, and run again.`
            : `Python crashed (${cause}). Look for a recursion or a list that never ends.`,
        );
      signal.onabort = () => stop();
      worker.onerror = (event) => crash(event.message ?? "a file is missing");
      worker.onmessage = ({ data }) => {
        if ("text" in data) onText(data.text);
        else if ("first" in data) first = data.first;
        else if ("verdict" in data) finish({ verdict: data.verdict, first, text: "" });
        else if ("error" in data) crash(data.error.trim().split("\n").at(-1));
        else {
          timer = setTimeout(() => stop(TOO_LONG), 1000 * MOST_SECONDS);
          onRunning();
        }
      };
      worker.postMessage(job);
    });
  }
}
