"""What the shipped rankers learn from: documents beside whole vocabularies, small parts of them, and traps."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kp_transformers.modeling.documents import Document
from kp_transformers.modeling.ranking.confidence import Columns
from kp_transformers.modeling.text.languages import ENGLISH
from kp_transformers.subjects.clues import Reading, whole_text
from kp_transformers.subjects.encoder import ENGLISH_ENCODER, MULTILINGUAL_ENCODER
from kp_transformers.subjects.finder import SubjectFinder, Weighed
from kp_transformers.subjects.fitting import Labelled, hold_out, make_examples
from kp_transformers.subjects.matching import find_labels
from kp_transformers.subjects.rankers import Rankers
from kp_transformers.subjects.subject import Subject, qualifier

from .subject_data import LISTS, Item, Sources, empty_talk, spread

_MOST_DOCUMENTS = {"fao": 90, "gnd": 400}  # which are the slowest
_USUAL_DOCUMENTS = 600
_TAGGED_DOCUMENTS = 300
_MULTILINGUAL_DOCUMENTS = 100
_FOREIGN_DOCUMENTS = 150
_NEGATED_DOCUMENTS = 16
_OFF_TOPIC = 50  # texts of each kind, beside a whole vocabulary
_GROUP = 12  # documents that share a part
_PART_SIZES = (4, 400)
_STANDS_IN = 0.55  # the cosine from which an indexer would take the nearest subject for one that a part lacks
_TRAPS = 0.1  # of each kind, for each subject of a part
_EXAMPLE_COUNTS = (12, 30, 100)  # besides all documents
_CATEGORY_COUNTS = (5, 15)
_CATEGORY_DOCUMENTS = 100
_TALK_WITH_TRAPS = 40
# Names for what all of a source's documents are about. GND's are about anything.
_FIELDS = {
    "us-bills": ["Legislation", "Politics", "Law and policy"],
    "se-cooking": ["Cooking", "Food", "Kitchen"],
    "se-biology": ["Biology", "Life sciences", "Nature"],
    "se-crypto": ["Cryptography", "Security", "Encryption"],
    "web-apis": ["Apps", "Websites", "Online services"],
    "open-data": ["Data sets", "Research data", "Data"],
    "digitalgov": ["Digital government", "Public sector", "Government IT"],
    "mesh": ["Medicine", "Health", "Clinical research"],
    "fao": ["Agriculture", "Farming and fisheries", "Rural development"],
}
_OTHER_FIELDS = "Sports Music Travel Fashion Cars Religion Film Architecture Chess Poetry Furniture Weddings".split()


class Lesson(NamedTuple):
    """A document's candidates, and which of them are right."""

    kind: str
    columns: Columns
    topic_columns: Columns
    answers: np.ndarray
    subjects: int  # that it has, whether they are candidates or not

    @classmethod
    def of(cls, kind: str, weighed: Weighed, right: Sequence[int]) -> "Lesson":
        """From a document's candidates, and its `right` subjects."""
        columns = {name: column.astype(np.float32) for name, column in weighed.columns.items()}
        return cls(kind, columns, weighed.topic_columns, np.isin(weighed.subjects, right), len(right))


class Case(NamedTuple):
    """A document that has been read, and its subjects."""

    reading: Reading
    subjects: list[int]


class Teacher:
    """Makes the lessons of the vocabulary `name`, with the evidence that these `rankers` lead to."""

    def __init__(self, sources: Sources, name: str, rankers: Rankers) -> None:
        self._sources = sources
        self._name = name
        self._rankers = rankers
        self._random = np.random.default_rng(0)
        self._whole = sources.whole_finder(name, rankers)
        documents = sources.documents(name, "train")
        english = [one for one in documents if one.document.language == ENGLISH]
        self._english = spread(english, _MOST_DOCUMENTS.get(name, _USUAL_DOCUMENTS))
        self._foreign = spread([one for one in documents if one.document.language != ENGLISH], _FOREIGN_DOCUMENTS)
        self._uses = np.bincount(
            np.concatenate([one.subjects for one in documents]), minlength=len(self._whole.subjects)
        )

    def by_labels(self) -> Iterator[Lesson]:
        """For a vocabulary that is not fitted."""
        cases = self._read(self._english)
        off_topic = self._off_topic(ENGLISH_ENCODER)
        yield from _lessons("whole", self._whole, cases)
        yield from _lessons("off topic", self._whole, self._sample(off_topic, 2 * _OFF_TOPIC))

        plain = self._read([_as_plain_text(one, place) for place, one in enumerate(self._english[::4])])
        yield from _lessons("plain text", self._whole, plain)
        yield from self._in_parts("part", cases + plain, off_topic, ENGLISH_ENCODER)
        yield from self._negated(cases)

        multilingual = self._read([*self._english[:_MULTILINGUAL_DOCUMENTS], *self._foreign], MULTILINGUAL_ENCODER)
        off_topic = self._off_topic(MULTILINGUAL_ENCODER)
        yield from self._in_parts("multilingual part", multilingual, off_topic, MULTILINGUAL_ENCODER)
        kept = self._used(multilingual)
        finder = self._finder(kept, MULTILINGUAL_ENCODER)
        yield from _lessons("multilingual", finder, self._within(kept, multilingual))
        yield from _lessons("off topic", finder, self._sample(off_topic, _OFF_TOPIC))

    def in_categories(self) -> Iterator[Lesson]:
        """For a few broad categories, of which a text has one that it seldom names."""
        if self._name not in _FIELDS:
            return
        documents = self._english[::4][:_CATEGORY_DOCUMENTS]
        cases = self._read([*documents, *map(_as_plain_text, documents, itertools.count())])
        cases = self._sample(cases, len(cases))
        talk = self._sources.read("", [one for one in empty_talk("train") if one.language == ENGLISH])
        for start in range(0, len(cases), _GROUP):
            others = [self._sample(names, 1)[0] for name, names in _FIELDS.items() if name != self._name]
            wrong = self._sample(others + _OTHER_FIELDS, int(self._random.integers(2, 14)))
            labels = [*self._sample(_FIELDS[self._name], 1), *wrong]
            finder = self._sources.finder([Subject(label, label) for label in labels], self._rankers)
            group = [Case(case.reading, [0]) for case in cases[start : start + _GROUP]]
            yield from _lessons("categories", finder, group)
            yield from _lessons("off topic", finder, [Case(reading, []) for reading in self._sample(talk, 3)])
            unrelated = self._sample(_OTHER_FIELDS, int(self._random.integers(3, 12)))
            finder = self._sources.finder([Subject(label, label) for label in unrelated], self._rankers)
            yield from _lessons("off topic", finder, [Case(case.reading, []) for case in group[:3]])
        yield from self._named_in_passing(talk)

    def _named_in_passing(self, talk: Sequence[Reading]) -> Iterator[Lesson]:
        """Small talk beside a few categories, of which one is named by a word that it has, and is not about."""
        for reading in self._sample(talk, _TALK_WITH_TRAPS):
            for word in self._sample(_words_in_passing(reading), 1):
                labels = dict.fromkeys([word, *self._sample(_OTHER_FIELDS, int(self._random.integers(2, 10)))])
                finder = self._sources.finder([Subject(label, label) for label in labels], self._rankers)
                yield from _lessons("off topic", finder, [Case(reading, [])])

    def by_examples(self) -> Iterator[Lesson]:
        """For a fitted vocabulary: with many and few examples, few categories, and labels that are only codes."""
        cases = self._read(self._english)
        off_topic = self._off_topic(ENGLISH_ENCODER)
        titles = self._read([_as_plain_text(one, 0) for one in self._english[::8]])
        yield from self._held_out("all examples", self._whole, cases, self._sample(off_topic, 2 * _OFF_TOPIC))
        for count in _EXAMPLE_COUNTS:
            # The titles are of every eighth document, which therefore is no example here.
            examples = self._sample([case for place, case in enumerate(cases) if place % 8], count)
            others = self._sample(titles, 15) + self._sample(off_topic, 20)
            yield from self._held_out("few examples", self._whole, examples, others)
        for count in _CATEGORY_COUNTS:
            kept = np.sort(np.argsort(-self._uses)[:count])
            inside = self._sample([case for case in self._within(kept, cases) if case.subjects], 8 * count)
            yield from self._held_out("categories", self._finder(kept), inside, self._sample(off_topic, 20))
            codes = [Subject(str(number), f"Group {number}") for number in range(count)]
            coded = self._sources.finder(codes, self._rankers)
            yield from self._held_out("codes", coded, inside[:60], self._sample(off_topic, 20))

        multilingual = self._read([*self._english[:_MULTILINGUAL_DOCUMENTS], *self._foreign], MULTILINGUAL_ENCODER)
        kept = self._used(multilingual)
        finder = self._finder(kept, MULTILINGUAL_ENCODER)
        others = self._sample(self._off_topic(MULTILINGUAL_ENCODER), 30)
        yield from self._held_out("multilingual", finder, self._within(kept, multilingual), others)

    def _held_out(self, kind: str, finder: SubjectFinder, cases: list[Case], others: list[Case]) -> Iterator[Lesson]:
        """The `cases` as `fit` sees them, and the `others` as the fitted vocabulary does."""
        readings = {row: case.reading for row, case in enumerate(cases)}
        examples = make_examples(finder, [Labelled(case.reading.document, case.subjects) for case in cases], readings)
        for row, weighed in hold_out(finder, examples, readings):
            yield Lesson.of(kind, weighed, cases[row].subjects)
        for case, clues in zip(others, finder.clues(case.reading for case in others), strict=True):
            yield Lesson.of(
                "title" if case.subjects else "off topic", finder.by_examples(clues, examples), case.subjects
            )

    def _in_parts(self, kind: str, cases: list[Case], off_topic: list[Case], encoder: str) -> Iterator[Lesson]:
        """Each group of documents gets a vocabulary of its own, mostly of subjects that are used often."""
        cases = self._sample(cases, len(cases))
        for start in range(0, len(cases), _GROUP):
            group = cases[start : start + _GROUP]
            strangers = self._sample(off_topic, 3)
            size = min(int(np.exp(self._random.uniform(*np.log(_PART_SIZES)))), int(np.count_nonzero(self._uses)))
            commonest = [max(case.subjects, key=self._uses.__getitem__) for case in group]
            drawn = self._random.choice(len(self._uses), size, replace=False, p=self._uses / self._uses.sum())
            wanted = list(dict.fromkeys([*commonest[: _GROUP * 2 // 3], *drawn]))
            kept = np.array(sorted(wanted[:size]))
            subjects = self._with_traps(kept, group + strangers)
            finder = self._sources.finder(subjects, self._rankers, encoder)
            yield from _lessons(kind, finder, self._within(kept, group))
            yield from _lessons("off topic", finder, strangers)

    def _with_traps(self, kept: np.ndarray, cases: list[Case]) -> list[Subject]:
        """The subjects, and after them wrong ones that look right: homonyms, opposites, and words said in passing."""
        subjects = [self._whole.subjects[number] for number in kept]
        foreign_labels = self._sources.subjects(self._random.choice([one for one in LISTS if one != self._name]))
        passing = [word for case in cases for word in _words_in_passing(case.reading)]
        traps = []
        for place, subject in enumerate(subjects):
            draws = self._random.random(4) < _TRAPS
            if draws[0] and not qualifier(subject.label):
                subjects[place] = subject._replace(label=f"{subject.label} ({self._neighbour(kept[place]).label})")
                traps.append(f"{subject.label} ({self._sample(foreign_labels, 1)[0].label})")
            elif draws[1]:
                traps.append(f"Non-{subject.label}")
            if passing and draws[2]:
                traps.append(self._sample(passing, 1)[0])
            if passing and draws[3]:
                subjects[place] = subjects[place]._replace(synonyms=(*subject.synonyms, *self._sample(passing, 1)))
        return subjects + [Subject(f"trap {label}", label) for label in dict.fromkeys(traps)]

    def _negated(self, cases: list[Case]) -> Iterator[Lesson]:
        """A document with "non-" before each mention of one subject has that subject's opposite in its place."""
        changed: dict[int, Labelled] = {}
        for case in cases:
            matches = find_labels(self._whole.index, case.reading.spans)
            named = np.intersect1d(matches.subjects[matches.is_preferred], case.subjects).tolist()
            if named and named[0] not in changed and len(changed) < _NEGATED_DOCUMENTS:
                starts = matches.starts[matches.subjects == named[0]]
                changed[named[0]] = Labelled(_with_non(case.reading, starts), case.subjects)
        for negated, case in zip(changed, self._read(list(changed.values())), strict=True):
            others = [subject for subject in case.subjects if subject != negated and self._random.random() < 0.5]
            wrong = np.setdiff1d(self._sample(np.flatnonzero(self._uses).tolist(), 8), case.subjects).tolist()
            opposite = Subject("opposite", f"Non-{self._whole.subjects[negated].label}")
            subjects = [self._whole.subjects[number] for number in [*others, negated, *wrong]]
            for own, right in ((subjects, len(others)), ([opposite, *subjects], len(others) + 1)):
                finder = self._sources.finder(own, self._rankers)
                yield from _lessons("negated", finder, [Case(case.reading, list(range(right)))])

    def _within(self, kept: np.ndarray, cases: list[Case]) -> list[Case]:
        """The cases with their subjects' places among `kept`. The nearest stands in for one that is missing."""
        labels = self._whole.meanings.labels
        kept_labels = labels[kept]
        inside = []
        for case in cases:
            cosines, nearest = (labels[case.subjects] @ kept_labels.T).max(1)
            inside.append(Case(case.reading, nearest[cosines >= _STANDS_IN].unique().tolist()))
        return inside

    def _used(self, cases: list[Case]) -> np.ndarray:
        """All of a list. Of a thesaurus, the subjects of these documents and the commonest others."""
        commonest = np.argsort(-self._uses, kind="stable")[:1500]
        return np.union1d(commonest, np.concatenate([case.subjects for case in cases]))

    def _neighbour(self, subject: int) -> Subject:
        used = np.setdiff1d(np.argsort(-self._uses, kind="stable")[:200], subject)
        labels = self._whole.meanings.labels
        return self._whole.subjects[used[int((labels[used] @ labels[subject]).argmax())]]

    def _finder(self, kept: np.ndarray, encoder: str = ENGLISH_ENCODER) -> SubjectFinder:
        return self._sources.finder([self._whole.subjects[number] for number in kept], self._rankers, encoder)

    def _read(self, labelled: Sequence[Labelled], encoder: str = ENGLISH_ENCODER) -> list[Case]:
        readings = self._sources.read(self._name, [one.document for one in labelled], encoder)
        return [Case(reading, one.subjects) for reading, one in zip(readings, labelled, strict=True)]

    def _off_topic(self, encoder: str) -> list[Case]:
        talk = [one for one in empty_talk("train") if self._sources.encoder(encoder).reads(one.language)]
        count = 3 * _OFF_TOPIC if encoder == ENGLISH_ENCODER else _MULTILINGUAL_DOCUMENTS
        readings = self._sources.read("", talk, encoder) + self._sources.unrelated(self._name, "train", count, encoder)
        return [Case(reading, []) for reading in readings]

    def _sample(self, items: Sequence[Item], count: int) -> list[Item]:
        return [items[place] for place in self._random.choice(len(items), min(count, len(items)), replace=False)]


def tag_lessons(sources: Sources, name: str, rankers: Rankers) -> list[Lesson]:
    """Those of a freely tagged source, beside all of its commoner tags."""
    subjects, labelled = sources.tag_list(name)
    sample = spread(labelled, _TAGGED_DOCUMENTS)
    readings = sources.read(name, [one.document for one in sample])
    cases = [Case(reading, one.subjects) for reading, one in zip(readings, sample, strict=True)]
    return list(_lessons("whole", sources.finder(subjects, rankers), cases))


def _lessons(kind: str, finder: SubjectFinder, cases: Sequence[Case]) -> Iterator[Lesson]:
    for case, clues in zip(cases, finder.clues(case.reading for case in cases), strict=True):
        yield Lesson.of(kind, finder.by_labels(clues), case.subjects)


def _as_plain_text(labelled: Labelled, place: int) -> Labelled:
    """Users also give one string: by turns the title alone, and the opening with the title in it."""
    document = labelled.document
    text = whole_text(document)[:400] if place % 2 or not document.title else document.title
    return labelled._replace(document=Document("", text, language=document.language))


def _words_in_passing(reading: Reading) -> list[str]:
    """Some words of the text that are in none of its first keyphrases."""
    important = {word.hash for words in reading.phrase_words[:3] for word in words}
    words = [word for word in reading.spans.passage.words if word.is_content and word.hash not in important]
    return [word.text.capitalize() for word in spread(words, 5) if word.text.isalpha()]


def _with_non(reading: Reading, starts: np.ndarray) -> Document:
    passage = reading.spans.passage
    cuts = [0, *sorted(set(passage.offsets[starts, 0].tolist())), len(passage.text)]
    text = "non-".join(passage.text[start:end] for start, end in itertools.pairwise(cuts))
    return Document("", text, language=ENGLISH)
