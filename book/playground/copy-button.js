import { element } from "../_static/element.js";

const SHOWN_MS = 2000;

// A button that copies what `text` returns, and says so.
export function copyButton(label, text) {
  const button = element("button", { type: "button", ariaLive: "polite" }, label);
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = label), SHOWN_MS);
    } catch {
      prompt("Copy this:", text()); // a site without HTTPS has no clipboard
    }
  };
  return button;
}
