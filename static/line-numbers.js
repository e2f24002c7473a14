// Numbers the lines of each text area that does not wrap them, since errors cite lines.
// The numbers are its background, so they scroll with the text and leave the page as it is.

/** So that the picture is not made again for each new line. */
const LINES_AT_A_TIME = 100;

/** @param {HTMLTextAreaElement} editor */
function numberLines(editor) {
  const count = (Math.floor(editor.value.split("\n").length / LINES_AT_A_TIME) + 1) * LINES_AT_A_TIME;
  if (editor.dataset.numbered === String(count)) return;
  editor.dataset.numbered = String(count);
  const { lineHeight, paddingTop, paddingLeft } = getComputedStyle(editor);
  const [pitch, top, left] = [lineHeight, paddingTop, paddingLeft].map(parseFloat);
  const numbers = Array.from(
    { length: count },
    (_, line) => `<text x="${left - 10}" y="${top + (line + 0.7) * pitch}">${line + 1}</text>`,
  );
  const size = `width="${left}" height="${top + count * pitch}"`;
  const font = `font-family="monospace" font-size="11" text-anchor="end" fill="#7b8495"`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size} ${font}>${numbers.join("")}</svg>`;
  editor.style.setProperty("--numbers", `url("data:image/svg+xml,${encodeURIComponent(svg)}")`);
}

for (const editor of document.querySelectorAll("textarea")) {
  if (editor.wrap !== "off") continue;
  numberLines(editor);
  editor.addEventListener("input", () => numberLines(editor));
}
