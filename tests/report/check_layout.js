// Appended to a report by check-in-browser. Writes any layout errors into the page title.
const errors = [];
const page = document.documentElement;
if (page.scrollWidth > page.clientWidth) {
  errors.push("the page scrolls sideways");
}

for (const cell of document.querySelectorAll(".ranking :is(th, td)")) {
  if (cell.scrollWidth > cell.clientWidth + 1) {
    errors.push(`"${cell.textContent.trim()}" overflows its cell`);
  }
}
const barWidths = [...document.querySelectorAll(".ranking td.bar")].map((cell) => cell.clientWidth);
if (Math.max(...barWidths) - Math.min(...barWidths) > 1) {
  errors.push("the rankings give their bars different widths");
}

const overlap = (a, b) =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;

const plots = document.querySelectorAll("svg.plot");
for (const plot of plots) {
  const frame = plot.getBoundingClientRect();
  const texts = [...plot.querySelectorAll("text:not(.stamp)")].map((text) => ({
    words: text.textContent,
    box: text.getBoundingClientRect(),
  }));
  texts.forEach(({ words, box }, index) => {
    if (box.left < frame.left - 2 || box.right > frame.right + 2) {
      errors.push(`"${words}" is cut off`);
    }
    const other = texts.slice(0, index).find((earlier) => overlap(earlier.box, box));
    if (other) {
      errors.push(`"${words}" covers "${other.words}"`);
    }
  });
  if (/nan|inf/.test([...plot.querySelectorAll("path")].map((path) => path.getAttribute("d")))) {
    errors.push("a mark has an invalid coordinate");
  }
}
if (plots.length === 0) {
  errors.push("there is no plot");
}
document.title = "layout errors: " + (errors.slice(0, 5).join("; ") || `none in ${plots.length} plots`);
