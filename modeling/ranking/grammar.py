"""A small tagger of parts of speech and noun phrases, and what it tells of terms and names."""

import enum
import functools
import struct
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import regex
import torch
from torch import Tensor, nn

from ..inputs.batch import Batch
from ..inputs.lexicon import Count
from ..text.spans import shifted
from ..text.words import CACHED_WORDS, Role, Trait, hash_key

_ROW_SIZE = 32
_HIDDEN_SIZE = 64
_LAYERS = 4  # each looks one word further to both sides
_MOST_WORDS = 2048 - 2 * _LAYERS  # that are tagged at once, which bounds the memory for a book
_PADDED_TO = 128  # a multiple of so many words, since torch keeps a kernel for each length that it has convolved
_CLUES = 5
_SEEDS = [zlib.crc32(f"{place} ".encode()) for place in range(_CLUES)]  # so that each clue hashes in its own way
_PACKED = struct.Struct(f"{_CLUES}I")
_REPEATS = regex.compile(r"(.)\1{2,}")


class WordClass(enum.IntEnum):
    OTHER = 0
    NOUN = 1
    NAME = 2
    NUMBER = 3
    GERUND = 4
    ADJECTIVE = 5  # or a past participle
    VERB = 6  # in the present or the infinitive
    PAST_VERB = 7
    PRONOUN = 8


_ALMOST_SURE = 0.999
_NOUN_CLASSES = [WordClass.NOUN, WordClass.NAME, WordClass.NUMBER, WordClass.GERUND]
_TELLING_CLASSES = [WordClass.NAME, WordClass.ADJECTIVE, WordClass.PAST_VERB, WordClass.PRONOUN]
_LONGEST_WHOLE = 3  # words of a name or a term that takes the place of one of them
# Of that word's confidence, the share that it needs to do so.
_LEAST_SHARE_OF_NAME = 1 / 3  # a less likely name is mostly two names in a row
_LEAST_SHARE_OF_TERM = 1 / 2
_THE = hash_key("the")
_COURTESY_TITLES = frozenset("Mr Mrs Ms Miss Dr Prof".split())
_LEFT_TO_THE_REPLACED = 0.01  # of its confidence, so that the long list still has it


class Grammar(NamedTuple):
    """The tagger's chances for a row of words."""

    classes: np.ndarray  # [len(WordClass), words]
    attached: np.ndarray  # [words]: that a word is in one noun phrase with the word before it


class GrammarTagger(nn.Module):
    """For English. Its weights are buffers, so that training a keyphrase model leaves them alone."""

    is_noun_last = True  # of a term's words
    table: Tensor
    projection: Tensor
    layers: Tensor
    biases: Tensor
    output: Tensor

    def __init__(self, rows: int) -> None:
        super().__init__()
        self.register_buffer("table", torch.zeros(rows, _ROW_SIZE))
        self.register_buffer("projection", torch.zeros(_HIDDEN_SIZE, _CLUES * _ROW_SIZE))
        self.register_buffer("layers", torch.zeros(_LAYERS, _HIDDEN_SIZE, 3 * _HIDDEN_SIZE))
        self.register_buffer("biases", torch.zeros(_LAYERS, _HIDDEN_SIZE))
        self.register_buffer("output", torch.zeros(len(WordClass) + 1, _HIDDEN_SIZE))

    def forward(self, clues: Tensor) -> Tensor:
        """[words, len(WordClass) + 1] logits, of which the last is for `attached`, from the words' hashed clues."""
        count = len(clues)
        clues = nn.functional.pad(clues, (0, 0, 0, -count % _PADDED_TO))
        gaps = torch.nonzero(clues[:, 0] == 0)[:, 0]  # kept at zero, so that no text sees the next
        rows = nn.functional.embedding(clues % len(self.table), self.table)
        states = nn.functional.linear(rows.flatten(1), self.projection).index_fill_(0, gaps, 0)
        for weight, bias in zip(self.layers, self.biases, strict=True):
            states = (states + _convolve(states, weight, bias).relu_()).index_fill_(0, gaps, 0)
        return nn.functional.linear(states[:count], self.output)

    def parse(self, batch: Batch) -> Grammar:
        """For each of the batch's places."""
        return self.read(batch.texts)

    def read(self, words: Sequence[str]) -> Grammar:
        """For English words. An empty string divides one text from the next."""
        return self.tag(spelling_clues(words))

    @torch.no_grad()
    def tag(self, word_clues: np.ndarray) -> Grammar:
        """From [words, clues] hashes. A row of zeros divides one text from the next."""
        clues = torch.from_numpy(word_clues).to(self.table.device)
        parts = []
        for start in range(0, len(clues), _MOST_WORDS):
            first = max(start - _LAYERS, 0)
            logits = self(clues[first : start + _MOST_WORDS + _LAYERS])
            parts.append(logits[start - first :][:_MOST_WORDS])
        logits = torch.cat(parts).float().cpu().T
        return Grammar(classes=logits[:-1].softmax(0).numpy(), attached=logits[-1].sigmoid().numpy())


def _convolve(states: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """[words, size]: a linear layer over each word's state and its two neighbours', read as an image of one row."""
    image = states[None, None].permute(0, 3, 1, 2)
    taps = weight.unflatten(1, (1, 3, -1)).permute(0, 3, 1, 2)
    return nn.functional.conv2d(image, taps, bias, padding=(0, 1))[0, :, 0].T


def spelling_clues(words: Sequence[str]) -> np.ndarray:
    """[words, _CLUES] hashes, and zeros for an empty string."""
    return unpack_clues(map(_clues, words))


@functools.lru_cache(maxsize=CACHED_WORDS)
def _clues(word: str) -> bytes:
    """The word counts twice, since two words seldom share both of their rows in the table."""
    if not word:
        return bytes(_PACKED.size)
    lowered = word.lower().replace("’", "'")
    return hash_clues([lowered, lowered[::-1], lowered[-4:], lowered[-2:], word_shape(word)])


def hash_clues(clues: Sequence[str]) -> bytes:
    """One word's clues, packed so that a cache of them is small."""
    return _PACKED.pack(*map(zlib.crc32, [clue.encode(errors="replace") for clue in clues], _SEEDS))


def unpack_clues(packed: Iterable[bytes]) -> np.ndarray:
    """[words, _CLUES]."""
    return np.frombuffer(b"".join(packed), np.uint32).reshape(-1, _CLUES).astype(np.int64)


def word_shape(word: str) -> str:
    """Such as "Aaa-00" for "Covid-19"."""
    if word.isalpha() and word.islower():
        return "aa"[: len(word)]
    if word.isalpha() and word[0].isupper() and word[1:].islower():
        return "Aaa"[: len(word)]
    shape = "".join("A" if one.isupper() else "a" if one.isalpha() else "0" if one.isdigit() else one for one in word)
    return _REPEATS.sub(r"\1\1", shape)


def style_of_texts(batch: Batch, grammar: Grammar) -> dict[str, np.ndarray]:
    """[windows]: what tells news from a question or a paper, whose labels differ in kind."""
    shares = np.add.reduceat(np.where(batch.is_word, grammar.classes, 0), batch.starts, axis=1) / batch.sizes
    return {f"{kind.name.lower()}_share": np.sqrt(shares[kind]) for kind in _TELLING_CLASSES}


def as_noun_phrases(
    batch: Batch, grammar: Grammar, places: np.ndarray, count: int, is_noun_last: bool
) -> dict[str, np.ndarray]:
    """How the occurrences of `count` phrases stand in their sentences. `places` has each key's among them, or -1."""
    rows, starts = np.nonzero(places[batch.key_of] >= 0)
    phrases = places[batch.key_of[rows, starts]]
    ends = starts + rows

    classes = grammar.classes
    is_noun = classes[_NOUN_CLASSES].sum(0)
    is_verb = classes[[WordClass.VERB, WordClass.PAST_VERB]].sum(0)
    # A participle that describes no noun after it is a verb too: "has signed Tariq", but "a signed copy".
    is_participle = np.where(batch.traits[Trait.ENDS_ED], classes[WordClass.ADJECTIVE], 0)
    is_verb += is_participle * (1 - shifted(grammar.attached, 1))
    # What the analyzer ties together is one term, and a stop word inside a phrase may link two noun phrases.
    is_bound = batch.joined | batch.flags[Role.CONTINUES]
    is_verb[is_bound | shifted(is_bound, 1)] = 0
    has_gap = ~batch.continues_term | shifted(~batch.continues_term, -1)
    is_link = np.where(is_bound | has_gap, 1, grammar.attached)

    if is_noun_last:
        is_term = is_noun[ends] * _chance_of_none(is_verb, starts, ends)
        is_term *= 1 - _clause_or_amount(batch, grammar, is_link, starts, ends)
    else:
        has_noun = 1 - _chance_of_none(is_noun, starts, ends + 1)
        is_term = has_noun * _chance_of_none(is_verb, starts, ends + 1)
    is_name = np.where(batch.continues_term, classes[WordClass.NAME], 0)
    name_began_before = is_name[starts - 1] * is_name[starts]
    name_goes_on = is_name[ends] * is_name[ends + 1]
    is_whole_name = is_name[starts] * is_name[ends] * (1 - name_began_before) * (1 - name_goes_on)
    by_occurrence = {
        "name_began_before": name_began_before,
        "name_goes_on": name_goes_on,
        "is_name_of_several_words": np.where(ends > starts, is_whole_name, 0),
        "as_term": is_term,
        "in_one_piece": _chance_of_none(1 - is_link, starts + 1, ends + 1),
        "cut_before": np.where(batch.continues_term[starts - 1], grammar.attached[starts], 0),
        "cut_after": np.where(batch.continues_term[ends + 1], grammar.attached[ends + 1], 0),
        "opens_with_adjective": classes[WordClass.ADJECTIVE, starts],
        "opens_with_gerund": classes[WordClass.GERUND, starts],
        "ends_in_name": classes[WordClass.NAME, ends],
        "ends_in_gerund": classes[WordClass.GERUND, ends],
        "ends_in_number": classes[WordClass.NUMBER, ends],
        "is_plural": batch.traits[Trait.ENDS_S, ends],
    }
    counts = np.bincount(phrases, minlength=count)
    columns = {name: np.bincount(phrases, values, count) / counts for name, values in by_occurrence.items()}
    columns["is_term"] = np.zeros(count)
    # In a title's capitals an adjective looks like a name, so for a single word the body decides, if it has it.
    is_in_body = ~batch.in_title[starts]
    decides = is_in_body | (ends > starts) | (np.bincount(phrases, is_in_body, count) == 0)[phrases]
    np.maximum.at(columns["is_term"], phrases[decides], is_term[decides])
    return columns


def _clause_or_amount(
    batch: Batch, grammar: Grammar, is_link: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """The chance that an English run of words is such as "fires burning" or "two cars"."""
    classes = grammar.classes
    is_plural = np.where(batch.traits[Trait.ENDS_S], classes[WordClass.NOUN], 0)
    starts_clause = shifted(is_plural, -1) * classes[WordClass.GERUND] * (1 - is_link)
    is_bare_number = batch.traits[Trait.NUMBER] | ~batch.traits[Trait.HAS_DIGIT]  # and not "3D"
    counts = np.where(is_bare_number & ~shifted(batch.joined, 1), classes[WordClass.NUMBER], 0)
    return np.where(ends > starts, np.maximum(starts_clause[ends], counts[starts] * is_plural[ends]), 0)


def _chance_of_none(chances: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """That something holds for no word from each start up to its stop. Sums of logarithms give the products."""
    sums = np.log1p(-np.minimum(chances, _ALMOST_SURE)).cumsum(dtype=float)
    return np.exp(sums[stops - 1] - sums[starts - 1])


class Replacements(NamedTuple):
    """Pairs of a phrase, mostly one word, and a better form of it, as places among the present phrases."""

    replaced: np.ndarray
    better: np.ndarray
    least_shares: np.ndarray  # of the replaced phrase's confidence, that the better form needs to take its place

    def hand_over(self, confidences: np.ndarray, may_replace: np.ndarray) -> np.ndarray:
        """The likeliest better form of a phrase is at least as sure as that was, which drops out of the list."""
        is_plausible = confidences[self.better] >= self.least_shares * confidences[self.replaced]
        likeliest_first = np.argsort(-confidences[self.better], kind="stable")
        likeliest_first = likeliest_first[(is_plausible & may_replace[self.better])[likeliest_first]]
        replaced, firsts = np.unique(self.replaced[likeliest_first], return_index=True)
        handed = confidences.copy()
        np.maximum.at(handed, self.better[likeliest_first][firsts], confidences[replaced])
        handed[replaced] *= _LEFT_TO_THE_REPLACED
        return handed


NO_REPLACEMENTS = Replacements(np.zeros(0, int), np.zeros(0, int), np.zeros(0))


def find_replacements(batch: Batch, grammar: Grammar, places: np.ndarray) -> Replacements:
    """`places` has, for each of the batch's keys, its place among the present phrases, or -1."""
    kinds = [_names_of_words(batch, grammar), _terms_of_words(batch), _without_articles(batch)]
    least_shares = np.repeat([_LEAST_SHARE_OF_NAME, _LEAST_SHARE_OF_TERM, 0], [pairs.shape[1] for pairs in kinds])
    replaced, better = places[np.concatenate(kinds, axis=1)]
    is_ranked = (replaced >= 0) & (better >= 0)
    return Replacements(replaced[is_ranked], better[is_ranked], least_shares[is_ranked])


def _names_of_words(batch: Batch, grammar: Grammar) -> np.ndarray:
    """[2, pairs] keys, as of "Merkel" or "Ms Merkel" and "Angela Merkel"."""
    word_keys = batch.key_of[0]
    is_courtesy = np.fromiter(map(_COURTESY_TITLES.__contains__, batch.texts), bool, len(word_keys))
    is_name = (grammar.classes[WordClass.NAME] > 0.5) & batch.traits[Trait.CAPITALIZED] & batch.continues_term
    is_name &= ~batch.traits[Trait.INNER_CAPITAL] & ~batch.in_title  # acronyms and headings have capitals anyway
    is_name &= ~batch.traits[Trait.POSSESSIVE] | ~shifted(is_name, 1)  # "Sydney's Bondi" is two names
    is_ever_lower = np.bincount(word_keys, ~batch.traits[Trait.CAPITALIZED], len(batch.keys)) > 0
    inside = _words_inside(batch, is_name & ~is_courtesy)

    # "Australia" is not short for "Western Australia", as one can tell from how often each was a keyphrase.
    listed = batch.counts[:, Count.KEYPHRASE]
    is_short = (listed[inside.words] <= listed[inside.runs]) & ~is_ever_lower[inside.words]
    of_words = np.stack([inside.words, inside.runs])[:, is_short]

    titles = np.flatnonzero(is_courtesy)
    with_title = np.zeros(len(batch.keys), int)  # by a surname's key
    with_title[word_keys[titles + 1]] = batch.key_of[1, titles]
    of_titles = np.stack([with_title[inside.words], inside.runs])[:, inside.is_last]
    return np.concatenate([of_words, of_titles], axis=1)


def _terms_of_words(batch: Batch) -> np.ndarray:
    """[2, pairs] keys, as of "bank" and "central bank" in a text that has no other bank.

    The term was a keyphrase in training, or a hyphen or a slash ties the word to it.
    """
    inside = _words_inside(batch, batch.continues_term)
    is_known_term = batch.counts[inside.runs, Count.KEYPHRASE] > 0
    return np.stack([inside.words, inside.runs])[:, inside.is_never_alone & (is_known_term | inside.is_tied)]


def _without_articles(batch: Batch) -> np.ndarray:
    """[2, pairs] keys, as of "the city" and "city". Some training labels have the article, so the model offers it."""
    is_capitalized = batch.traits[Trait.CAPITALIZED]
    opens_sentence = shifted(batch.traits[Trait.SENTENCE_END] | ~batch.is_word, -1)
    starts = np.flatnonzero((batch.hashes == _THE) & (opens_sentence | ~is_capitalized))
    pairs = np.stack([batch.key_of[1:, starts], batch.key_of[:-1, starts + 1]])
    # A name of one word keeps it, as "The Hague" does.
    is_name_next = is_capitalized[starts + 1] & ~batch.traits[Trait.INNER_CAPITAL, starts + 1]
    is_replaced = np.ones(pairs.shape[1:], bool)
    is_replaced[0] = ~(is_capitalized[starts] & is_name_next)
    return pairs[:, is_replaced]


class _Inside(NamedTuple):
    """Pairs of a word's key and that of a run around it."""

    words: np.ndarray
    runs: np.ndarray
    is_last: np.ndarray
    is_tied: np.ndarray  # to the run's next word, or as the last to the one before
    is_never_alone: np.ndarray  # the text has the word only in that run


def _words_inside(batch: Batch, is_wanted: np.ndarray) -> _Inside:
    """Of the runs whose places are all wanted."""
    parts = []
    opens_run = is_wanted
    for last in range(1, _LONGEST_WHOLE):
        opens_run = opens_run & shifted(is_wanted, last)
        starts = np.flatnonzero(opens_run)
        runs = batch.key_of[last, starts]
        for offset in range(last + 1):
            words = batch.key_of[0, starts + offset]
            is_never_alone = batch.frequencies[words] == batch.frequencies[runs]
            is_tied = batch.joined[starts + min(offset + 1, last)]
            parts.append(_Inside(words, runs, np.full(len(runs), offset == last), is_tied, is_never_alone))
    return _Inside(*map(np.concatenate, zip(*parts, strict=True)))
