"""Other keyphrase tools, through their own libraries where they have one.

A library is imported only when its tool is loaded.
"""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

Documents = Sequence[Mapping[str, Any]]
Tagger = Callable[[Documents], list[list[str]]]  # ranked phrases for each document


def _texts(documents: Documents) -> list[str]:
    return [". ".join(filter(None, (document["title"], document["abstract"]))) for document in documents]


def load_yake(top_k: int, language: str = "en", most_words: int = 3) -> Tagger:
    import yake

    extractor = yake.KeywordExtractor(lan=language, n=most_words, top=top_k)
    return lambda documents: [[phrase for phrase, _ in extractor.extract_keywords(text)] for text in _texts(documents)]


def load_keybert(top_k: int, encoder: str = "sentence-transformers/all-MiniLM-L6-v2") -> Tagger:
    """Phrases of 1 or 2 words. It is given all documents at once, so it embeds a shared phrase only once."""
    from keybert import KeyBERT

    model = KeyBERT(encoder)

    def tag(documents: Documents) -> list[list[str]]:
        found = model.extract_keywords(_texts(documents), keyphrase_ngram_range=(1, 2), top_n=top_k)
        return [[phrase for phrase, _ in phrases] for phrases in ([found] if len(documents) == 1 else found)]

    return tag


def load_tf_idf(top_k: int) -> Tagger:
    """spaCy's noun chunks without their stop words, weighted by scikit-learn over the documents given."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    def noun_phrases(parsed: Any) -> list[str]:
        chunks = (
            [word.lower_ for word in chunk if not (word.is_stop or word.is_punct)] for chunk in parsed.noun_chunks
        )
        return [" ".join(words) for words in chunks if words]

    def tag(documents: Documents) -> list[list[str]]:
        vectorizer = TfidfVectorizer(analyzer=noun_phrases)
        weights = vectorizer.fit_transform(_parse(documents))
        phrases = vectorizer.get_feature_names_out()
        return [phrases[row.indices[(-row.data).argsort(kind="stable")[:top_k]]].tolist() for row in weights]

    return tag


def load_text_rank(top_k: int) -> Tagger:
    return _from_textacy(top_k, window_size=2, edge_weighting="binary")


def load_single_rank(top_k: int) -> Tagger:
    return _from_textacy(top_k, window_size=10, edge_weighting="count")


def load_expand_rank(top_k: int) -> Tagger:
    """A document's neighbours are among those given."""
    from .expand_rank import expand_rank

    def tag(documents: Documents) -> list[list[str]]:
        texts = [[(word.lower_, word.pos_) for word in parsed] for parsed in _parse(documents)]
        return [phrases[:top_k] for phrases in expand_rank(texts)]

    return tag


def load_topic_rank(top_k: int) -> Tagger:
    from pytextrank import TopicRankFactory

    rank = TopicRankFactory()
    return lambda documents: [[phrase.text for phrase in rank(doc)._.phrases[:top_k]] for doc in _parse(documents)]


def _from_textacy(top_k: int, **settings: Any) -> Tagger:
    from textacy.extract.keyterms import textrank

    return lambda documents: [
        [phrase for phrase, _ in textrank(doc, normalize="lower", topn=top_k, **settings)] for doc in _parse(documents)
    ]


def _parse(documents: Documents) -> list[Any]:
    return [_parse_text(text) for text in _texts(documents)]


@functools.cache
def _parse_text(text: str) -> Any:
    return _spacy()(text)


@functools.cache
def _spacy() -> Any:
    import spacy

    return spacy.load("en_core_web_sm", exclude=["ner"])


PEERS: dict[str, Callable[[int], Tagger]] = {
    "TF-IDF": load_tf_idf,
    "TextRank": load_text_rank,
    "SingleRank": load_single_rank,
    "ExpandRank": load_expand_rank,
    "TopicRank": load_topic_rank,
    "YAKE": load_yake,
    "KeyBERT": load_keybert,
}
