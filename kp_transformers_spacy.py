"""spaCy imports this entry point for every `Language`. Inside the package, that would load transformers."""

from typing import Any

from spacy.language import Language


@Language.factory("keyphrases", default_config={"model": None, "spans_key": "keyphrases", "arguments": {}})
def make_component(nlp: Language, name: str, model: str | None, spans_key: str, arguments: dict[str, Any]) -> Any:
    from kp_transformers.integrations.spacy import KeyphraseComponent

    return KeyphraseComponent(model, spans_key, arguments)
