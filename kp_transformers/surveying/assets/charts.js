// The bars of the main terms, and the lines of shares by year.

const BAR_HEIGHT = 24;
const PANEL_HEIGHT = 150;

async function drawBars(box, terms) {
  const places = terms.map((_, place) => place);
  const bars = (counts, opacity) => ({
    type: "bar",
    orientation: "h",
    x: counts,
    y: places,
    marker: { color: terms.map((term) => themeColour(term.theme)), opacity },
  });
  const counts = terms.map((term) => term.documents);
  const all = { ...bars(counts, 0.4), text: counts.map(String), textposition: "outside", cliponaxis: false };
  const asKeyphrase = bars(terms.map((term) => term.asKeyphrase), 1);
  const margin = { l: Math.min(235, box.clientWidth / 2), r: 40, t: 8, b: 44 };
  const ticktext = terms.map((term) => `${label(shortened(term.name, Math.floor(margin.l / 6.6)))} `);
  const chart = await drawFigure(box, {
    title: `Main terms ${terms[0].number + 1} to ${terms.at(-1).number + 1}`,
    caption: `${byId("term-note").textContent} Colour is the theme.`,
    traces: [all, asKeyphrase],
    layout: {
      barmode: "overlay",
      height: margin.t + margin.b + BAR_HEIGHT * terms.length,
      margin,
      xaxis: { range: [0, data.terms[0].documents], title: { text: "papers" }, gridcolor: GRID, zeroline: false },
      yaxis: { range: [terms.length - 0.5, -0.5], tickvals: places, ticktext },
    },
  });
  layTargets(chart, terms.map((term, place) => {
    const row = { left: 0, top: margin.t + BAR_HEIGHT * place, width: chart.clientWidth, height: BAR_HEIGHT };
    return termTarget(term, row);
  }));
}

function termTarget(term, rectangle) {
  return target(`${term.name}: ${count(term.documents, "paper")}`, rectangle, () => openTerm(term.number));
}

function yearlyShares(papers) {
  const counts = new Map();
  for (const paper of papers) {
    if (paper.inTrends) counts.set(paper.year, (counts.get(paper.year) ?? 0) + 1);
  }
  return data.trends.years.map((year, place) => (counts.get(year) ?? 0) / data.trends.papers[place]);
}

// One small panel for each series, which has a `name`, its `papers`, a `colour`, and perhaps an `onclick`.
async function drawShares(box, title, series) {
  const { years } = data.trends;
  const columns = Math.min(series.length, Math.max(2, Math.floor(box.clientWidth / (series.length > 6 ? 270 : 180))));
  const rows = Math.ceil(series.length / columns);
  const panelWidth = box.clientWidth / columns;
  const dtick = Math.ceil((years.at(-1) - years[0]) / Math.max(1, Math.floor(panelWidth / 85)));
  const layout = {
    height: 20 + PANEL_HEIGHT * rows,
    margin: { l: 40, r: 16, t: 40, b: 26 },
    font: { family: FONT, size: 11, color: INK },
    grid: { rows, columns, pattern: "independent", xgap: 0.3, ygap: 0.45 },
    hovermode: "x",
    annotations: [],
  };
  const traces = series.map(({ name, papers, colour }, place) => {
    const axis = place ? place + 1 : "";
    const shares = yearlyShares(papers);
    const lines = wrapped(shortened(name, Math.floor(panelWidth / 3.9)), panelWidth / 6.8);
    layout[`xaxis${axis}`] = { tickformat: "d", tick0: years[0], dtick, showgrid: false, ticks: "outside", ticklen: 3 };
    layout[`yaxis${axis}`] = { tickformat: "~%", rangemode: "tozero", nticks: 4, gridcolor: GRID };
    layout.annotations.push({
      text: lines.join("<br>"),
      font: { size: 12 },
      showarrow: false,
      ...{ xref: `x${axis} domain`, x: 0.45, xanchor: "center" },
      ...{ yref: `y${axis} domain`, y: 1, yanchor: "bottom" },
    });
    return {
      ...{ x: years, y: shares, xaxis: `x${axis}`, yaxis: `y${axis}` },
      mode: "lines+markers",
      line: { color: colour, width: 2 },
      marker: { size: 4 },
      hovertext: shares.map((share) => `${percent(share)} of the papers`),
      hoverinfo: "x+text",
    };
  });
  const caption = "The share of each year's papers. Each panel has its own scale.";
  const chart = await drawFigure(box, { title, caption, traces, layout });
  if (series[0].onclick) layNameTargets(chart, series);
}

function layNameTargets(chart, series) {
  const origin = chart.getBoundingClientRect();
  layTargets(chart, series.map(({ name, onclick }, place) => {
    const { left, top, width, height } = chart.querySelector(`.annotation[data-index="${place}"]`).getBoundingClientRect();
    return target(name, { left: left - origin.left, top: top - origin.top, width, height }, onclick);
  }));
}
