// What the same sentence costs in other languages.
import { element } from "../_static/element.js";
import { fetchData } from "./fetch-data.js";
import { oneAtATime } from "./remote.js";

function cell({ tokens, isLossy }, english, most) {
  const premium = isLossy ? "text lost" : `${(tokens / english).toFixed(1)}×`;
  const count = element(isLossy ? "s" : "b", {}, tokens.toLocaleString("en"));
  const drawn = element("td", {}, count, " ", element("small", {}, premium));
  drawn.style.setProperty("--bar", isLossy ? "0%" : `${(100 * tokens) / most}%`);
  return drawn;
}

export class LanguagesView {
  // `chosen` returns the tokenizers that are switched on, and `showText` puts a text into the playground.
  constructor(dom, chosen, showText) {
    Object.assign(this, { dom, chosen, showText });
    const part = (name) => dom.querySelector(`.languages-${name}`);
    [this.menu, this.sentence, this.table] = ["article", "sentence", "table"].map(part);
    this.menu.onchange = this.update;
  }

  update = oneAtATime(async () => {
    try {
      this.articles ??= await fetchData("languages");
      const texts = this.articles[this.menu.value];
      this.sentence.textContent = `“${texts.English}”`;
      const chosen = this.chosen();
      const counts = await Promise.all(chosen.map(({ tokenizer }) => tokenizer.ask("count", Object.values(texts))));
      this.#show(texts, chosen, counts);
    } catch (error) {
      this.sentence.textContent = error.message;
      this.table.replaceChildren();
    }
  });

  #show(texts, chosen, counts) {
    const most = Math.max(...counts.flat().map(({ tokens }) => tokens));
    const titles = ["Language", ...chosen.map(({ title }) => title)].map((title) => element("th", { scope: "col" }, title));
    const rows = Object.entries(texts).map(([language, text], row) => {
      const name = element("button", { type: "button", onclick: () => this.showText(text) }, language);
      const cells = counts.map((column) => cell(column[row], column[0].tokens, most));
      return element("tr", {}, element("th", { scope: "row" }, name), ...cells);
    });
    this.table.style.setProperty("--columns", titles.length);
    this.table.replaceChildren(element("thead", {}, element("tr", {}, ...titles)), element("tbody", {}, ...rows));
  }
}
