// Menus, sorting, and when to draw. Text reaches the page through `element`, never as markup.

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const count = (number) => number.toLocaleString("en");
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const collator = new Intl.Collator("en", { numeric: true });

// Missing values come last in either direction.
function compare(a, b, direction) {
  if (a === null || b === null) return (a === null) - (b === null);
  return direction * (typeof a === "number" ? a - b : collator.compare(a, b));
}

// Calls `sort(heading, direction)`. Numbers start with the largest; a third click gives direction 0.
function onSort(table, sort) {
  const headings = [...table.tHead.rows[0].cells];
  for (const heading of headings) {
    const states = ["ascending", "descending"];
    if (heading.classList.contains("number")) states.reverse();
    heading.addEventListener("click", () => {
      const state = states[states.indexOf(heading.ariaSort) + 1] ?? null;
      for (const other of headings) other.ariaSort = other === heading ? state : null;
      sort(heading, { ascending: 1, descending: -1 }[state] ?? 0);
    });
  }
}

// An interval sorts by its first number, and a ratio by its last.
function cellValue(cell) {
  const text = cell.textContent;
  if (text === "–") return null;
  if (!cell.classList.contains("number")) return text;
  const plain = text.replaceAll("−", "-").replace(/[,[]/g, "");
  const [left, right] = plain.split(":").map(parseFloat);
  return right === undefined ? left : right / left;
}

for (const table of document.querySelectorAll("table.sortable")) {
  const rows = [...table.tBodies[0].rows];
  onSort(table, ({ cellIndex }, direction) => {
    const value = (row) => cellValue(row.cells[cellIndex]);
    const sorted = direction ? [...rows].sort((a, b) => compare(value(a), value(b), direction)) : rows;
    table.tBodies[0].append(...sorted);
  });
}

const menus = [...document.querySelectorAll(".choice select")];
for (const menu of menus) {
  menu.addEventListener("change", () => {
    const top = menu.getBoundingClientRect().top;
    for (const other of menus.filter(({ dataset }) => dataset.label === menu.dataset.label)) {
      const place = [...other.options].findIndex(({ value }) => value === menu.value);
      if (place < 0) continue;
      other.selectedIndex = place;
      const views = other.closest(".choice").querySelectorAll(":scope > .view");
      views.forEach((view, index) => (view.hidden = index !== place));
    }
    scrollBy(0, menu.getBoundingClientRect().top - top); // a view above may have changed its height
  });
}

// Nothing is parsed or drawn until it is about to be seen, or printed.
const drawers = { chart: drawChart, heads: drawHeads, pairs: drawPairs, search: drawSearch };
const watcher = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => draw(entry.target)),
  { rootMargin: "400px" },
);

function draw(box) {
  watcher.unobserve(box);
  const source = box.querySelector(":scope > script");
  source?.remove();
  if (source) drawers[box.dataset.draw](box, JSON.parse(source.textContent));
}

const boxes = [...document.querySelectorAll("[data-draw]")];
boxes.forEach((box) => watcher.observe(box));
addEventListener("beforeprint", () => boxes.filter((box) => box.offsetParent).forEach(draw));
