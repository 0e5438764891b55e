// The messages that come before the reader's text, for a chat model's template.
import { element } from "../_static/element.js";

export const ROLES = ["system", "user", "assistant"];

export class Chat {
  constructor(dom, onChange) {
    Object.assign(this, { dom, onChange });
    this.list = dom.querySelector(".chat-messages");
    this.promptBox = dom.querySelector(".chat-prompted");
    this.addButton = dom.querySelector(".chat-add");
    this.addButton.onclick = () => {
      const last = this.earlier.at(-1)?.role;
      this.#add({ role: last === "user" ? "assistant" : last ? "user" : "system", content: "" }).focus();
      onChange();
    };
    dom.addEventListener("input", onChange);
  }

  get earlier() {
    return Array.from(this.list.children, ({ children: [role, content] }) => ({ role: role.value, content: content.value }));
  }

  get prompted() {
    return this.promptBox.checked;
  }

  restore({ earlier, prompted }) {
    this.list.replaceChildren();
    earlier.forEach((message) => this.#add(message));
    this.promptBox.checked = prompted;
    this.dom.open = earlier.length > 0;
  }

  // Returns the new message's text field.
  #add({ role, content }) {
    const roles = element("select", { ariaLabel: "Who speaks" }, ...ROLES.map((name) => new Option(name, name, false, name === role)));
    const field = element("textarea", { ariaLabel: "Earlier message", rows: 1, dir: "auto", spellcheck: false, value: content });
    const remove = element("button", { type: "button" }, "Remove");
    const row = this.list.appendChild(element("div", { className: "playground-row" }, roles, field, remove));
    remove.onclick = () => {
      row.remove();
      this.addButton.focus();
      this.onChange();
    };
    return field;
  }
}
