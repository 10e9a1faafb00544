// The charts. Plotly reads tags in a label, so every piece of a user's text passes through `label`.

const COLOURS = [
  "#1f6fb4", "#e8710a", "#2c9446", "#cf3434", "#8455b8", "#12a3b4", "#d6499e", "#8c5a3c", "#a3a012",
  "#3b3f99", "#e0a800", "#0b6b5d", "#f08080", "#6fa8dc", "#7a1f4b", "#78b84a", "#b48ee0", "#4d5b66",
];
const GREY = "#a8b0b8";
const INK = "#1c2128";
const FONT = "Helvetica, Arial, sans-serif";

const themeColour = (theme) => (theme === null ? GREY : COLOURS[theme % COLOURS.length]);
const label = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

async function draw(box, name, traces, layout, onTerm) {
  const saving = (format, icon, scale) => ({
    name: `Save as ${format.toUpperCase()}`,
    icon,
    click: () => Plotly.downloadImage(box, { format, scale, filename: name, width: null, height: null }),
  });
  const buttons = [saving("svg", Plotly.Icons.disk, 1), saving("png", Plotly.Icons.camera, 4)];
  const base = { font: { family: FONT, size: 13, color: INK }, hovermode: "closest", showlegend: false, dragmode: false };
  const config = { displaylogo: false, showTips: false, modeBarButtons: [buttons] };
  await Plotly.newPlot(box, traces, { ...base, ...layout }, config);
  if (onTerm) box.on("plotly_click", ({ points }) => onTerm(points[0].customdata));
}

async function drawBars(box, terms, most, onTerm) {
  const bars = (counts, opacity) => ({
    type: "bar",
    orientation: "h",
    x: counts,
    y: terms.map((_, place) => place),
    customdata: terms.map((term) => term.number),
    marker: { color: terms.map((term) => themeColour(term.theme)), opacity },
    hovertext: terms.map((term) => `${label(term.name)}: ${term.documents} papers, a keyphrase of ${term.asKeyphrase}`),
    hoverinfo: "text",
  });
  const counts = terms.map((term) => term.documents);
  const all = { ...bars(counts, 0.4), text: counts.map(String), textposition: "outside", cliponaxis: false };
  const room = Math.min(215, box.clientWidth / 2);
  const ticktext = terms.map((term) => `${label(shortened(term.name, Math.floor(room / 6.6)))} `);
  await draw(box, "terms", [all, bars(terms.map((term) => term.asKeyphrase), 1)], {
    barmode: "overlay",
    height: 66 + 23 * terms.length,
    margin: { l: room, r: 40, t: 22, b: 44 },
    xaxis: { range: [0, most], title: { text: "papers" }, gridcolor: "#eaeef2", zeroline: false },
    yaxis: { range: [terms.length - 0.5, -0.5], tickvals: all.y, ticktext },
  }, onTerm);
  box.addEventListener("click", (event) => {
    const tick = event.target.closest(".ytick");
    if (tick) onTerm(terms[[...box.querySelectorAll(".ytick")].indexOf(tick)].number);
  });
  for (const tick of box.querySelectorAll(".ytick text")) Object.assign(tick.style, { pointerEvents: "all", cursor: "pointer" });
}

// One small panel for each series, which has a `name`, perhaps a term's `number`, and its share in each of `years`.
function drawShares(box, years, series, colour, onTerm) {
  const columns = Math.min(series.length, box.clientWidth > 480 ? 3 : 2);
  const rows = Math.ceil(series.length / columns);
  const panelWidth = box.clientWidth / columns;
  const dtick = Math.ceil((years.at(-1) - years[0]) / Math.max(1, Math.floor(panelWidth / 85)));
  const layout = {
    height: 20 + 150 * rows,
    margin: { l: 40, r: 16, t: 44, b: 26 },
    font: { family: FONT, size: 11, color: INK },
    grid: { rows, columns, pattern: "independent", xgap: 0.3, ygap: 0.42 },
    annotations: [],
  };
  const traces = series.map(({ name, number, shares }, place) => {
    const own = place ? place + 1 : "";
    layout[`xaxis${own}`] = { tickformat: "d", tick0: years[0], dtick, showgrid: false, ticks: "outside", ticklen: 3 };
    layout[`yaxis${own}`] = { tickformat: "~%", rangemode: "tozero", nticks: 4, gridcolor: "#eaeef2" };
    layout.annotations.push({
      text: label(shortened(name, Math.floor(panelWidth / 6.8))),
      font: { size: 13 },
      showarrow: false,
      ...{ xref: `x${own} domain`, x: 0.45, xanchor: "center", yref: `y${own} domain`, y: 1, yanchor: "bottom" },
    });
    return {
      ...{ x: years, y: shares, xaxis: `x${own}`, yaxis: `y${own}` },
      customdata: years.map(() => number),
      mode: "lines+markers",
      line: { color: colour, width: 2 },
      marker: { size: 4 },
      hovertext: years.map((year, at) => `${year}: ${(100 * shares[at]).toFixed(1)}% of the papers`),
      hoverinfo: "text",
    };
  });
  draw(box, "trends", traces, layout, onTerm);
}

async function drawMap(box, data, onTerm) {
  const isWide = box.clientWidth > 720;
  const most = data.terms[0].documents;
  const nodes = data.map.positions.map(([x, y], number) => {
    const term = data.terms[number];
    const weight = Math.sqrt(term.documents / most);
    const size = (isWide ? 1 : 0.65) * (7 + 50 * weight);
    return { term, x: isWide ? x : y, y: isWide ? y : x, size, fontSize: (isWide ? 10 : 9.5) + (isWide ? 10 : 5) * weight };
  });
  const themes = [...data.themes.keys(), null].filter((theme) => nodes.some((node) => node.term.theme === theme));
  const themeOfLink = ([one, other]) => (nodes[one].term.theme === nodes[other].term.theme ? nodes[one].term.theme : null);
  const lines = [null, ...themes.filter((theme) => theme !== null)].map((theme) => {
    const links = data.map.links.filter((link) => themeOfLink(link) === theme);
    const along = (axis) => links.flatMap(([one, other]) => [nodes[one][axis], nodes[other][axis], null]);
    const line = { color: themeColour(theme), width: theme === null ? 0.5 : 0.9 };
    return { x: along("x"), y: along("y"), mode: "lines", line, opacity: 0.25, hoverinfo: "skip", showlegend: false };
  });
  const circles = themes.map((theme) => {
    const own = nodes.filter((node) => node.term.theme === theme);
    return {
      x: own.map((node) => node.x),
      y: own.map((node) => node.y),
      customdata: own.map((node) => node.term.number),
      name: theme === null ? "no theme" : label(shortened(data.themes[theme].name, 64)),
      mode: "markers",
      marker: { size: own.map((node) => node.size), color: themeColour(theme), opacity: 0.5, line: { width: 0 } },
      hovertext: own.map((node) => `${label(node.term.name)}: ${node.term.documents} papers`),
      hoverinfo: "text",
    };
  });
  const names = {
    x: nodes.map((node) => node.x),
    y: nodes.map((node) => node.y),
    mode: "text",
    text: nodes.map(() => " "),
    textfont: { size: nodes.map((node) => node.fontSize), color: INK },
    hoverinfo: "skip",
    showlegend: false,
  };
  const axis = (name, margin) => {
    const [low, high] = [Math.min(...names[name]), Math.max(...names[name])];
    const extra = margin * (high - low || 1);
    return { visible: false, range: [low - extra, high + extra] };
  };
  await draw(box, "map", [...lines, ...circles, names], {
    height: Math.min(isWide ? 780 : 680, 340 + 6 * nodes.length),
    margin: { l: 0, r: 0, t: 10, b: 0 },
    dragmode: isWide ? "zoom" : false,
    showlegend: isWide,
    legend: { orientation: "h", y: 0, yanchor: "top", itemsizing: "constant", itemclick: false, itemdoubleclick: false, font: { size: 12 } },
    xaxis: axis("x", isWide ? 0.07 : 0.16),
    yaxis: axis("y", 0.04),
  }, onTerm);
  const relabel = () => Plotly.restyle(box, { text: [visibleLabels(box, nodes)] }, lines.length + circles.length);
  box.on("plotly_relayout", relabel);
  relabel();
}

// Commoner terms get their labels first, and one that would cover another waits until the map is zoomed.
function visibleLabels(box, nodes) {
  const ruler = document.createElement("canvas").getContext("2d");
  const { width, height } = box.querySelector(".nsewdrag").getBBox();
  const pixel = (value, [low, high], length) => ((value - low) / (high - low)) * length;
  const taken = [];
  return nodes.map((node) => {
    const text = shortened(node.term.name, 36);
    ruler.font = `${node.fontSize}px ${FONT}`;
    const own = {
      x: pixel(node.x, box.layout.xaxis.range, width),
      y: pixel(node.y, box.layout.yaxis.range, height),
      width: ruler.measureText(text).width + 6,
      height: node.fontSize + 1,
    };
    const covers = (other) =>
      2 * Math.abs(own.x - other.x) < own.width + other.width && 2 * Math.abs(own.y - other.y) < own.height + other.height;
    if (taken.some(covers) || own.x < own.width / 2 || own.x > width - own.width / 2) return "";
    taken.push(own);
    return label(text);
  });
}
