// Appended to a report by check-in-browser. It leaves what is wrong with the layout in the title.
const flaws = [];
const page = document.documentElement;
if (page.scrollWidth > page.clientWidth) {
  flaws.push("the page scrolls sideways");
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
      flaws.push(`"${words}" is cut off`);
    }
    const other = texts.slice(0, index).find((earlier) => overlap(earlier.box, box));
    if (other) {
      flaws.push(`"${words}" covers "${other.words}"`);
    }
  });
  if (/nan|inf/.test([...plot.querySelectorAll("path")].map((path) => path.getAttribute("d")))) {
    flaws.push("a mark has no place");
  }
}
if (plots.length === 0) {
  flaws.push("there is no plot");
}
document.title = "flaws: " + (flaws.slice(0, 5).join("; ") || `none in ${plots.length} plots`);
