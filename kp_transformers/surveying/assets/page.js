// The page's sections, its search, and the panel of papers. A user's text only ever becomes a text node.

const PAPERS_AT_ONCE = 50;
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/\p{Pd}/gu, " ").toLowerCase();

data.terms.forEach((term, number) => Object.assign(term, { number, chosen: [], mentioned: [] }));
for (const paper of data.papers) {
  for (const term of paper.chosen) data.terms[term].chosen.push(paper);
  for (const term of paper.mentioned) data.terms[term].mentioned.push(paper);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function coloured(node, theme) {
  node.style.setProperty("--colour", themeColour(theme));
  return node;
}

const note = (text) => element("p", { className: "note" }, text);

function chips(terms) {
  const chip = (term) =>
    element("button", { className: "chip", onclick: () => showTerm(term.number) }, term.name, element("small", {}, term.documents));
  return element("div", {}, ...terms.map((term) => coloured(chip(term), term.theme)));
}

function paperItem(paper) {
  const href = paper.doi && `https://doi.org/${paper.doi.split("/").map(encodeURIComponent).join("/")}`;
  const title = href ? element("a", { href, target: "_blank", rel: "noreferrer" }, paper.title) : paper.title;
  return element("li", {}, title, element("small", {}, [paper.year, paper.journal].filter(Boolean).join(" · ")));
}

function paperList(papers) {
  const list = element("ul");
  const more = element("button", { className: "more" });
  more.onclick = () => {
    list.append(...papers.slice(list.children.length, list.children.length + PAPERS_AT_ONCE).map(paperItem));
    more.textContent = `Show more (${papers.length - list.children.length} left)`;
    more.hidden = list.children.length === papers.length;
  };
  more.onclick();
  return element("div", {}, list, more);
}

const newestFirst = (papers) => [...papers].sort((one, other) => other.year - one.year);

function yearlyShares(papers) {
  const counts = new Map();
  for (const paper of papers) if (paper.inTrends) counts.set(paper.year, (counts.get(paper.year) ?? 0) + 1);
  return data.trends.years.map((year, place) => (counts.get(year) ?? 0) / data.trends.papers[place]);
}

function showPanel(name, summary, papers, ...rest) {
  const chart = element("div");
  const dialog = document.querySelector("dialog");
  byId("panel").querySelectorAll(".js-plotly-plot").forEach((old) => Plotly.purge(old));
  byId("panel").replaceChildren(element("h2", { id: "panel-title" }, name), note(summary), chart, ...rest);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  if (data.trends) drawShares(chart, data.trends.years, [{ name: "share of papers", shares: yearlyShares(papers) }], COLOURS[0]);
}

function showTerm(number) {
  const term = data.terms[number];
  const variants = term.variants.length ? ` Also written: ${term.variants.slice(0, 8).join("; ")}.` : "";
  const groups = [["A keyphrase of", term.chosen], ["Also in", term.mentioned]].filter(([, papers]) => papers.length);
  const lists = groups.flatMap(([start, papers]) => [
    element("h3", {}, `${start} ${count(papers.length, "paper")}`),
    paperList(newestFirst(papers)),
  ]);
  showPanel(term.name, `${count(term.documents, "paper")}.${variants}`, [...term.chosen, ...term.mentioned], ...lists);
}

function showTheme(theme) {
  const papers = theme.papers.map((paper) => data.papers[paper]);
  const terms = chips(theme.terms.slice(0, 40).map((term) => data.terms[term]));
  const heading = element("h3", {}, "Papers, the most typical first");
  showPanel(theme.name, themeSize(theme), papers, terms, heading, paperList(papers));
}

function themeSize(theme) {
  const share = percent(theme.papers.length / data.papers.length);
  return `${count(theme.papers.length, "paper")} (${share}), ${count(theme.terms.length, "term")}`;
}

function themeCard(theme, number) {
  const opener = (text, className) => element("button", { className, onclick: () => showTheme(theme) }, text);
  const typical = element("ul", {}, ...theme.papers.slice(0, 3).map((paper) => paperItem(data.papers[paper])));
  const terms = chips(theme.terms.slice(0, 10).map((term) => data.terms[term]));
  const heading = element("h3", {}, opener(theme.name, ""));
  return coloured(element("article", {}, heading, note(themeSize(theme)), terms, typical, opener("All its papers", "more")), number);
}

function showTrend(heading, rows, colour) {
  const chart = element("div");
  const column = byId("trends").appendChild(element("div", {}, element("h3", {}, heading), chart));
  if (!rows.length) return column.append(note("No term passes the test."));
  const row = (tag, ...cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const lines = rows.slice(0, 15).map(({ term, early, late, q }) => {
    const name = element("button", { onclick: () => showTerm(term) }, data.terms[term].name);
    return row("td", name, percent(early), percent(late), q < 0.001 ? "<0.001" : q.toFixed(3));
  });
  column.append(element("table", {}, row("th", "term", data.trends.early, data.trends.late, "q"), ...lines));
  if (rows.length > lines.length) column.append(note(`terms.csv has ${rows.length - lines.length} more.`));
  const series = rows.slice(0, 6).map(({ term: number }) => {
    const term = data.terms[number];
    return { name: term.name, number, shares: yearlyShares([...term.chosen, ...term.mentioned]) };
  });
  drawShares(chart, data.trends.years, series, colour, showTerm);
}

function showCharts() {
  document.querySelectorAll("main .js-plotly-plot").forEach((old) => Plotly.purge(old));
  for (const id of ["map", "terms", "trends"]) byId(id).replaceChildren();
  if (!data.terms.length) return ["map", "terms"].forEach((id) => byId(id).append(note("No term is in enough papers.")));
  drawMap(byId("map"), data, showTerm);
  for (const terms of [data.terms.slice(0, 20), data.terms.slice(20, 40)].filter((part) => part.length)) {
    drawBars(byId("terms").appendChild(element("div")), terms, data.terms[0].documents, showTerm);
  }
  if (data.trends) {
    showTrend("Rising", data.trends.rising, COLOURS[0]);
    showTrend("Falling", data.trends.falling, COLOURS[3]);
  }
}

function search(query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  const matches = (text) => words.every((word) => text.includes(word));
  byId("results").hidden = !words.length;
  if (!words.length) return;
  const terms = data.terms.filter((term) => (term.searched ??= [term.name, ...term.variants].map(folded)).some(matches));
  const byText = data.papers.filter((paper) =>
    matches((paper.searched ??= folded([paper.title, paper.journal, paper.year, ...paper.keyphrases].join(" ")))));
  const papers = new Set([...newestFirst(byText), ...terms.flatMap((term) => [...term.chosen, ...term.mentioned])]);
  const heading = element("h2", {}, `${count(terms.length, "term")} and ${count(papers.size, "paper")}`);
  byId("results").replaceChildren(heading, chips(terms.slice(0, 40)), paperList([...papers]));
}

function whenSettled(action) {
  let timer;
  return (event) => {
    clearTimeout(timer);
    timer = setTimeout(action, 150, event);
  };
}

let drawnWidth = innerWidth;
addEventListener("resize", whenSettled(() => {
  if (drawnWidth !== innerWidth) showCharts();
  drawnWidth = innerWidth;
}));
byId("search").oninput = whenSettled((event) => search(event.target.value));
byId("search").onsubmit = (event) => event.preventDefault();
document.querySelector("dialog").onclick = (event) => event.offsetX < 0 && event.target.close?.();
byId("themes").append(...data.themes.map(themeCard));
showCharts();
