// The page's sections.

const BARS_AT_ONCE = 20;
const CHARTED_TRENDS = 6;
const LISTED_TRENDS = 15;
const MOST_SINGLE_FILES = 10; // more files of one record each, such as PDFs, share a row

const qValue = (q) => (q === null ? "" : q < 0.001 ? "<0.001" : q.toFixed(3));
const trendCells = (row) => [percent(row.early_share), percent(row.late_share), qValue(row.q_value)];
const opener = (name, onclick) => element("button", { dir: "auto", onclick }, name);

function themeCard(theme) {
  const open = () => openTheme(theme.number);
  const heading = element("h3", { dir: "auto" }, opener(theme.name, open));
  const typical = element("ul", {}, ...theme.papers.slice(0, 3).map(paperItem));
  const more = element("button", { className: "more", onclick: open }, "All its papers");
  const card = element("article", {}, heading, note(themeSize(theme)), chips(theme.terms.slice(0, 10)), typical, more);
  return coloured(card, theme.number);
}

function showTermTrends(direction, heading, colour) {
  const rows = data.trends.terms.filter((row) => row.trend === direction);
  const chart = element("div");
  const column = element("div", {}, element("h3", {}, heading), chart);
  byId("trends").append(column);
  if (!rows.length) return column.append(note("No term passes the test."));
  const cells = (row) => [opener(data.terms[row.term].name, () => openTerm(row.term)), ...trendCells(row)];
  column.append(table(["term", data.trends.early, data.trends.late, "q"], rows.slice(0, LISTED_TRENDS).map(cells)));
  if (rows.length > LISTED_TRENDS) column.append(note(`terms.csv has ${rows.length - LISTED_TRENDS} more.`));
  const series = rows.slice(0, CHARTED_TRENDS).map(({ term: number }) => {
    const term = data.terms[number];
    return { name: term.name, papers: papersOf(term), colour, onclick: () => openTerm(number) };
  });
  return drawShares(chart, `${heading} terms`, series);
}

function showThemeTrends() {
  const chart = element("div");
  const changing = data.themes.filter((theme) => theme.trend);
  const cells = (theme) => [opener(theme.name, () => openTheme(theme.number)), theme.trend, ...trendCells(theme)];
  const headings = ["theme", "trend", data.trends.early, data.trends.late, "q"];
  const tested = changing.length ? table(headings, changing.map(cells)) : note("No theme passes the trend test.");
  byId("theme-trends").append(element("h3", {}, "Their shares of each year's papers"), chart, tested);
  const series = data.themes.map(({ name, papers, number }) => {
    return { name, papers, colour: themeColour(number), onclick: () => openTheme(number) };
  });
  return drawShares(chart, "Themes by year", series);
}

async function showCharts() {
  document.querySelector("main").ariaBusy = "true";
  for (const id of ["map", "terms", "trends", "theme-trends"]) purgeCharts(byId(id));
  const drawings = [];
  if (data.terms.length) {
    drawings.push(drawMap(byId("map")));
    for (const start of [0, BARS_AT_ONCE].filter((place) => place < data.terms.length)) {
      const box = byId("terms").appendChild(element("div"));
      drawings.push(drawBars(box, data.terms.slice(start, start + BARS_AT_ONCE)));
    }
  } else {
    for (const id of ["map", "terms"]) byId(id).append(note("No term is in enough papers."));
  }
  if (data.trends) {
    drawings.push(showTermTrends("rising", "Rising", COLOURS[0]));
    drawings.push(showTermTrends("falling", "Falling", COLOURS[3]));
    if (data.themes.length) drawings.push(showThemeTrends());
  }
  await Promise.all(drawings);
  document.querySelector("main").ariaBusy = "false";
}

function fileTable() {
  const hasBadRows = data.files.some((file) => file.bad_rows);
  const columns = ["records", ...(hasBadRows ? ["bad_rows"] : []), "duplicates", "papers"];
  const row = (name, files) => {
    const total = (column) => files.reduce((sum, file) => sum + file[column], 0).toLocaleString("en");
    return [isolated(name), ...columns.map(total)];
  };
  const single = data.files.filter((file) => file.records === 1);
  const isFolded = single.length > MOST_SINGLE_FILES;
  const rows = data.files.filter((file) => !isFolded || file.records !== 1).map((file) => row(file.file, [file]));
  if (isFolded) rows.push(row(`${count(single.length, "file")} of one record`, single));
  if (rows.length > 1) rows.push(row("all", data.files));
  return table(["file", ...columns.map((column) => column.replace("_", " "))], rows);
}

function whenSettled(action) {
  let timer;
  return (event) => {
    clearTimeout(timer);
    timer = setTimeout(action, 150, event);
  };
}

byId("search").addEventListener("input", whenSettled((event) => search(event.target.value)));
byId("search").addEventListener("submit", (event) => event.preventDefault());
byId("themes").append(...data.themes.map(themeCard));
byId("files").append(fileTable());

let drawnWidth = innerWidth;
let drawing = showCharts();
addEventListener("resize", whenSettled(() => {
  if (drawnWidth !== innerWidth) drawing = drawing.then(showCharts);
  drawnWidth = innerWidth;
}));
followHistory(); // a reload keeps the panel open
