"""How right the default lists are for short texts: the first two sentences of labelled documents.

python -m benchmarks.short_texts LABELLED_FILE... [--model MODEL]

It needs spaCy's en_core_web_sm. By that, a phrase is no term if each of its occurrences has a finite verb, an
infinitive or an auxiliary, or ends in other than a noun, a name, a number or a gerund.
"""

import argparse
import re
from collections import Counter
from typing import Any

from kp_transformers.evaluation.protocol import distinct_stems, is_within, stems
from kp_transformers.modeling.ranking.selection import Keyphrase

from .markdown import share, table

_DOCUMENTS = 100  # of each file
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_VERB_TAGS = ("VB", "VBD", "VBP", "VBZ", "MD")


def opening(document: dict[str, Any]) -> str:
    """The first two sentences of the body."""
    return " ".join(_SENTENCE_END.split(document["abstract"].strip(), maxsplit=2)[:2])


def is_term(parsed: Any, phrase: Keyphrase) -> bool:
    """`parsed` is spaCy's reading of the text."""
    for start, end in phrase["spans"]:
        tokens = parsed.char_span(start, end, alignment_mode="expand")
        has_verb = any(token.tag_ in _VERB_TAGS or token.pos_ == "AUX" for token in tokens)
        if not has_verb and (tokens[-1].pos_ in ("NOUN", "PROPN", "NUM") or tokens[-1].tag_ == "VBG"):
            return True
    return False


def count(parsed: Any, phrases: list[Keyphrase], labels: list[str]) -> Counter[str]:
    """What one text adds to the measures."""
    gold = distinct_stems(labels)
    gold_in_text = [label for label in gold if is_within(label, stems(parsed.text))]
    listed = distinct_stems(phrase["keyphrase"] for phrase in phrases)
    present = [phrase for phrase in phrases if phrase["present"]]
    absent = [phrase for phrase in phrases if not phrase["present"]]
    return Counter(
        texts=1,
        present=len(present),
        no_terms=sum(not is_term(parsed, phrase) for phrase in present),
        gold_in_text=len(gold_in_text),
        gold_listed=sum(label in listed for label in gold_in_text),
        absent=len(absent),
        absent_gold=sum(stems(phrase["keyphrase"]) in gold for phrase in absent),
    )


def report(totals: Counter[str]) -> str:
    """A table of the measures."""
    measures = [
        ("present phrases that are no terms", "no_terms", "present"),
        ("gold phrases of the text that the list has", "gold_listed", "gold_in_text"),
        ("absent phrases that are gold", "absent_gold", "absent"),
    ]
    rows = [[name, share(totals[part] / max(totals[whole], 1)), f"{totals[whole]:,}"] for name, part, whole in measures]
    return table([f"{totals['texts']} short texts", "share", "of"], rows)


def main() -> None:
    import spacy

    from kp_transformers import load_documents
    from kp_transformers.routing import load_pipeline

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    documents = [one for file in arguments.files for one in list(load_documents(file, labelled=True))[:_DOCUMENTS]]
    texts = list(map(opening, documents))
    lists = load_pipeline(arguments.model)(texts)
    parsed = spacy.load("en_core_web_sm").pipe(texts)
    totals: Counter[str] = Counter()
    for reading, phrases, document in zip(parsed, lists, documents, strict=True):
        totals.update(count(reading, phrases, document["keyphrases"]))
    print(report(totals))


if __name__ == "__main__":
    main()
