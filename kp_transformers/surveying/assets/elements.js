// The survey's data, and the page's small parts. A user's text only ever becomes a text node.

const PAPERS_AT_ONCE = 50;
const COLOURS = [
  "#1f6fb4", "#e8710a", "#2c9446", "#cf3434", "#8455b8", "#12a3b4", "#d6499e", "#8c5a3c", "#a3a012",
  "#3b3f99", "#e0a800", "#0b6b5d", "#f08080", "#6fa8dc", "#7a1f4b", "#78b84a", "#b48ee0", "#4d5b66",
];
const GREY = "#a8b0b8";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

data.themes.forEach((theme, number) => {
  theme.number = number;
  theme.papers = theme.papers.map((paper) => data.papers[paper]);
  theme.terms = theme.terms.map((term) => data.terms[term]);
});
data.terms.forEach((term, number) => {
  term.number = number;
  term.chosen = [];
  term.mentioned = [];
});
for (const paper of data.papers) {
  for (const term of paper.chosen) data.terms[term].chosen.push(paper);
  for (const term of paper.mentioned) data.terms[term].mentioned.push(paper);
}

const papersOf = (term) => [...term.chosen, ...term.mentioned];
const newestFirst = (papers) => [...papers].sort((one, other) => other.year - one.year);
const themeColour = (theme) => (theme === null ? GREY : COLOURS[theme % COLOURS.length]);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Text that may run from right to left, set apart from what stands around it.
const isolated = (text) => element("bdi", {}, text);
const note = (...parts) => element("p", { className: "note" }, ...parts);

function coloured(node, theme) {
  node.style.setProperty("--colour", themeColour(theme));
  return node;
}

function chips(terms) {
  const chip = (term) => {
    const button = element("button", { className: "chip", onclick: () => openTerm(term.number) });
    button.append(isolated(term.name), " ", element("small", {}, term.documents));
    return coloured(button, term.theme);
  };
  return element("div", {}, ...terms.map(chip));
}

function table(headings, rows) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element("table", {}, row("th", headings), ...rows.map((cells) => row("td", cells)));
}

function paperItem(paper) {
  const href = paper.doi && `https://doi.org/${paper.doi.split("/").map(encodeURIComponent).join("/")}`;
  const title = href ? element("a", { href, target: "_blank", rel: "noreferrer" }, paper.title) : paper.title;
  const source = [paper.year, paper.journal].filter(Boolean).join(" · ");
  return element("li", { dir: "auto" }, title, element("small", {}, isolated(source)));
}

function paperList(papers) {
  const list = element("ul");
  const more = element("button", { className: "more" });
  const showMore = () => {
    const shown = list.children.length;
    list.append(...papers.slice(shown, shown + PAPERS_AT_ONCE).map(paperItem));
    more.textContent = `Show more (${papers.length - list.children.length} left)`;
    more.hidden = list.children.length === papers.length;
  };
  more.addEventListener("click", showMore);
  showMore();
  return element("div", {}, list, more);
}
