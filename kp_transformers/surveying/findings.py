"""All that a survey finds in tagged papers."""

from collections.abc import Sequence

import numpy as np

from ..corpus.journal import Phrases
from ..modeling.base.modeling import KeyphraseModel
from ..modeling.tagging import without_collecting
from ..modeling.text.analyzer import Analyzer
from .duplicates import Collection
from .mentions import Mentions
from .papers import Paper
from .settings import SurveySettings
from .synonyms import find_likely_synonyms
from .term_map import draw_map
from .terms import find_terms
from .themes import find_themes
from .trends import find_trends
from .uses import incidence


class Findings:
    """`model` is asked what it knows of words: their meaning, their class and their usual case.

    Attributes:
        term_themes, paper_themes: places in `themes`. They lack the terms and papers that belong to none.
        trends, theme_trends: None without two different years.
    """

    @without_collecting()
    def __init__(
        self,
        collection: Collection,
        keyphrases: Sequence[Phrases],
        analyzers: Sequence[Analyzer],
        settings: SurveySettings,
        model: KeyphraseModel,
        workers: int = 1,
    ) -> None:
        self.collection = collection
        self.papers = collection.papers
        self.settings = settings
        mentions = Mentions(self.papers, keyphrases, analyzers, settings, workers)
        keywords = [paper.keywords for paper in self.papers]
        self.terms = find_terms(mentions, keywords, settings, model)
        self.likely_synonyms = find_likely_synonyms(mentions, self.terms, model.similarity())

        self.themes = find_themes(self.terms, settings, workers)
        self.term_themes = {term: place for place, theme in enumerate(self.themes) for term in theme.terms}
        self.paper_themes = {paper: place for place, theme in enumerate(self.themes) for paper in theme.papers}
        self.map = draw_map(self.terms, self.term_themes, settings)

        years = [paper.year for paper in self.papers]
        is_complete = [self.is_complete(paper) for paper in self.papers]
        if settings.keywords == "authors":  # a paper without keywords has no term, however many such papers there are
            years = [paper.year if paper.keywords else None for paper in self.papers]
        themed_papers = np.array(list(self.paper_themes), int)
        their_themes = np.array(list(self.paper_themes.values()), int)
        in_theme = incidence(themed_papers, their_themes, (len(self.papers), len(self.themes)))
        self.trends = find_trends(years, is_complete, self.terms.has)
        self.theme_trends = find_trends(years, is_complete, in_theme)

    def is_complete(self, paper: Paper) -> bool:
        """Whether it has what most terms are taken from: its authors' keywords, or else an abstract."""
        return bool(paper.keywords if self.settings.keywords == "authors" else paper.abstract.strip())
