// Searching the clusters, and reading the strays of one.

const MOST_ROWS = 100;
// Without accents, capitals, full stops and apostrophes, so that "DC" finds "D.C.".
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f.'’]/g, "").toLowerCase();
const wordsOf = (text) => folded(text).split(/[\s,_/()\p{Pd}]+/u).filter(Boolean);
const tag = (text) => element("span", { className: "tag" }, text);
const named = (name, kind) => (kind === "word" ? `the word “${name}”` : name);

// Every word of the query, in any order, is part of the name or a whole word of the type.
// Lower is better: the name itself, whole words of it, their beginnings, and then the rest.
function fit({ words, typeWords }, query) {
  const all = (test) => query.every((part) => words.some((word) => test(word, part)));
  if (all((word, part) => word === part)) return words.length === query.length ? 0 : 1;
  if (all((word, part) => word.startsWith(part))) return 2;
  return query.every((part) => typeWords.includes(part) || words.some((word) => word.includes(part))) ? 3 : null;
}

function straysOf(cluster) {
  const parts = [element("h4", {}, cluster.cluster, tag(cluster.type || cluster.kind))];
  if (!cluster.strays) return [...parts, element("p", {}, `By leave-one-out, none of its ${count(cluster.size)} members strays.`)];
  const takers = cluster.takers.map(([name, kind, taken]) => `${count(taken)} to ${named(name, kind)}`).join(", ");
  const quoted = cluster.quotes.length < cluster.strays ? ` Quoted here: ${cluster.quotes.length}.` : "";
  const share = `By leave-one-out, ${count(cluster.strays)} of ${count(cluster.size)} members stray, among them ${takers}`;
  const quotes = cluster.quotes.map(([before, mention, after, name, kind]) =>
    element("blockquote", {}, before, element("mark", {}, mention), after, element("footer", {}, "Taken by ", named(name, kind))),
  );
  return [...parts, element("p", {}, share.replace(/\.?$/, "."), quoted), ...quotes];
}

function drawSearch(box, clusters) {
  const [input, body, panel] = ["input", "tbody", ".strays"].map((part) => box.querySelector(part));
  for (const cluster of clusters) {
    cluster.words = wordsOf(cluster.cluster);
    cluster.typeWords = wordsOf(cluster.type);
  }
  let ordered = clusters;
  box.querySelector("th").classList.add("name");

  function row(cluster) {
    const figures = [count(cluster.size), percent(cluster.cohesion), percent(cluster.leave_one_out), count(cluster.strays)];
    const made = element(
      "tr",
      {},
      element("td", { className: "name" }, element("button", {}, cluster.cluster), cluster.kind === "word" ? tag("word") : ""),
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
    const query = wordsOf(input.value);
    for (const cluster of clusters) cluster.fit = fit(cluster, query);
    const found = ordered.filter((cluster) => cluster.fit !== null);
    if (ordered === clusters) found.sort((a, b) => a.fit - b.fit);
    const shown = found.length > MOST_ROWS ? `; the first ${MOST_ROWS} are listed` : "";
    box.querySelector("[role=status]").textContent = `${count(found.length)} of ${count(clusters.length)} clusters${shown}`;
    body.replaceChildren(...found.slice(0, MOST_ROWS).map(row));
    panel.replaceChildren();
    body.rows[0]?.click();
  }

  onSort(box.querySelector("table"), ({ dataset: { key } }, direction) => {
    ordered = direction ? [...clusters].sort((a, b) => compare(a[key], b[key], direction)) : clusters;
    list();
  });
  input.addEventListener("input", list);
  list();
}
