// Bring the front page's playground to life. Its markup is in templates/playground.html.
import { counted } from "../_static/counted.js";
import { Card } from "./card.js";
import { Chat } from "./chat.js";
import { Choices, OWN } from "./choices.js";
import { copyButton } from "./copy-button.js";
import { LanguagesView } from "./languages.js";
import { fromHash, toHash } from "./link.js";
import { MergesView } from "./merges.js";

const MOST_CHARACTERS = 50_000;
const CHAT_MODEL = "smollm2";
const LINK_DELAY_MS = 400; // browsers limit how often a page may change its address

const dom = document.getElementById("playground");
const part = (name) => dom.querySelector(`.playground-${name}`);
const boxes = (name) => [...dom.querySelectorAll(`input[name=${name}]`)];
const ticked = (name) => boxes(name).filter((box) => box.checked).map((box) => box.value);
const lengthOf = (text) => [...text].length;

const field = part("text");
const choices = new Choices(part("choices"), onChoice);
const chat = new Chat(part("chat"), showTokens);
const merges = new MergesView(part("merges"), () => choices.chosen);
const languages = new LanguagesView(part("languages"), () => choices.chosen, showText);
let cards = [];
let linkTimer;

function state() {
  return {
    text: field.value,
    tokenizers: choices.names,
    view: ticked("view")[0],
    word: merges.word.value,
    stepped: merges.menu.value,
    article: languages.menu.value,
    shown: ticked("show"),
    earlier: chat.earlier,
    prompted: chat.prompted,
  };
}

function restore(link) {
  const wanted = { ...state(), ...link };
  field.value = wanted.text;
  merges.word.value = wanted.word.slice(0, merges.word.maxLength);
  for (const box of boxes("view")) if (box.value === wanted.view) box.checked = true;
  for (const option of languages.menu.options) if (option.value === wanted.article) option.selected = true;
  for (const box of boxes("show")) box.checked = wanted.shown.includes(box.value);
  chat.restore(wanted);
  choices.choose(wanted.tokenizers);
  merges.offer(wanted.stepped);
  if (wanted.tokenizers.includes(OWN) && !choices.file) {
    choices.problem.textContent = "This link was made with a tokenizer.json, which a link cannot hold. Open the file to see its tokens.";
  }
  showView();
}

const address = () => new URL(toHash(state()), location.href).href;

function keepInAddress() {
  clearTimeout(linkTimer);
  linkTimer = setTimeout(() => input() && history.replaceState(null, "", address()), LINK_DELAY_MS);
}

// What the cards encode, or null if it is too long.
function input() {
  const { text, earlier, prompted } = state();
  const length = lengthOf(text + earlier.map(({ content }) => content).join(""));
  return length > MOST_CHARACTERS ? null : { text, earlier, prompted };
}

function showTokens() {
  const bytes = new Blob([field.value]).size;
  part("size").textContent = `${counted(lengthOf(field.value), "character")}, ${counted(bytes, "byte")}`;
  part("too-long").textContent = input() ? "" : `The playground takes at most ${counted(MOST_CHARACTERS, "character")}. Shorten the text.`;
  for (const card of cards) card.update();
}

function showView() {
  const [view] = ticked("view");
  for (const box of boxes("view")) part(box.value).hidden = box.value !== view;
  if (view === "merges") merges.update();
  if (view === "languages") languages.update();
}

// The reader's own text and view stay in the history, so that Back returns to them.
function showText(text) {
  history.replaceState(null, "", address());
  restore({ text, view: "tokens" });
  history.pushState(null, "", address());
  field.scrollIntoView({ block: "nearest" });
}

function onChoice() {
  cards = choices.chosen.map((choice) => cards.find((card) => card.choice === choice) ?? new Card(choice, input));
  part("cards").replaceChildren(...cards.map((card) => card.dom));
  part("none").hidden = cards.length > 0;
  chat.dom.hidden = !choices.names.includes(CHAT_MODEL);
  merges.offer();
  showTokens();
  showView();
}

function followLink() {
  const link = fromHash(location.hash);
  if (link) restore(link);
}

field.oninput = showTokens;
for (const box of boxes("view")) box.onchange = showView;
for (const example of dom.querySelectorAll("[data-text]")) example.onclick = () => showText(example.dataset.text);
for (const event of ["input", "change", "click"]) dom.addEventListener(event, keepInAddress);
// The theme has keys of its own: an arrow would turn the page.
dom.addEventListener("keydown", (event) => event.stopPropagation());
addEventListener("hashchange", followLink);
part("bar").append(copyButton("Copy link", address));
restore(fromHash(location.hash));
if (field.value !== field.defaultValue) keepInAddress(); // it may have been typed before this script came
