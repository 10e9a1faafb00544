"""`explain`: a page that shows where a model looked for each keyphrase."""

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
from ..modeling.text.words import LONGEST_PHRASE
from ..routing import load_pipeline
from .markup import Reason, render, wrap_page


class Explanation(str):
    """A self-contained HTML page, without scripts. A notebook displays it."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return self.partition("<body>")[2].rpartition("</body>")[0]

    def save(self, path: str | os.PathLike[str]) -> None:
        with replacing(Path(path)) as draft:
            draft.write_text(self, "utf-8", errors="replace")


def explain(
    document: str | Mapping[str, Any],
    model: Name | KeyphraseModel | KeyphraseGenerationPipeline | None = None,
    **arguments: Any,
) -> Explanation:
    """The text with its keyphrases marked, the absent ones, and the model's attention for each.

    Args:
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
    reasons = _reasons(tagger.model_for(parsed, settings), passage, phrases, settings.given + parsed.given)
    return Explanation(
        wrap_page(render(passage.text, len(parsed.title), phrases, reasons), parsed.title or "Keyphrases")
    )


def _reasons(model: KeyphraseModel, passage: Passage, phrases: list[Keyphrase], given: Sequence[str]) -> list[Reason]:
    """In a long text, each phrase is explained on the window where it first occurs, and an absent one on the first."""
    windows = passage.windows(model.config.window_size)
    homes = [
        next(window for window in windows if not phrase["spans"] or phrase["spans"][0][0] < window.offsets[-1, 1])
        for phrase in phrases
    ]
    words = [passage.analyzer.phrase_words(phrase["keyphrase"])[:LONGEST_PHRASE] for phrase in phrases]
    spaces = {window: SearchSpace(window, model.lexicon, DecodingSettings(), given) for window in set(homes)}
    with inference(model):
        attention = {window: model.attention(space, words) for window, space in spaces.items()}
    reasons = []
    for place, home in enumerate(homes):
        earlier = [" ".join(word.text for word in phrase) for phrase in spaces[home].given]
        reasons.append(
            Reason(home, attention[home][place], earlier + [phrase["keyphrase"] for phrase in phrases[:place]])
        )
    return reasons
