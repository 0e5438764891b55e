// What is wrong with the slide that is showing, in words. Sizes are on a slide of 1280 by 720.
() => {
  const SMALLEST_TEXT = 15; // pixels; small print in an output, such as the id under a token
  const SMALLEST_PICTURE = 0.9; // times its size in the notebook
  const slide = Reveal.getCurrentSlide();
  const frame = slide.querySelector(".frame").getBoundingClientRect();
  const everything = (root) =>
    [...root.querySelectorAll("*")].flatMap((e) => (e.shadowRoot ? [e, ...everything(e.shadowRoot)] : [e]));
  const hasText = (e) => [...e.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const shown = everything(slide.querySelector(".body")).filter((e) => e.checkVisibility());
  const top = slide.querySelector("header").getBoundingClientRect().bottom;
  const faults = new Set();

  for (const element of shown) {
    const box = element.getBoundingClientRect();
    const outside = box.left < frame.left || box.right > frame.right || box.top < top || box.bottom > frame.bottom;
    if (box.width && outside && !slide.querySelector(".scrolling")) faults.add("overflows");
    const clips = getComputedStyle(element).overflowX !== "visible" && !element.matches("input");
    if (clips && element.scrollWidth > element.clientWidth + 1) faults.add("is cut off");
    const size = parseFloat(getComputedStyle(element).fontSize) * element.currentCSSZoom;
    if (hasText(element) && !element.closest("math") && size < SMALLEST_TEXT) faults.add("has tiny text");
    if (element.matches("img") && !element.naturalWidth) faults.add("has a broken picture");
    if (element.matches("img") && element.currentCSSZoom < SMALLEST_PICTURE) faults.add("has a tiny picture");
  }
  if (!shown.some((e) => hasText(e) || e.matches("img"))) faults.add("is empty");
  if (!slide.querySelector(".notes").textContent.trim()) faults.add("has no notes");
  const needsProse = slide.matches(".predict, .idea, .exercise");
  if (needsProse && !slide.querySelector(".notes > :not(.cue)")) faults.add("has no prose in its notes");
  for (const host of slide.querySelectorAll(".tokencourse-play:has(script)")) {
    if (!host.shadowRoot) faults.add("cannot be played with");
  }

  const answer = slide.querySelector(".answer");
  const isHidden = () => getComputedStyle(answer).visibility === "hidden";
  if (answer && !isHidden()) faults.add("shows its answer at once");
  if (answer) Reveal.next();
  if (answer && isHidden()) faults.add("never shows its answer");

  const name = `slide ${Reveal.getIndices().h + 1} (${slide.querySelector("header").innerText.trim()})`;
  return [...faults].map((fault) => `${name} ${fault}`);
}
