// The map of terms.

const WIDE_MAP = 720; // pixels; a narrower map stands upright
const SAVED_WIDTH = 1200;
const MAP_MARGIN = { l: 0, r: 0, t: 10, b: 0 };
const SMALLEST_TARGET = 14;
const LEGEND_ROW = 20;

async function drawMap(box) {
  const isWide = box.clientWidth > WIDE_MAP;
  const view = mapView(isWide);
  const chart = await drawFigure(box, {
    title: "Map of terms",
    caption: byId("map-note").textContent,
    traces: view.traces,
    layout: { ...view.layout, dragmode: isWide ? "zoom" : false },
    forSaving: (shown) => savedMap(isWide ? shown.layout : null),
  });
  const relabel = () => {
    const size = { width: chart.clientWidth, height: view.layout.height };
    const placed = placeNodes(view.nodes, chart.layout, size);
    layMapTargets(chart, placed);
    return Plotly.restyle(chart, { text: [labelTexts(placed)] }, view.traces.length - 1);
  };
  chart.on("plotly_relayout", relabel);
  box.append(mapLegend(view.themes));
  await relabel();
}

function mapView(isWide) {
  const nodes = data.map.positions.map(([across, down], number) => {
    const term = data.terms[number];
    const weight = Math.sqrt(term.documents / data.terms[0].documents);
    if (isWide) return { term, x: across, y: down, size: 7 + 50 * weight, fontSize: 10.5 + 10 * weight };
    return { term, x: down, y: across, size: 5 + 32 * weight, fontSize: 10.5 + 5 * weight };
  });
  const themes = [...data.themes.keys(), null].filter((theme) => nodes.some((node) => node.term.theme === theme));
  const names = {
    x: nodes.map((node) => node.x),
    y: nodes.map((node) => node.y),
    mode: "text",
    text: nodes.map(() => " "),
    textfont: { size: nodes.map((node) => node.fontSize), color: INK },
    showlegend: false,
  };
  const axis = (values, margin) => {
    const low = Math.min(...values);
    const high = Math.max(...values);
    const extra = margin * (high - low || 1);
    return { visible: false, range: [low - extra, high + extra] };
  };
  const layout = {
    height: Math.min(isWide ? 720 : 680, 340 + 6 * nodes.length),
    margin: MAP_MARGIN,
    xaxis: axis(names.x, isWide ? 0.08 : 0.18),
    yaxis: axis(names.y, 0.05),
  };
  const lines = [...new Set([null, ...themes])].map((theme) => linkTrace(nodes, theme));
  const circles = themes.map((theme) => circleTrace(nodes, theme));
  return { nodes, themes, layout, traces: [...lines, ...circles, names] };
}

// The links within a theme, or for null all others.
function linkTrace(nodes, theme) {
  const themeOf = ([one, other]) => (nodes[one].term.theme === nodes[other].term.theme ? nodes[one].term.theme : null);
  const links = data.map.links.filter((link) => themeOf(link) === theme);
  const along = (axis) => links.flatMap(([one, other]) => [nodes[one][axis], nodes[other][axis], null]);
  const line = { color: themeColour(theme), width: theme === null ? 0.5 : 0.9 };
  return { x: along("x"), y: along("y"), mode: "lines", line, opacity: 0.25, showlegend: false };
}

function circleTrace(nodes, theme) {
  const own = nodes.filter((node) => node.term.theme === theme);
  return {
    x: own.map((node) => node.x),
    y: own.map((node) => node.y),
    name: theme === null ? "no theme" : label(shortened(data.themes[theme].name, 80)),
    mode: "markers",
    marker: { size: own.map((node) => node.size), color: themeColour(theme), opacity: 0.5, line: { width: 0 } },
  };
}

// Each node's place in pixels. Commoner terms get a `name` first, and one that would cover another waits for a zoom.
function placeNodes(nodes, layout, { width, height }) {
  const ruler = document.createElement("canvas").getContext("2d");
  const fraction = (value, [low, high]) => (value - low) / (high - low);
  const taken = [];
  return nodes.map((node) => {
    const x = fraction(node.x, layout.xaxis.range) * width;
    const y = height - fraction(node.y, layout.yaxis.range) * (height - MAP_MARGIN.t);
    const around = (across, down) => ({ left: x - across / 2, top: y - down / 2, width: across, height: down });
    const isInView = x >= 0 && x <= width && y >= MAP_MARGIN.t && y <= height;
    const text = shortened(node.term.name, 40);
    ruler.font = `${node.fontSize}px ${FONT}`;
    const name = around(ruler.measureText(text).width + 6, node.fontSize + 4);
    const fits = isInView && name.left >= 0 && name.left + name.width <= width;
    const isNamed = fits && !taken.some((other) => overlap(name, other));
    if (isNamed) taken.push(name);
    const diameter = Math.max(node.size, SMALLEST_TARGET);
    return { term: node.term, text, isInView, circle: around(diameter, diameter), name: isNamed ? name : null };
  });
}

function overlap(one, other) {
  const isAcross = one.left < other.left + other.width && other.left < one.left + one.width;
  return isAcross && one.top < other.top + other.height && other.top < one.top + one.height;
}

const labelTexts = (placed) => placed.map((node) => (node.name ? label(node.text) : ""));

function layMapTargets(chart, placed) {
  const inView = placed.filter((node) => node.isInView);
  const circle = (node) => Object.assign(termTarget(node.term, node.circle), { className: "circle" });
  const name = (node) => Object.assign(termTarget(node.term, node.name), { className: "name" });
  const buttons = inView.map((node) => (node.name ? name(node) : circle(node)));
  layTargets(chart, buttons, inView.filter((node) => node.name).map(circle));
}

function mapLegend(themes) {
  const entry = (theme) => {
    if (theme === null) return element("span", {}, "no theme");
    return element("button", { onclick: () => openTheme(theme) }, isolated(data.themes[theme].name));
  };
  const items = themes.map((theme) => coloured(element("li", {}, entry(theme)), theme));
  return element("ul", { ariaLabel: "The themes' colours" }, ...items);
}

// A saved map is wide and has its legend inside, whatever the screen. It keeps the zoom of a wide one.
function savedMap(shownLayout) {
  const { nodes, themes, traces, layout } = mapView(true);
  if (shownLayout) {
    layout.xaxis.range = shownLayout.xaxis.range;
    layout.yaxis.range = shownLayout.yaxis.range;
  }
  traces.at(-1).text = labelTexts(placeNodes(nodes, layout, { width: SAVED_WIDTH, height: layout.height }));
  const legendHeight = LEGEND_ROW * (Math.ceil(themes.length / 2) + 2);
  return {
    traces,
    layout: {
      ...layout,
      width: SAVED_WIDTH,
      height: layout.height + legendHeight,
      margin: { ...MAP_MARGIN, b: legendHeight },
      font: { family: FONT, size: 12, color: INK },
      showlegend: true,
      legend: { orientation: "h", y: 0, yanchor: "top", itemsizing: "constant", maxheight: legendHeight },
    },
  };
}
