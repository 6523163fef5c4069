// Searching the clusters, and reading the strays of one.

const MOST_ROWS = 100;
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const tag = (text) => element("span", { className: "tag" }, text);
const named = (name, kind) => (kind === "word" ? `the word “${name}”` : name);

function straysOf(cluster) {
  const parts = [element("h4", {}, cluster.cluster, tag(cluster.type || cluster.kind))];
  if (!cluster.strays) return [...parts, element("p", {}, `None of its ${count(cluster.size)} members strays.`)];
  const takers = cluster.takers.map(([name, kind, taken]) => `${count(taken)} to ${named(name, kind)}`).join(", ");
  const quoted = cluster.quotes.length < cluster.strays ? ` Quoted here: ${cluster.quotes.length}.` : "";
  const share = `${count(cluster.strays)} of ${count(cluster.size)} members stray, among them ${takers}.`;
  const quotes = cluster.quotes.map(([before, mention, after, name, kind]) =>
    element("blockquote", {}, before, element("mark", {}, mention), after, element("footer", {}, "Taken by ", named(name, kind))),
  );
  return [...parts, element("p", {}, share, quoted), ...quotes];
}

function drawSearch(box, clusters) {
  const [input, body, panel] = ["input", "tbody", ".strays"].map((part) => box.querySelector(part));
  for (const cluster of clusters) {
    cluster.name = folded(cluster.cluster);
    cluster.terms = `${cluster.name}\n${folded(cluster.type)}`;
  }
  let ordered = clusters;

  function row(cluster) {
    const figures = [count(cluster.size), percent(cluster.cohesion), percent(cluster.leave_one_out), count(cluster.strays)];
    const made = element(
      "tr",
      {},
      element("td", {}, element("button", {}, cluster.cluster), cluster.kind === "word" ? tag("word") : ""),
      ...figures.map((figure) => element("td", { className: "number" }, figure)),
    );
    made.addEventListener("click", () => {
      for (const other of body.rows) other.ariaCurrent = other === made ? "true" : null;
      panel.replaceChildren(...straysOf(cluster));
      panel.scrollTop = 0;
    });
    return made;
  }

  function list() {
    const query = folded(input.value.trim());
    const found = ordered.filter(({ terms }) => terms.includes(query));
    found.sort((a, b) => (b.name === query) - (a.name === query));
    const shown = found.length > MOST_ROWS ? `; the first ${MOST_ROWS} are listed` : "";
    box.querySelector("[role=status]").textContent = `${count(found.length)} of ${count(clusters.length)} clusters${shown}`;
    body.replaceChildren(...found.slice(0, MOST_ROWS).map(row));
    panel.replaceChildren();
    body.rows[0]?.click();
  }

  onSort(box.querySelector("table"), ({ dataset: { key } }, direction) => {
    ordered = [...clusters].sort((a, b) => compare(a[key], b[key], direction));
    list();
  });
  input.addEventListener("input", list);
  list();
}
