// The layer × head map, and beside it the α curve of the head that is pointed at or pinned.

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, 0], ArrowDown: [-1, 0] };

async function drawHeads(box, { map, alpha, curves, best }) {
  const [mapBox, alphaBox] = box.querySelectorAll(".chart");
  await Promise.all([drawChart(mapBox, map), drawChart(alphaBox, alpha)]);
  const [{ text: names, z: values, customdata: alphas }] = map.data;
  const places = new Map(names.flatMap((row, y) => row.map((name, x) => [name, [y, x]])));
  let pinned = null;

  function show(head) {
    Plotly.restyle(alphaBox, { y: [curves[head] ?? []], name: head ? `Head ${head}` : "" }, 2);
  }

  function pin(head) {
    pinned = head;
    const [y, x] = places.get(head) ?? [];
    const frame = { type: "rect", x0: x - 0.5, x1: x + 0.5, y0: y - 0.5, y1: y + 0.5, line: { color: "#d55e00", width: 3 } };
    Plotly.relayout(mapBox, { shapes: head ? [frame] : [] });
    box.querySelector("[role=status]").textContent = head
      ? `Head ${head} is pinned: ${values[y][x].toFixed(4)} at α ${alphas[y][x]}.`
      : "";
    show(head);
  }

  mapBox.on("plotly_hover", ({ points: [{ text }] }) => show(text));
  mapBox.on("plotly_unhover", () => show(pinned));
  mapBox.on("plotly_click", ({ points: [{ text }] }) => pin(text));
  mapBox.addEventListener("keydown", (event) => {
    const step = ARROWS[event.key];
    if (event.key === "Escape") pin(null);
    if (!step) return;
    event.preventDefault();
    if (!pinned) return pin(best);
    let [y, x] = places.get(pinned);
    do [y, x] = [y + step[0], x + step[1]];
    while (names[y]?.[x] === null); // a gap in the map
    pin(names[y]?.[x] ?? pinned);
  });
}
