// What all charts share: drawing, saving with a title and a caption, and buttons laid over their parts.

const INK = "#1c2128";
const GRID = "#eaeef2";
const FONT = "Helvetica, Arial, sans-serif";
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;
const PNG_SCALE = 4;
const CAPTION_LINE = 17;

const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

// Plotly reads tags in a label, so every piece of a user's text passes through here.
function label(text) {
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return RIGHT_TO_LEFT.test(text) ? `\u2068${escaped}\u2069` : escaped;
}

// A figure has a `title` and a `caption`, which only a saved copy shows, and Plotly's `traces` and `layout`.
// Its `forSaving`, if any, gives the traces and layout to save in their place. Returns the chart's element.
async function drawFigure(box, figure) {
  const chart = element("div", { className: "chart" });
  const saving = (format) => {
    const ariaLabel = `Save as ${format.toUpperCase()}: ${figure.title}`;
    return element("button", { ariaLabel, onclick: () => saveFigure(chart, figure, format) }, format.toUpperCase());
  };
  const buttons = element("p", { className: "note saving" }, "Save as ", saving("svg"), saving("png"));
  box.append(element("figure", { ariaLabel: figure.title }, chart, buttons));
  const base = { font: { family: FONT, size: 13, color: INK }, hovermode: false, showlegend: false, dragmode: false };
  const config = { displayModeBar: false, showTips: false };
  await Plotly.newPlot(chart, figure.traces, { ...base, ...figure.layout }, config);
  return chart;
}

function saveFigure(chart, figure, format) {
  const { traces, layout } = figure.forSaving?.(chart) ?? { traces: chart.data, layout: chart.layout };
  const width = layout.width ?? chart.clientWidth;
  const lines = [
    ...wrapped(figure.title, width / 9).map((line) => `<b>${line}</b>`),
    ...wrapped(figure.caption, width / 7),
    ...wrapped(`${document.title}: ${byId("summary").textContent}`, width / 7),
  ];
  const room = CAPTION_LINE * (lines.length + 1);
  const heading = {
    text: lines.join("<br>"),
    font: { size: 13 },
    align: "left",
    showarrow: false,
    ...{ xref: "paper", x: 0, xanchor: "left", xshift: 8 - layout.margin.l },
    ...{ yref: "paper", y: 1, yanchor: "top", yshift: layout.margin.t + room - 8 },
  };
  const margin = { ...layout.margin, t: layout.margin.t + room };
  const annotations = [...(layout.annotations ?? []), heading];
  const copy = structuredClone({ data: traces, layout: { ...layout, margin, annotations } });
  const filename = fileName(`${shortened(document.title, 40)} ${shortened(figure.title, 60)}`);
  const scale = format === "png" ? PNG_SCALE : 1;
  return Plotly.downloadImage(copy, { format, filename, width, height: layout.height + room, scale });
}

function fileName(text) {
  const words = text.toLowerCase().match(/[\p{L}\p{N}\p{M}+#]+/gu);
  return words.join("-");
}

function wrapped(text, mostCharacters) {
  const lines = [];
  for (const word of text.split(" ")) {
    const fits = lines.length && lines.at(-1).length + word.length < mostCharacters;
    lines.push(fits ? `${lines.pop()} ${word}` : word);
  }
  return lines.map(label);
}

// A real button over a part of a chart, so that a mouse, a finger and a keyboard all reach exactly that part.
function target(description, { left, top, width, height }, onclick) {
  const button = element("button", { title: description, ariaLabel: description, tabIndex: -1, onclick });
  Object.assign(button.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
  return button;
}

// Tab stops once in a chart, and the arrow keys move among its `buttons`. Those `underneath` are only for pointers.
function layTargets(chart, buttons, underneath = []) {
  chart.parentElement.querySelector(".targets")?.remove();
  for (const button of underneath) button.ariaHidden = "true";
  const layer = element("div", { className: "targets", role: "toolbar" }, ...underneath, ...buttons);
  layer.ariaLabel = chart.parentElement.ariaLabel;
  if (buttons.length) buttons[0].tabIndex = 0;
  layer.addEventListener("keydown", (event) => {
    const place = buttons.indexOf(event.target);
    const last = buttons.length - 1;
    const moves = { ArrowRight: place + 1, ArrowDown: place + 1, ArrowLeft: place - 1, ArrowUp: place - 1, Home: 0, End: last };
    const next = buttons[moves[event.key]];
    if (!next) return;
    event.preventDefault();
    for (const button of buttons) button.tabIndex = button === next ? 0 : -1;
    next.focus();
  });
  chart.after(layer);
}

function purgeCharts(box) {
  for (const chart of box.querySelectorAll(".js-plotly-plot")) Plotly.purge(chart);
  box.replaceChildren();
}
