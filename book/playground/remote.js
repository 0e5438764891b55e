// The page's side of a tokenizer's worker.

// A pattern in a reader's file can take for ever on some text.
const MOST_SECONDS = 30;

export class RemoteTokenizer {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  #waiting = new Set(); // the `reject` of each request that has no answer yet
  #whyClosed = "";

  // `source` is the name of one of ours, or a reader's File. `size` resolves once it is loaded.
  constructor(source) {
    this.#worker.onerror = () => this.close("Its scripts could not be loaded. Check your connection, and choose it again.");
    this.size = this.#send(source instanceof File ? "open" : "load", source);
  }

  #send(request, argument) {
    return new Promise((resolve, reject) => {
      if (this.#whyClosed) throw new Error(this.#whyClosed);
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => {
        port1.close();
        this.#waiting.delete(reject);
        if ("error" in data) reject(new Error(data.error));
        else resolve(data.result);
      };
      this.#waiting.add(reject);
      this.#worker.postMessage([request, argument], [port2]);
    });
  }

  // Resolves to the answer to one of the requests in worker.js.
  async ask(request, argument) {
    await this.size;
    const tooSlow = `It was stopped after ${MOST_SECONDS} s on this text. Change the text, and choose the tokenizer again.`;
    const timer = setTimeout(() => this.close(tooSlow), 1000 * MOST_SECONDS);
    return this.#send(request, argument).finally(() => clearTimeout(timer));
  }

  close(reason = "It was closed.") {
    this.#worker.terminate();
    this.#whyClosed = reason;
    for (const reject of this.#waiting) reject(new Error(reason));
  }
}

// Wrap an async function so that it never overlaps itself. Calls that come meanwhile become one more call.
export function oneAtATime(work) {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } finally {
      isRunning = false;
    }
  };
}
