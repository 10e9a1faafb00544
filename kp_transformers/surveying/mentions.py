"""The phrases that a collection's papers were given, and where else in it they occur."""

import functools
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..corpus.journal import Phrases
from ..modeling.text.analyzer import Analyzer
from .acronyms import Acronyms
from .fragments import Fragments
from .heads import last_shares
from .papers import Paper
from .phrases import PhraseTable
from .settings import SurveySettings
from .texts import Texts
from .uses import Uses, incidence


class Mentions:
    """`analyzers` are those of the papers' languages.

    Attributes:
        is_controlled: the phrases are a vocabulary's subjects, which have no variants and count only where assigned.
        chosen: each paper's keyphrases, in order.
        occurrences: of the phrases in the texts. Those of a fragment inside its longer phrase are left out.
        last_shares: for each phrase, the share of its occurrences that no content word follows.
        counted: the uses that make a paper count for a phrase.
    """

    def __init__(
        self,
        papers: Sequence[Paper],
        keyphrases: Sequence[Phrases],
        analyzers: Sequence[Analyzer],
        settings: SurveySettings,
        workers: int = 1,
    ) -> None:
        self.paper_count = len(papers)
        self.is_controlled = any("id" in phrase for own in keyphrases for phrase in own)
        self.table = PhraseTable(analyzers)
        chosen = self._number(keyphrases, analyzers)
        if not self.is_controlled:
            self._add_users_phrases(settings)
        self.texts = Texts(papers, analyzers, self.table, workers)
        self.acronyms = Acronyms(self.texts)

        found = self.texts.occurrences
        self.fragments = Fragments(found, self.table)
        self.last_shares = last_shares(found, self.table)
        is_kept = (self.fragments.wholes < 0) & ~self.acronyms.misread(found, chosen, self.table)
        self.occurrences = found.where(is_kept)
        # Authors' keywords are counted as they list them, so that the figures are those of the usual analysis.
        if settings.keywords == "authors":
            self.chosen = chosen
            self.counted = chosen
        else:
            self.chosen = self._mended(chosen)
            self.counted = Uses.concatenate([self.chosen, self.occurrences])

    def by_group(self, uses: Uses, group_of: np.ndarray) -> sparse.csr_array:
        """[papers, groups]: 1 where the paper has any phrase of the group."""
        return incidence(uses.paper, group_of[uses.phrase], (self.paper_count, int(group_of.max(initial=-1)) + 1))

    def _number(self, keyphrases: Sequence[Phrases], analyzers: Sequence[Analyzer]) -> Uses:
        @functools.cache
        def number(analyzer: Analyzer, text: str, subject: str | None) -> int | None:
            words = analyzer.phrase_words(text)
            return self.table.add(words, subject) if words or subject else None

        rows = []
        for paper, (own, analyzer) in enumerate(zip(keyphrases, analyzers, strict=True)):
            for keyphrase in own:
                text = keyphrase["keyphrase"]
                if (phrase := number(analyzer, text, keyphrase.get("id"))) is not None:
                    rows.append([paper, phrase, self.table.add_form(text)])
        return Uses(*np.array(rows, np.int32).reshape(-1, 3).T)

    def _add_users_phrases(self, settings: SurveySettings) -> None:
        """A synonym counts even if it is no paper's keyphrase."""
        for text in (*settings.synonyms, *settings.synonyms.values()):
            for analyzer in self.table.analyzers:
                if words := analyzer.phrase_words(text):
                    self.table.add(words)

    def _mended(self, chosen: Uses) -> Uses:
        """A keyphrase that its paper has only as a fragment gives way to the whole. One that was misread is dropped."""
        found = self.texts.occurrences
        wholes = self.fragments.wholes
        found_pairs = found.pairs()
        pairs = chosen.pairs()
        is_lost = np.isin(pairs, found_pairs) & ~np.isin(pairs, self.occurrences.pairs())
        inside = np.flatnonzero((wholes >= 0) & np.isin(found_pairs, pairs[is_lost]))
        whole_of = dict(zip(found_pairs[inside].tolist(), wholes[inside].tolist(), strict=True))

        mended = Uses(chosen.paper, chosen.phrase.copy(), chosen.form.copy())
        for row in np.flatnonzero(is_lost).tolist():
            if (whole := whole_of.get(pairs.item(row))) is not None:
                mended.phrase[row] = found.phrase[whole]
                mended.form[row] = found.form[whole]
                is_lost[row] = False
        return mended.where(~is_lost)
