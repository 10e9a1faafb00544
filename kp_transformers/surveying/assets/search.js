// The search. It matches whole words, then the starts of words, and never the inside of one.

const MOST_TERMS = 40;
const DOI = /\b10\.\d{4,9}\/\S*/;
// In a script without spaces each character is a word. The marks of C++ and C# belong to their word.
const WORD = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]|[[\p{L}\p{N}]--[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]]+(?:[+#]+(?![\p{L}\p{N}]))?/gv;

// Words without case or accents, each with a space on both sides, so that `includes` can look for whole ones.
function spaced(text) {
  const folded = text.normalize("NFKD").replace(/\p{M}/gu, "").normalize("NFC").toLowerCase();
  return ` ${(folded.match(WORD) ?? []).join(" ")} `;
}

// Each part must be found: a quoted phrase as it stands, and any other word also in the plural.
function parseQuery(query) {
  const pieces = query.match(/["“”„«»][^"“”„«»]*["“”„«»]?|[^\s"“”„«»]+/g) ?? [];
  const parts = pieces.map((piece) => ({ words: spaced(piece).trimEnd(), isQuoted: /^["“”„«»]/.test(piece) }));
  return parts.filter((part) => part.words);
}

function hasWhole(text, { words, isQuoted }) {
  const endings = isQuoted ? [""] : ["", "s", ...(/(s|x|z|ch|sh)$/.test(words) ? ["es"] : [])];
  return endings.some((ending) => text.includes(`${words}${ending} `));
}

const hasStart = (text, part) => (part.isQuoted ? hasWhole(text, part) : text.includes(part.words));

function termTexts(term) {
  term.searched ??= [term.name, ...term.forms.map(([text]) => text)].map(spaced);
  return term.searched;
}

// A bar parts the fields, so that no phrase runs from one into the next.
function paperText(paper) {
  paper.searched ??= [paper.title, paper.journal ?? "", `${paper.year ?? ""}`, ...paper.keyphrases].map(spaced).join("|");
  return paper.searched;
}

// The terms and papers that have every part in the way that `has` asks. The term that is the query comes first.
function matching(parts, has) {
  const matches = (text) => parts.every((part) => has(text, part));
  const query = parts.map((part) => part.words).join("");
  const isExact = (text) => [`${query} `, `${query}s `, `${query}es `].includes(text);
  const rank = (term) => (isExact(termTexts(term)[0]) ? 0 : termTexts(term).some(isExact) ? 1 : 2);
  const terms = data.terms.filter((term) => termTexts(term).some(matches));
  terms.sort((one, other) => rank(one) - rank(other));
  const byText = newestFirst(data.papers.filter((paper) => matches(paperText(paper))));
  // "Data" is in one form of "mark-recapture", which does not make all that term's papers a match.
  const byTerm = terms.filter((term) => rank(term) < 2 || matches(termTexts(term)[0])).flatMap(papersOf);
  return { terms, papers: [...new Set([...byText, ...byTerm])] };
}

function resultParts(tag, start, { terms, papers }) {
  const heading = element(tag, {}, `${start}${count(terms.length, "term")} and ${count(papers.length, "paper")}`);
  return [heading, chips(terms.slice(0, MOST_TERMS)), paperList(papers)];
}

function resultsFor(query) {
  const doi = query.replace(/%2f/gi, "/").match(DOI)?.[0].toLowerCase().replace(/["”.,;]+$/, "");
  if (doi) {
    const starting = data.papers.filter((paper) => paper.doi?.toLowerCase().startsWith(doi));
    const exact = starting.filter((paper) => paper.doi.length === doi.length);
    return resultParts("h2", "", { terms: [], papers: exact.length ? exact : starting });
  }
  const parts = parseQuery(query);
  if (!parts.length) return [];
  const whole = matching(parts, hasWhole);
  const starts = matching(parts, hasStart);
  if (!whole.terms.length && !whole.papers.length) return resultParts("h2", "", starts);

  const known = new Set([...whole.terms, ...whole.papers]);
  const isNew = (found) => !known.has(found);
  const others = { terms: starts.terms.filter(isNew), papers: starts.papers.filter(isNew) };
  const results = resultParts("h2", "", whole);
  if (others.terms.length || others.papers.length) {
    results.push(element("details", {}, ...resultParts("summary", "Longer words that start so: ", others)));
  }
  return results;
}

function search(query) {
  const results = resultsFor(query);
  byId("results").hidden = !results.length;
  byId("results").replaceChildren(...results);
}
