// The panel of papers. It is a step in the browser's history, so that Back closes it.

const dialog = document.querySelector("dialog");
const MOST_FORMS = 8; // more are folded away
let isGoingBack = false;

const openTerm = (number) => openPanel({ term: number });
const openTheme = (number) => openPanel({ theme: number });

function openPanel(subject) {
  if (dialog.open) history.replaceState({ subject }, "");
  else if (!isGoingBack) history.pushState({ subject }, "");
  showPanel(subject);
}

function showPanel(subject) {
  const isTerm = "term" in subject;
  const shown = isTerm ? data.terms[subject.term] : data.themes[subject.theme];
  if (!shown) return; // the history is of an earlier survey in this place
  const chart = element("div");
  const parts = isTerm ? termParts(shown, chart) : themeParts(shown, chart);
  purgeCharts(byId("panel"));
  byId("panel").append(element("h2", { id: "panel-title", dir: "auto" }, shown.name), ...parts);
  dialog.subject = subject;
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  byId("panel").focus({ preventScroll: true });
  if (data.trends) {
    const papers = isTerm ? papersOf(shown) : shown.papers;
    drawShares(chart, `${shown.name} by year`, [{ name: "share of papers", papers, colour: COLOURS[0] }]);
  }
}

function termParts(term, chart) {
  const isAuthors = data.keywords === "authors";
  const sentences = [`${count(term.documents, "paper")}.`];
  if (term.asAuthorsKeyword && !isAuthors) sentences.push(`An authors' keyword of ${count(term.asAuthorsKeyword, "paper")}.`);
  const parts = [note(sentences.join(" ")), formList(term.forms), chart];
  const addPapers = (start, papers) => {
    if (papers.length) parts.push(element("h3", {}, `${start} ${count(papers.length, "paper")}`), paperList(newestFirst(papers)));
  };
  addPapers(isAuthors ? "A keyword of" : "A keyphrase of", term.chosen);
  addPapers("Also in", term.mentioned);
  return parts;
}

function formList(forms) {
  const parts = forms.flatMap(([text, papers], place) => [place ? "; " : "", isolated(text), ` (${papers})`]);
  if (forms.length <= MOST_FORMS) return note("Counted as: ", ...parts);
  return element("details", { className: "note" }, element("summary", {}, `Counted in ${forms.length} forms`), ...parts);
}

function themeParts(theme, chart) {
  const named = `${percent(theme.name_share, 0)} of its papers have a term of its name.`;
  const stable = `With half of the searches, ${percent(theme.stability, 0)} stay in it.`;
  const heading = element("h3", {}, "Papers, the most typical first");
  return [note(`${themeSize(theme)}. ${named} ${stable}`), chart, chips(theme.terms.slice(0, 40)), heading, paperList(theme.papers)];
}

function themeSize(theme) {
  const share = percent(theme.papers.length / data.papers.length);
  return `${count(theme.papers.length, "paper")} (${share}), ${count(theme.terms.length, "term")}`;
}

function closePanel() {
  dialog.close();
  if (history.state?.subject && !isGoingBack) {
    isGoingBack = true;
    history.back();
  }
}

function followHistory() {
  const wasReopened = isGoingBack && dialog.open; // before the browser had gone back
  isGoingBack = false;
  if (wasReopened) history.pushState({ subject: dialog.subject }, "");
  else if (history.state?.subject) showPanel(history.state.subject);
  else dialog.close();
}

addEventListener("popstate", followHistory);
byId("close").addEventListener("click", closePanel);
dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  closePanel();
});
dialog.addEventListener("click", (event) => {
  const isOnBackdrop = event.target === dialog && event.clientX < dialog.getBoundingClientRect().left;
  if (isOnBackdrop) closePanel();
});
