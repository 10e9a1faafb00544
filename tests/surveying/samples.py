"""Findings for texts whose keyphrases are given, so that no model is needed."""

import random

from kp_transformers.surveying.findings import Findings
from kp_transformers.surveying.papers import Paper
from kp_transformers.surveying.report import Survey
from kp_transformers.surveying.settings import SurveySettings

from ..tiny import ENGLISH_1

TOPICS = [["whales", "song", "hydrophones", "ocean noise"], ["wheat", "drought", "soil", "crop yield"]]


def surveyed(rows, **settings):
    """Each row is a text, its keyphrases, and perhaps a year."""
    papers = [Paper(str(place), f"Paper {place}", text, *year) for place, (text, _, *year) in enumerate(rows)]
    tags = [[{"keyphrase": phrase, "key": ENGLISH_1.phrase_key(phrase)} for phrase in row[1]] for row in rows]
    return Survey(Findings(papers, 0, tags, [ENGLISH_1] * len(papers), SurveySettings(**settings)), "A title")


def listing(*phrases, year=None):
    return ". ".join(phrases), phrases, year


def field():
    """Two topics over ten years, in which drones rise and nets fall."""
    chance, rows = random.Random(0), []
    for number in range(400):
        age = number % 10
        phrases = chance.sample(chance.choice(TOPICS), 3)
        phrases += ["drones"] * (chance.random() < 0.04 * age) + ["nets"] * (chance.random() < 0.4 - 0.04 * age)
        rows.append(listing(*phrases, year=2010 + age))
    return rows
