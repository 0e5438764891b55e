// Step through the merges of a word.
import { counted } from "../_static/counted.js";
import { element } from "../_static/element.js";
import { chip, inReadingOrder, spelled } from "./chips.js";
import { oneAtATime } from "./remote.js";

const RIVALS = 4; // how many of the other pairs are listed
const joined = (pieces) => pieces.flatMap((piece, at) => (at ? [" + ", spelled(piece)] : [spelled(piece)]));

function explanation(step, symbols) {
  const piece = spelled(step.piece);
  if (step.kind === "match") return ["The longest piece that fits here is ", piece, "."];
  if (step.kind === "whole") return ["No merge reaches ", piece, ", but this tokenizer looks up whole words too."];
  if (step.kind === "unknown") return ["No pieces spell this, so it becomes ", piece, "."];
  const pair = ({ at, rank }) => [...joined(symbols.slice(at, at + 2)), ` (${rank.toLocaleString("en")})`];
  const [best, ...rivals] = step.pairs;
  const others = rivals.slice(0, RIVALS).flatMap((rival, at) => [at ? ", " : "Next in line: ", ...pair(rival)]);
  return ["The pair of lowest rank is ", ...pair(best), ". It becomes ", piece, ".", element("br"), ...others];
}

export class MergesView {
  trace = { words: [], steps: [] };

  // `chosen` returns the tokenizers that are switched on.
  constructor(dom, chosen) {
    Object.assign(this, { dom, chosen });
    const part = (name) => dom.querySelector(`.merges-${name}`);
    [this.word, this.menu, this.slider, this.row, this.says] = ["word", "tokenizer", "slider", "row", "says"].map(part);
    [this.back, this.next] = [part("back"), part("next")];
    this.word.oninput = this.menu.onchange = this.update;
    this.slider.oninput = () => this.#show(this.slider.valueAsNumber);
    this.back.onclick = () => this.#show(this.slider.valueAsNumber - 1);
    this.next.onclick = () => this.#show(this.slider.valueAsNumber + 1);
  }

  offer(wanted = this.menu.value) {
    this.menu.replaceChildren(...this.chosen().map(({ title, name }) => new Option(title, name, false, name === wanted)));
  }

  update = oneAtATime(async () => {
    const choice = this.chosen().find(({ name }) => name === this.menu.value);
    this.#load({ words: [], steps: [] });
    this.says.textContent = choice ? "Loading…" : "";
    try {
      if (choice) this.#load(await choice.tokenizer.ask("steps", this.word.value));
    } catch (error) {
      this.says.textContent = error.message;
    }
  });

  #load(trace) {
    this.trace = trace;
    this.slider.max = trace.steps.length;
    this.#show(0);
  }

  #show(wanted) {
    const { steps } = this.trace;
    const done = Math.max(0, Math.min(wanted, steps.length));
    const words = structuredClone(this.trace.words);
    for (const { word, at, count, piece } of steps.slice(0, done)) words[word].splice(at, count, piece);
    const step = steps[done];
    const chips = words.flatMap((symbols, word) =>
      symbols.map((symbol, at) => {
        const drawn = chip(symbol);
        drawn.classList.toggle("starts-word", at === 0 && word > 0);
        drawn.classList.toggle("ringed", step?.word === word && at >= step.at && at < step.at + step.count);
        return drawn;
      }),
    );
    this.row.replaceChildren(inReadingOrder(words.flat(), chips));
    const heading = element("strong", {}, step ? `Step ${done + 1} of ${steps.length}. ` : "Done. ");
    const says = step ? explanation(step, words[step.word]) : [`The result is ${counted(chips.length, "token")}.`];
    this.says.replaceChildren(heading, ...says);
    this.slider.value = done;
    this.back.ariaDisabled = done === 0;
    this.next.ariaDisabled = !step;
  }
}
