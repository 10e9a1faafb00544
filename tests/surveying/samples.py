"""Findings for texts whose keyphrases are given, so that no model tags them."""

import csv
import functools
import random
from dataclasses import dataclass, field

from kp_transformers.loading import load_model
from kp_transformers.surveying.duplicates import merge_duplicates
from kp_transformers.surveying.exports import Export
from kp_transformers.surveying.findings import Findings
from kp_transformers.surveying.papers import Paper
from kp_transformers.surveying.report import Survey
from kp_transformers.surveying.settings import SurveySettings

TOPICS = [["whales", "song", "hydrophones", "ocean noise"], ["wheat", "drought", "soil", "crop yield"]]


@dataclass
class Sample:
    """A text and its keyphrases. `details` are further fields of its `Paper`."""

    text: str
    phrases: list[str]
    details: dict = field(default_factory=dict)


@functools.cache
def _model():
    return load_model("self-attn")


def surveyed(samples, title="A title", workers=1, **settings):
    """With the default checkpoint's knowledge of words."""
    papers = [
        Paper(**{"id": str(place), "title": f"Paper {place}", "abstract": sample.text} | sample.details)
        for place, sample in enumerate(samples)
    ]
    collection = merge_duplicates([Export("papers.csv", papers)])
    keyphrases = [[{"keyphrase": phrase} for phrase in sample.phrases] for sample in samples]
    analyzers = [_model().lexicon.analyzer] * len(papers)
    findings = Findings(collection, keyphrases, analyzers, SurveySettings(**settings), _model(), workers)
    return Survey(findings, title)


def listing(*phrases, **details):
    return Sample(f"It is about {'; '.join(phrases)}.", list(phrases), details)


def counts(survey):
    return {row["term"]: row["documents"] for row in survey.terms}


def two_topics():
    """Ten years of papers, in which drones rise and nets fall."""
    chance = random.Random(0)
    samples = []
    for number in range(400):
        age = number % 10
        phrases = chance.sample(chance.choice(TOPICS), 3)
        if chance.random() < 0.04 * age:
            phrases.append("drones")
        if chance.random() < 0.4 - 0.04 * age:
            phrases.append("nets")
        samples.append(listing(*phrases, year=2010 + age, doi=f"10.1000/{number}"))
    return samples


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
