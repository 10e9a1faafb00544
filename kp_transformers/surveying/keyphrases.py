"""Each paper's keyphrases: the model's, its authors', or both."""

import dataclasses
import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

from huggingface_hub import cached_assets_path

from ..corpus.journal import Phrases
from ..corpus.tagging import run_identity, tag_documents
from ..modeling.errors import UsageError
from ..modeling.pipeline import KeyphraseGenerationPipeline
from ..modeling.ranking.search import phrase_set
from ..modeling.settings import USUAL_COUNT, DecodingSettings
from ..modeling.text.analyzer import Analyzer
from .papers import Paper

_FILTERS = ("threshold", "stop_words", "min_words", "max_words")


def as_input(paper: Paper) -> dict[str, Any]:
    """What the pipeline reads of it."""
    return {"title": paper.title, "abstract": paper.abstract, "language": paper.language}


def generated_keyphrases(
    papers: Sequence[Paper],
    analyzers: Sequence[Analyzer],
    tagger: KeyphraseGenerationPipeline,
    wanted: DecodingSettings,
    vocabulary: Any,
) -> list[Phrases]:
    """Settings that only shorten a list are applied afterwards, so that the cached lists serve them too."""
    if wanted.min_confidence and not tagger.model.config.calibration and vocabulary is None:
        raise UsageError("`min_confidence` needs a calibrated checkpoint. `kp-transformers calibrate` makes it one.")
    # The checkpoint's own floor shapes the cached lists, so only a lower one tags again.
    own_floor = tagger.model.decoding_settings().min_confidence
    floor = None if own_floor is None else min(own_floor, wanted.min_confidence or 0)
    unfiltered: dict[str, Any] = {name: getattr(DecodingSettings, name) for name in _FILTERS}
    broad = dataclasses.replace(wanted, top_k=max(wanted.top_k or 0, USUAL_COUNT), min_confidence=floor, **unfiltered)
    tagged = _tag(papers, type(tagger)(tagger.model, device=tagger.model.device, vocabulary=vocabulary, **vars(broad)))

    least_confidence = 0 if wanted.min_confidence == floor else wanted.min_confidence or 0

    def passes(phrase: Mapping[str, Any], analyzer: Analyzer) -> bool:
        is_sure = phrase["score"] >= wanted.threshold and (phrase["confidence"] or 0) >= least_confidence
        return is_sure and _has_wanted_words(phrase["keyphrase"], analyzer, wanted)

    return [
        [phrase for phrase in own if passes(phrase, analyzer)][: wanted.top_k]
        for own, analyzer in zip(tagged, analyzers, strict=True)
    ]


def authors_keyphrases(
    papers: Sequence[Paper], analyzers: Sequence[Analyzer], wanted: DecodingSettings
) -> list[Phrases]:
    """In the form of the model's. They have no scores, so only the settings about words thin them out."""
    return [
        [{"keyphrase": text} for text in paper.keywords if _has_wanted_words(text, analyzer, wanted)]
        for paper, analyzer in zip(papers, analyzers, strict=True)
    ]


def _tag(papers: Sequence[Paper], tagger: KeyphraseGenerationPipeline) -> list[Phrases]:
    documents = [as_input(paper) for paper in papers]
    texts = hashlib.sha256()
    for document in documents:
        texts.update(ascii(document).encode())
    name = hashlib.sha256(ascii(run_identity(texts.hexdigest(), tagger)).encode()).hexdigest()[:32]
    return tag_documents(documents, tagger, cached_assets_path("kp_transformers", "survey") / f"{name}.jsonl")


def _has_wanted_words(text: str, analyzer: Analyzer, wanted: DecodingSettings) -> bool:
    if not wanted.stop_words and not wanted.limits_length:
        return True
    words = analyzer.phrase_words(text)
    if wanted.stop_words and phrase_set(analyzer, wanted.stop_words).is_within(words):
        return False
    return bool(wanted.allows_length(analyzer.count_words(text, words)))
