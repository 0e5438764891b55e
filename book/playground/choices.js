// Which tokenizers are switched on. Each is loaded when it is chosen, and its worker ends when it is not.
import { RemoteTokenizer } from "./remote.js";

const MOST_MEGABYTES = 20;
export const OWN = "own";

export class Choices {
  #loaded = new Map();

  constructor(dom, onChange) {
    this.boxes = [...dom.querySelectorAll("input[type=checkbox]")];
    this.ownBox = this.boxes.find((box) => box.value === OWN);
    this.problem = dom.querySelector("[role=alert]");
    this.onChange = onChange;
    for (const box of this.boxes) box.onchange = () => this.choose(this.names);
    const picker = dom.querySelector("input[type=file]");
    dom.querySelector(".playground-open").onclick = () => picker.click();
    picker.onchange = async () => {
      const [file] = picker.files;
      if (file) await this.#open(file);
      picker.value = ""; // so that the same file can be opened again, once it is corrected
    };
  }

  get names() {
    return this.boxes.filter((box) => box.checked).map((box) => box.value);
  }

  // A {name, title, about, tokenizer} for each, in the order of the boxes.
  get chosen() {
    return this.names.map((name) => this.#loaded.get(name));
  }

  choose(names) {
    for (const box of this.boxes) {
      const name = box.value;
      box.checked = names.includes(name) && (name !== OWN || Boolean(this.file));
      if (!box.checked) this.#close(name);
      else if (!this.#loaded.has(name)) this.#add(box, new RemoteTokenizer(name === OWN ? this.file : name));
    }
    this.onChange();
  }

  #add(box, tokenizer) {
    const about = document.getElementById(`playground-about-${box.value}`).content.cloneNode(true);
    this.#loaded.set(box.value, { name: box.value, title: box.labels[0].textContent.trim(), about, tokenizer });
  }

  #close(name) {
    this.#loaded.get(name)?.tokenizer.close();
    this.#loaded.delete(name);
  }

  // A file that fails leaves the one before it in place.
  async #open(file) {
    this.problem.textContent = "";
    let tokenizer;
    try {
      if (file.size > MOST_MEGABYTES * 1e6) {
        throw new Error(`It is larger than ${MOST_MEGABYTES} MB, the most that this page opens. Load it in a notebook.`);
      }
      file = new File([await file.arrayBuffer()], file.name); // a copy, since the one on disk may change
      tokenizer = new RemoteTokenizer(file);
      await tokenizer.size;
    } catch (error) {
      tokenizer?.close();
      this.problem.textContent = `${file.name} cannot be opened. ${error.message}`;
      return;
    }
    this.file = file;
    this.ownBox.labels[0].hidden = false;
    this.ownBox.nextElementSibling.textContent = file.name;
    this.#close(OWN);
    this.#add(this.ownBox, tokenizer);
    this.choose([...this.names, OWN]);
  }
}
