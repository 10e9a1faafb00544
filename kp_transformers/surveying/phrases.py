"""The phrases of a collection, and the forms in which they are written, each with a number."""

from collections.abc import Iterable, Sequence

from ..modeling.text.analyzer import Analyzer
from ..modeling.text.words import Word, hash_words, term_of


def identity(words: Iterable[Word]) -> str:
    """Equal for phrases that differ only in number, case, spelling, hyphens or spaces."""
    return term_of(" ".join([word.key for word in words]))


class PhraseTable:
    """A phrase is all that has one `identity`. A form is one way to write it, letter for letter.

    Attributes:
        words: of each phrase, in its form with the most words.
        by_hash: the phrase of each run of words that is to be found in the texts.
        forms: the text of each form.
    """

    def __init__(self, analyzers: Sequence[Analyzer]) -> None:
        self.analyzers = list(dict.fromkeys(analyzers))
        self.words: list[list[Word]] = []
        self.by_hash: dict[int, int] = {}
        self.forms: list[str] = []
        self._by_identity: dict[str, int] = {}
        self._form_numbers: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self.words)

    def add(self, words: list[Word], subject: str | None = None) -> int:
        """The phrase's number. A vocabulary's subject is known by its id, and is not looked for in the texts."""
        phrase = self._by_identity.setdefault(subject or identity(words), len(self.words))
        if phrase == len(self.words):
            self.words.append(words)
        elif len(words) > len(self.words[phrase]):
            self.words[phrase] = words
        if subject is None:
            self.by_hash[hash_words(words)] = phrase
        else:
            self._by_identity.setdefault(identity(words), phrase)
        return phrase

    def add_form(self, text: str) -> int:
        """The form's number."""
        form = self._form_numbers.setdefault(text, len(self.forms))
        if form == len(self.forms):
            self.forms.append(text)
        return form

    def find(self, words: Iterable[Word]) -> int | None:
        """The phrase with these words, if the collection has it."""
        return self._by_identity.get(identity(words))

    def named(self, text: str) -> list[int]:
        """The phrases that a user's text names, in any of the collection's languages."""
        found = (self.find(analyzer.phrase_words(text)) for analyzer in self.analyzers)
        return [phrase for phrase in dict.fromkeys(found) if phrase is not None]
