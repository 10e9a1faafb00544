"""A collection's terms, and the papers that have each."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .mentions import Mentions, incidence
from .settings import SurveySettings
from .variants import Variants

_MANY_PAPERS = 500  # among so many, a phrase that was chosen only once is an accident


@dataclass(frozen=True)
class Terms:
    """Commonest first."""

    names: list[str]
    variants: list[list[str]]  # its other spellings
    has: sparse.csr_array  # [papers, terms]: 1 where the paper mentions the term, or has it as a keyphrase
    is_keyphrase: sparse.csr_array  # [papers, terms]
    keyphrases: list[list[str]]  # each paper's, spelled as the survey spells them, be they terms or not

    @property
    def documents(self) -> np.ndarray:
        return self.has.sum(axis=0)


def find_terms(mentions: Mentions, settings: SurveySettings) -> Terms:
    variants = Variants(mentions, settings.synonyms)
    members = incidence(variants.groups, len(mentions.keys)).T.tocsr()  # [phrases, groups]
    tagged, has = (
        ((matrix @ members) > 0).astype(np.int32) for matrix in (mentions.tagged, mentions.tagged + mentions.mentioned)
    )
    chosen, documents = tagged.sum(axis=0), has.sum(axis=0)
    unwanted = {identity for phrase in settings.exclude for identity in _identities(mentions, phrase)}
    excluded = {
        number
        for number, group in enumerate(variants.groups if unwanted else ())
        if any(unwanted & mentions.identities[phrase] for phrase in group)
    }
    is_term = (documents >= settings.min_documents) & (chosen >= settings.min_keyphrase_share * documents)
    is_term &= chosen >= min(settings.min_documents, 1 + (has.shape[0] >= _MANY_PAPERS))
    kept = sorted(set(np.flatnonzero(is_term).tolist()) - excluded, key=lambda one: (-documents[one], one))
    group_of = members.indices.tolist()
    return Terms(
        names=[variants.names[number] for number in kept],
        variants=[_other_spellings(mentions, variants, number) for number in kept],
        has=has[:, kept],
        is_keyphrase=tagged[:, kept],
        keyphrases=[
            [variants.names[group] for group in dict.fromkeys(map(group_of.__getitem__, own)) if group not in excluded]
            for own in mentions.chosen
        ],
    )


def _identities(mentions: Mentions, phrase: str) -> set[str]:
    return {analyzer.phrase_key(phrase).replace(" ", "") for analyzer in mentions.analyzers}


def _other_spellings(mentions: Mentions, variants: Variants, group: int) -> list[str]:
    counts: Counter[str] = Counter()
    for phrase in variants.groups[group]:
        counts.update(mentions.spellings[phrase])
    spellings = {variants.names[group].lower(): ""}
    for spelling, _ in counts.most_common():
        spellings.setdefault(spelling.lower(), spelling)
    return list(spellings.values())[1:]
