// One tokenizer's view of the text: its count, and its pieces with their ids and bytes.
import { counted } from "../_static/counted.js";
import { element } from "../_static/element.js";
import { hex } from "./bytes.js";
import { chip, inReadingOrder } from "./chips.js";
import { copyButton } from "./copy-button.js";
import { oneAtATime } from "./remote.js";

const NOTHING = { ids: [], pieces: [] };
const PAGE = 120; // tokens drawn at a time, so that a long text is as quick as a short one

function firstDifference(before, after) {
  const at = after.findIndex((id, place) => id !== before[place]);
  return at < 0 ? after.length - 1 : at;
}

function losses({ unknown, dropped }) {
  if (unknown) return `${counted(unknown, "unknown token")}: the model cannot read that part of the text.`;
  return dropped ? `The tokenizer left out ${counted(dropped, "symbol")} that its vocabulary lacks.` : "";
}

export class Card {
  result = NOTHING;
  page = 0;

  // `input` returns what to encode now, or null if there is nothing to show.
  constructor(choice, input) {
    Object.assign(this, { choice, input });
    this.dom = document.getElementById("playground-card").content.firstElementChild.cloneNode(true);
    this.dom.dataset.tokenizer = choice.name;
    this.dom.ariaLabel = this.#part("name").textContent = choice.title;
    this.#part("about").append(choice.about);
    this.#part("earlier").onclick = () => this.#turnTo(this.page - 1);
    this.#part("later").onclick = () => this.#turnTo(this.page + 1);
    this.#part("foot").append(copyButton("Copy ids", () => `[${this.result.ids.join(", ")}]`));
    choice.tokenizer.size.then(
      (size) => (this.#part("size").textContent = `${counted(size, "piece")}.`),
      () => {}, // `update` shows the error
    );
  }

  #part(name) {
    return this.dom.querySelector(`.card-${name}`);
  }

  update = oneAtATime(async () => {
    const input = this.input();
    this.dom.hidden = !input;
    if (!input) return;
    try {
      this.#show(await this.choice.tokenizer.ask("encode", input));
    } catch (error) {
      this.#show(NOTHING);
      this.#part("count").textContent = "No result";
      this.#part("note").textContent = error.message;
    }
  });

  // The page follows the edit, wherever in a long text it is.
  #show(result) {
    const changed = firstDifference(this.result.ids, result.ids);
    this.result = result;
    this.#part("count").textContent = counted(result.ids.length, "token");
    this.#part("note").textContent = losses(result);
    this.#turnTo(Math.floor(changed / PAGE));
  }

  #turnTo(page) {
    const { ids, pieces } = this.result;
    const lastPage = Math.ceil(ids.length / PAGE) - 1;
    this.page = Math.max(0, Math.min(page, lastPage));
    const start = this.page * PAGE;
    const shown = pieces.slice(start, start + PAGE);
    const chips = shown.map((piece, at) => this.#chip(piece, ids[start + at]));
    this.#part("tokens").replaceChildren(inReadingOrder(shown, chips));
    this.#part("pages").hidden = lastPage < 1;
    this.#part("range").textContent = `${(start + 1).toLocaleString("en")} to ${(start + shown.length).toLocaleString("en")}`;
    this.#part("earlier").ariaDisabled = this.page === 0;
    this.#part("later").ariaDisabled = this.page === lastPage;
  }

  #chip(piece, id) {
    const drawn = chip(piece, element("small", { className: "chip-id" }, id));
    const { specialIds, prefix } = this.result;
    // A special token stands for no bytes of text, and nor does WordPiece's ##.
    const bytes = prefix && piece.startsWith(prefix) ? piece.slice(prefix.length) : piece;
    if (specialIds.includes(id)) drawn.classList.add("special");
    else drawn.append(element("small", { className: "chip-bytes" }, hex(bytes).join(" ")));
    return drawn;
  }
}
