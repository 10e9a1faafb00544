"""The names, addresses and notices on an article's first page."""

import regex

_INSTITUTION = regex.compile(
    r"\b(?:universi|department|dept\b|institut|faculty|school of|college|laborator|hospital|cent(?:re|er)\b|academy)",
    regex.IGNORECASE,
)
_ADDRESS = regex.compile(r"\S+@[\w-]+\.\S+|(?:https?://|www\.|\bdoi:? ?)\S+", regex.IGNORECASE)
_NOTICE = regex.compile(
    r"^\W*(?:corresponding authors?(?: at)?\s*[:.]|correspondence(?::| to\b| should be)|e-?mail(?: address(?:es)?)?:"
    r"|(?:manuscript )?(?:received|accepted|revised|published|available online)(?: online| on)?:? "
    r"(?:\d{1,2} \p{L}+\.?,? |\p{L}+\.? \d{1,2},? |\d{1,2}[./]\d{1,2}[./])?\d{4}"
    r"|©|copyright:? (?:©|\(c\)|\d{4})|to cite this)",
    regex.IGNORECASE,
)
_LICENCE = regex.compile(
    r"\b(?:this|the online version of this) (?:is an open.access )?(?:article|work|paper)\b.{0,200}creative ?commons",
    regex.IGNORECASE,
)
_LONGEST_NOTICE = 400
_LONGEST_LICENCE = 1000
_LONGEST_IN_CAPITALS = 100  # a longer paragraph in capitals may be a warning or a contract's clause
_LINKS = set("and of for the in at on by de del der des di du da do dos la le et und für y e van von".split())
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}'’-]*")
_FEW = 0.1  # of an address's words are in lower case


def is_aside(paragraph: str) -> bool:
    """Whether it is an affiliation, an address or a publisher's notice. Footnotes put those among the prose."""
    text = " ".join(paragraph.split())
    if len(text) < _LONGEST_NOTICE and _NOTICE.match(text):
        return True
    if len(text) < _LONGEST_LICENCE and _LICENCE.search(text):
        return True
    is_address = _ADDRESS.search(text) or (_INSTITUTION.search(text) and "," in text)
    return bool(is_address) and is_names(text)


def is_names(paragraph: str) -> bool:
    """Whether its words start with capitals, apart from those that link them. A script without capitals never does."""
    words = [word for word in _WORD.findall(_ADDRESS.sub("", paragraph)) if word not in _LINKS and len(word) > 1]
    is_closed = paragraph.endswith((".", "!", "?"))
    if is_closed and "," not in paragraph and not _ADDRESS.search(paragraph):
        return False
    if paragraph.isupper() and (len(paragraph) > _LONGEST_IN_CAPITALS or is_closed):
        return False
    return sum(word.lower() == word for word in words) <= _FEW * len(words)
