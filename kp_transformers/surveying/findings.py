"""All that a survey finds in tagged papers."""

from collections.abc import Sequence

from ..corpus.journal import Phrases
from ..modeling.text.analyzer import Analyzer
from .mentions import Mentions
from .papers import Paper
from .settings import SurveySettings
from .term_map import draw_map
from .terms import find_terms
from .themes import find_themes
from .trends import find_trends


class Findings:
    """`term_themes` and `paper_themes` hold places in `themes`, and lack those that belong to none."""

    def __init__(
        self,
        papers: Sequence[Paper],
        duplicates: int,
        keyphrases: Sequence[Phrases],
        analyzers: Sequence[Analyzer],
        settings: SurveySettings,
    ) -> None:
        self.papers, self.duplicates, self.settings = papers, duplicates, settings
        self.terms = find_terms(Mentions(papers, keyphrases, analyzers), settings)
        self.themes = find_themes(self.terms, settings.min_documents, settings.resolution)
        self.term_themes = {term: place for place, theme in enumerate(self.themes) for term in theme.terms}
        self.paper_themes = {paper: place for place, theme in enumerate(self.themes) for paper in theme.papers}
        self.trends = find_trends(papers, self.terms.has)
        self.map = draw_map(self.terms, self.themes, settings.map_terms, settings.min_documents)
