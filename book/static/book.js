// Search fetches each page for an excerpt, which a browser forbids when the book is read from disk.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

// Sphinx takes an excerpt from the main element, which in this theme holds the menus too.
function searchOnlyArticles() {
  const toText = Search.htmlToText;
  Search.htmlToText = (html, anchor) => {
    const article = new DOMParser().parseFromString(html, "text/html").querySelector("article");
    article.querySelector(".for-reading")?.remove();
    return toText(`<div role="main">${article.innerHTML}</div>`, anchor);
  };
}

// A phone shows no scroll bar, so say when a formula or a table goes on beyond the edge.
function showThatItScrolls(box) {
  const cue = Object.assign(document.createElement("div"), { className: "scroll-cue", hidden: true });
  cue.append("Scroll sideways for more →");
  const update = () => {
    const beyond = box.scrollWidth - box.clientWidth;
    cue.hidden = beyond <= 1;
    if (!cue.hidden && !cue.isConnected) {
      box.after(cue);
      box.tabIndex = 0; // so that the arrow keys can scroll it
      box.onkeydown = (event) => event.key.startsWith("Arrow") && event.stopPropagation();
    }
    box.classList.toggle("goes-on", beyond - Math.abs(box.scrollLeft) > 1);
  };
  new ResizeObserver(update).observe(box);
  box.addEventListener("scroll", update);
}

// A plot's labels are too small on a phone, so a picture opens at full size, in a box that scrolls.
function letItOpen(picture) {
  const opener = Object.assign(document.createElement("button"), { type: "button", className: "picture-opener" });
  picture.replaceWith(opener);
  opener.append(picture, Object.assign(document.createElement("span"), { textContent: "Open at full size" }));
  opener.onclick = () => {
    const dialog = Object.assign(document.createElement("dialog"), { className: "picture-dialog", ariaLabel: "Picture" });
    const close = Object.assign(document.createElement("button"), { type: "button", textContent: "Close" });
    const large = Object.assign(new Image(), { src: picture.src, alt: picture.alt });
    dialog.append(close, large);
    dialog.onclick = () => dialog.close();
    dialog.onclose = () => dialog.remove();
    dialog.onkeydown = (event) => event.stopPropagation(); // an arrow would turn the page
    document.body.appendChild(dialog).showModal();
  };
}

addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll("article img:not(a img)").forEach(letItOpen);
  if (typeof Search !== "undefined") searchOnlyArticles();
  const boxes = '.formula, .highlight-text pre, .languages-box, .text_html, .pst-scrollable-table-container, [style*="overflow-x"]';
  document.querySelectorAll(`article :is(${boxes})`).forEach(showThatItScrolls);
});
