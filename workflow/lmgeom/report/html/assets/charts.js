// Drawing a chart with Plotly.

const NARROW = 520;
const touch = matchMedia("(any-pointer: coarse)").matches;

// The run, what the chart shows, and what the menus above it have chosen.
function fileName(box) {
  const chosen = [];
  for (let view = box; (view = view.parentElement.closest(".view")); ) chosen.unshift(view.dataset.name);
  const name = [document.querySelector("h1").textContent, box.ariaLabel, ...chosen].join(" ");
  return name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu).join("-").slice(0, 150);
}

// A legend stands above its chart, or beside it if the layout has one and there is room.
function legendFor(box, { legend, height }, data) {
  const above = { orientation: "h", x: 0, y: 1, yanchor: "bottom" };
  if (!legend) return { legend: above };
  if (box.clientWidth >= NARROW) return { legend };
  height = Math.min(height, box.clientWidth) + 20 * data.length;
  box.style.height = `${height}px`;
  return { height, legend: { ...above, maxheight: height } }; // one that scrolls would catch a swipe
}

async function drawChart(box, { data, layout }) {
  const style = getComputedStyle(document.body);
  const axis = { automargin: true, gridcolor: "#eceae5", zeroline: false, title: { standoff: 8 } };
  const template = {
    layout: {
      font: { family: style.fontFamily, size: 12, color: style.color },
      margin: { l: 8, r: 8, t: 8, b: 8 },
      paper_bgcolor: "#fff",
      hovermode: "closest",
      hoverlabel: { namelength: -1 },
      dragmode: touch ? false : "zoom", // a swipe scrolls the page
      xaxis: axis,
      yaxis: axis,
    },
  };
  const config = {
    displaylogo: false,
    modeBarButtons: [touch ? ["toImage"] : ["resetScale2d", "toImage"]],
    toImageButtonOptions: { format: "svg", filename: fileName(box), width: null, height: null },
  };
  await Plotly.newPlot(box, data, { template, ...layout, ...legendFor(box, layout, data) }, config);
  new ResizeObserver(() => box.clientWidth && Plotly.Plots.resize(box)).observe(box);
}
