// Stepping through pairs, each drawn as two rows of tokens and the links between them.

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function alignment({ tokens1, tokens2, links }, scale) {
  const ruler = element("canvas").getContext("2d");
  ruler.font = `14px ${getComputedStyle(document.body).fontFamily}`;
  // A special token is shown, as a dot, only if the method gives it weight.
  const rows = [tokens1, tokens2].map((tokens, side) => {
    let end = 0;
    const texts = tokens.map((token, place) => token || (links.some((link) => link[side] === place) ? "·" : ""));
    const centres = texts.map((text) => {
      const room = text ? ruler.measureText(text).width + 9 : 0;
      return (end += room) - room / 2;
    });
    return { texts, centres, end };
  });
  const width = Math.max(...rows.map((row) => row.end));
  const x = (side, place) => (rows[side].centres[place] * width) / rows[side].end;
  const heaviest = Math.max(...links.map((link) => link[2]));
  const weight = (side, place) => links.reduce((sum, link) => sum + (link[side] === place) * link[2], 0);
  const lines = links.map(([a, b, mass, cost, matched, change]) => {
    const colour = `color-mix(in oklab, var(--orange) ${100 * Math.min(change / scale, 1)}%, var(--blue))`;
    const outcome = matched ? `change in attention ${change}` : "no good match";
    return shape(
      "path",
      {
        d: `M${x(0, a)} 22C${x(0, a)} 65 ${x(1, b)} 65 ${x(1, b)} 108`,
        class: matched ? "matched" : "unmatched",
        style: matched ? `stroke: ${colour}` : "",
        "stroke-width": 1 + (matched ? 2.4 : 0.8) * (mass / heaviest),
        opacity: Math.max(0.06, mass / Math.min(weight(0, a), weight(1, b))), // slivers of a token fade
      },
      shape("title", {}, `${rows[0].texts[a]} – ${rows[1].texts[b]}: cost ${cost}, ${outcome}`),
    );
  });
  const words = rows.flatMap(({ texts }, side) =>
    texts.map((text, place) => shape("text", { x: x(side, place), y: side ? 124 : 15 }, text)),
  );
  const style = `max-width: ${1.15 * width}px; min-width: ${0.75 * width}px`;
  return shape("svg", { viewBox: `0 0 ${width} 130`, style }, ...lines, ...words);
}

function drawPairs(box, { pairs, scale }) {
  let place = 0;
  function step(by) {
    place = (place + by + pairs.length) % pairs.length;
    const pair = pairs[place];
    box.querySelector("[role=status]").textContent =
      `${place + 1} of ${pairs.length} · id ${pair.id} · gold ${pair.gold} · ` +
      `distance ${pair.distance.toFixed(3)}; ${percent(pair.closer)} of pairs are closer`;
    box.querySelectorAll(".sentence").forEach((line, side) => (line.textContent = pair[`sentence${side + 1}`]));
    box.querySelector(".scroll").replaceChildren(alignment(pair, scale));
  }
  box.querySelector(".previous").addEventListener("click", () => step(-1));
  box.querySelector(".next").addEventListener("click", () => step(1));
  step(0);
}
