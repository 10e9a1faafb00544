"""`explain`: a page that shows which words give a text each of its keyphrases."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from transformers import PreTrainedModel

from ..files import replacing
from ..loading import Name
from ..modeling.base.modeling import KeyphraseModel
from ..modeling.documents import as_document
from ..modeling.pipeline import KeyphraseGenerationPipeline
from ..modeling.ranking.search import SearchSpace
from ..modeling.ranking.selection import Keyphrase
from ..modeling.settings import DecodingSettings
from ..modeling.tagging import inference
from ..modeling.text.passage import Passage
from ..modeling.text.patterns import LONGEST_PHRASE
from ..routing import load_pipeline
from .influence import measure_influence, phrase_scorer, subject_scorer
from .markup import Reason, render, wrap_page


class Explanation(str):
    """A self-contained HTML page, without scripts. A notebook displays it."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return self.partition("<body>")[2].rpartition("</body>")[0]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the page to the file `path`."""
        with replacing(Path(path)) as draft:
            draft.write_text(self, "utf-8", errors="replace")


def explain(
    document: str | Mapping[str, Any],
    model: Name | KeyphraseModel | KeyphraseGenerationPipeline | None = None,
    **arguments: Any,
) -> Explanation:
    """The text with its keyphrases marked, the words that move each one's score, and the model's attention.

    Args:
        document: a string, or a dict with `text`, or with `title` and `abstract`.
        model: a shipped name, a folder, a Hub id, a model or a pipeline; by default the one for its language.
        arguments: those of the pipeline.
    """
    tagger: Any = load_pipeline(model) if isinstance(model, str | os.PathLike | None) else model
    if isinstance(model, PreTrainedModel):
        tagger = KeyphraseGenerationPipeline(model, device=model.device)
    parsed = as_document(document)
    settings = tagger.settings(**{name: value for name, value in arguments.items() if name != "vocabulary"})
    analyzer = tagger.analyzer_for(parsed, settings)
    passage = Passage.read(analyzer, parsed.body, parsed.title, analyzer.language)
    phrases = tagger(document, **arguments)

    reader = tagger.model_for(parsed, settings)
    settings = dataclasses.replace(tagger.settings_for(reader, settings), given=settings.given + parsed.given)
    reasons = {}
    for window, places in _by_window(passage.windows(reader.config.window_size), phrases).items():
        own = [phrases[place] for place in places]
        if "id" in own[0]:
            scorer = subject_scorer(tagger, arguments, [subject["id"] for subject in own])
        else:
            scorer = phrase_scorer(reader, settings, [phrase["keyphrase"] for phrase in own])
        space = SearchSpace(window, reader.lexicon, DecodingSettings(), settings.given)
        given = [" ".join(word.text for word in words) for words in space.given]
        texts = [phrase["keyphrase"] for phrase in phrases]
        with inference(reader):
            attention = reader.attention(space, [analyzer.phrase_words(text)[:LONGEST_PHRASE] for text in texts])
        for place, influence in zip(places, measure_influence(window, scorer), strict=True):
            reasons[place] = Reason(window, influence, attention[place], given + texts[:place])

    body = render(passage.text, len(parsed.title), phrases, [reasons[place] for place in range(len(phrases))])
    return Explanation(wrap_page(body, parsed.title or "Keyphrases"))


def _by_window(windows: Sequence[Passage], phrases: Sequence[Keyphrase]) -> dict[Passage, list[int]]:
    """In a long text, each phrase is explained on the window where it first occurs, and an absent one on the first."""
    places: dict[Passage, list[int]] = {}
    for place, phrase in enumerate(phrases):
        start = phrase["spans"][0][0] if phrase["spans"] else -1
        home = next((window for window in windows if start < window.offsets[-1, 1]), windows[-1])
        places.setdefault(home, []).append(place)
    return places
