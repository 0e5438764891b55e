// Only the browser knows its fonts, so each slide is fitted when it is shown.
const TEXT = { largest: 40, largestWithOutput: 34, usual: 28, smallest: 22 }; // pixels
const ZOOM = { largest: 2.8, readable: 1.4, playable: 1.25, smallest: 0.5 }; // times an output's size in a notebook

function fits(body) {
  const outer = body.getBoundingClientRect();
  const within = (part) => {
    const box = part.getBoundingClientRect();
    return box.top >= outer.top - 1 && box.bottom <= outer.bottom + 1;
  };
  const scrolls = (part) => part.clientWidth && part.scrollWidth > part.clientWidth + 1;
  const parts = [body, ...body.querySelectorAll(":scope > *, .highlight, [style*=overflow-x]")];
  return [...body.children].every(within) && !parts.some(scrolls);
}

// Sets a size to the largest value that fits, by halving the range, and returns it.
function enlarge(body, name, unit, low, high) {
  const set = (value) => body.style.setProperty(name, value + unit);
  for (let round = 0; round < 8; round++) {
    const middle = round ? (low + high) / 2 : high;
    set(middle);
    if (fits(body)) low = middle;
    else high = middle;
    if (low === high) break;
  }
  set(low);
  return low;
}

function arrange(body, { style, text, largest = ZOOM.largest }) {
  body.className = `body ${style}`;
  body.style.setProperty("--text", `${text}px`);
  return enlarge(body, "--exhibit", "", ZOOM.smallest, largest);
}

function fit(slide) {
  const body = slide.querySelector(".body");
  if (!body.querySelector(".exhibit")) {
    enlarge(body, "--text", "px", TEXT.smallest, TEXT.largest);
    return;
  }
  // From the plainest to the last resort. A later one is taken only if it gains enough.
  const choices = [
    { style: "", text: TEXT.usual, mustGain: 1 },
    { style: "beside", text: TEXT.usual - 2, mustGain: 1.15 },
    { style: "", text: TEXT.smallest, mustGain: 1.1 },
    { style: "beside", text: TEXT.smallest, mustGain: 1.1 },
    { style: "wrapped", text: TEXT.usual - 2, mustGain: 1.1, largest: 1.6 },
    { style: "columns", text: TEXT.smallest, mustGain: 1.1 },
  ];
  const isPicture = body.querySelector(".exhibit img");
  let best = { zoom: 0 };
  for (const [index, choice] of choices.entries()) {
    if (best.zoom >= ZOOM.readable && !(isPicture && index === 1)) break;
    const zoom = arrange(body, choice);
    if (zoom > best.zoom * choice.mustGain) best = { zoom, choice };
  }
  if (slide.matches(".play") && best.zoom < ZOOM.playable) {
    body.className = "body scrolling";
    body.style.setProperty("--exhibit", ZOOM.readable);
    return;
  }
  arrange(body, best.choice);
  const isBeside = best.choice.style === "beside";
  enlarge(body, "--text", "px", best.choice.text, isBeside ? TEXT.usual : TEXT.largestWithOutput);
}

Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0.02,
  maxScale: 4,
  center: false,
  controls: false,
  hash: true,
  slideNumber: "c/t",
  transition: "none",
  scrollActivationWidth: null,
  totalTime: 50 * 60,
  plugins: [RevealNotes],
});
for (const event of ["ready", "slidechanged"]) Reveal.on(event, () => fit(Reveal.getCurrentSlide()));

// A thing to play with changes its size, and keeps the keys. A clicker's keys must still get through.
const resized = new ResizeObserver(() =>
  requestAnimationFrame(() => {
    const slide = Reveal.getCurrentSlide();
    const body = slide?.querySelector(".body:not(.scrolling)");
    if (body && !fits(body)) fit(slide);
  }),
);
for (const exhibit of document.querySelectorAll(".play .exhibit")) {
  resized.observe(exhibit);
  const turnPage = (event) => {
    const turn = { PageDown: Reveal.next, PageUp: Reveal.prev }[event.key];
    if (!turn) return;
    event.preventDefault();
    event.stopPropagation();
    document.activeElement.blur();
    turn();
  };
  exhibit.addEventListener("keydown", turnPage, { capture: true });
}
