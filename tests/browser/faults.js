// What can be wrong with a page. Each function returns a list of faults, in words.
(() => {
  const everything = (root = document.body) =>
    [...root.querySelectorAll("*")].flatMap((e) => (e.shadowRoot ? [e, ...everything(e.shadowRoot)] : [e]));
  const ownText = (element) =>
    [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.data).join("");
  const withText = () => everything().filter((e) => ownText(e).trim() && e.checkVisibility());
  const parentOf = (element) => element.parentElement ?? element.getRootNode().host;

  const canvas = new OffscreenCanvas(48, 32).getContext("2d", { willReadFrequently: true });
  function drawn(character, font) {
    canvas.clearRect(0, 0, 48, 32);
    canvas.font = `20px ${font}`;
    canvas.fillText(character, 12, 24);
    return canvas.getImageData(0, 0, 48, 32).data;
  }

  // A character that no font has is drawn as the same box as one that Unicode never assigns.
  function glyphs() {
    const used = new Map();
    for (const element of withText()) {
      const rare = ownText(element).match(/[^\0-\x7f\s\p{Default_Ignorable_Code_Point}]/gu) ?? [];
      const font = getComputedStyle(element).fontFamily;
      if (!used.has(font)) used.set(font, new Set());
      for (const character of rare) used.get(font).add(character);
    }
    return [...used].flatMap(([font, characters]) => {
      const box = drawn("\u{10ffff}", font);
      const missing = [...characters].filter((c) => drawn(c, font).every((value, at) => value === box[at]));
      return missing.map((c) => `no glyph for U+${c.codePointAt(0).toString(16)}`);
    });
  }

  // A table, a formula, a lattice or a command's output in the manual may scroll by itself, but only on a phone.
  function width() {
    const scrolls = (e) => e.scrollWidth > e.clientWidth + 1;
    const rigid = "table, .formula, .highlight-text pre, [style^='min-width']";
    const excused = (e) => innerWidth < 600 && (e.matches(rigid) || e.querySelector(rigid));
    const parts = [...document.querySelectorAll("main, main *")].filter(
      (e) => scrolls(e) && getComputedStyle(e).overflowX !== "visible" && e.clientWidth > 1,
    );
    const wide = parts.filter((e) => !e.matches("article *") || !excused(e));
    if (scrolls(document.documentElement)) wide.push(document.body);
    return wide.map((e) => `sideways scroll in ${e.tagName}.${e.className}: ${e.innerText.slice(0, 60)}`);
  }

  function tex() {
    const prose = withText().filter((e) => !e.closest("pre, code, .cell_output") && e.getRootNode() === document);
    return prose.map(ownText).filter((text) => /\\[a-zA-Z([]|\$/.test(text)).map((text) => `raw TeX: ${text}`);
  }

  const channels = (colour) => [...colour.match(/[\d.]+/g).map(Number), 1].slice(0, 4);
  function background(element) {
    if (!element) return [255, 255, 255];
    const [red, green, blue, alpha] = channels(getComputedStyle(element).backgroundColor);
    const behind = alpha === 1 ? [0, 0, 0] : background(parentOf(element));
    return [red, green, blue].map((value, at) => alpha * value + (1 - alpha) * behind[at]);
  }
  function luminance([red, green, blue]) {
    const linear = (value) => (value / 255) ** 2.2;
    return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue) + 0.05;
  }

  // Outputs bring their own colours, which must suit both themes.
  function contrast() {
    const outputs = document.querySelectorAll(".cell_output, .jp-OutputArea-output");
    const texts = [...outputs].flatMap((output) => everything(output));
    return texts.filter((e) => ownText(e).trim() && e.checkVisibility()).flatMap((element) => {
      const ratio = luminance(channels(getComputedStyle(element).color)) / luminance(background(element));
      return Math.max(ratio, 1 / ratio) < 3 ? [`hard to read: ${ownText(element)}`] : [];
    });
  }

  return { glyphs, width, tex, contrast };
})()
