"""A PDF's title, and the cover sheet that may stand before it."""

from collections import Counter

import regex

from ..headings import ABSTRACT, is_heading
from .blocks import Block

_MASTHEAD = regex.compile(r"(?:\w+ ){0,3}(?:journal|proceedings|transactions)\b", regex.IGNORECASE)
_PHRASE = regex.compile(r"\S (?!and )\p{Ll}+ \S+ ")  # which a list of authors is not
_COVER_WORDING = regex.compile(
    r"(?:research|institutional|university|digital|open access) (?:repository|archive|portal)|research online"
    r"|(?:accepted|author'?s?’?s?|submitted|peer.reviewed|published) (?:manuscript|version)|post-?print"
    r"|downloaded from|to cite this|(?:recommended|suggested) citation|citation for published|document version"
    r"|moral rights|general rights|take.?down policy|terms (?:of use|(?:and|&) conditions)|private study"
    r"|open access (?:archive|by)|hal id|stable url|see discussions, stats|uploaded by|link to this article"
    r"|follow this and additional works|permanent (?:link|url)|version of record",
    regex.IGNORECASE,
)
_LONGEST_COVER = 4000
_LONGEST_COVER_LINE = 200


def without_cover(blocks: list[Block]) -> list[Block]:
    """A repository or a publisher may put its terms on a first page of its own. Other prose there is kept."""
    if not _has_cover(blocks):
        return blocks
    title = find_title(blocks)
    is_only_title = not _largest(blocks, blocks[0][0].page + 1)
    kept = []
    for block in blocks:
        text = _text(block)
        is_prose = len(text) > _LONGEST_COVER_LINE and not _COVER_WORDING.search(text)
        if block[0].page != blocks[0][0].page or is_prose or (is_only_title and block in title):
            kept.append(block)
    return kept


def find_title(blocks: list[Block]) -> list[Block]:
    """The largest type on the first page after any cover sheet. A centred or widely spaced title is several blocks."""
    if not blocks:
        return []
    page = blocks[0][0].page
    first = (_has_cover(blocks) and _largest(blocks, page + 1)) or _largest(blocks, page)
    if not first:
        return []
    title = [first]
    if first[0].size > 1.25 * _usual_size(blocks):
        for block in blocks[blocks.index(first) + 1 :]:
            if block[0].size != first[0].size or block[0].page != first[0].page or _opens_section(block):
                break
            title.append(block)
    return title


def _has_cover(blocks: list[Block]) -> bool:
    first_page = [_text(block) for block in blocks if block[0].page == blocks[0][0].page]
    text = " ".join(first_page)
    if len(first_page) == len(blocks) or len(text) > _LONGEST_COVER or any(map(ABSTRACT.match, first_page)):
        return False
    return len({found.lower() for found in _COVER_WORDING.findall(text)}) > 1


def _largest(blocks: list[Block], page: int) -> Block:
    """A journal's name may be larger than the title, but has few words or says what it is."""
    usual = _usual_size(blocks)
    large = [
        block for block in blocks if block[0].page == page and block[0].size > usual + 0.5 and _may_be_title(block)
    ]
    large.sort(key=lambda block: -block[0].size)
    title = large[0] if large else []
    if len(_text(title).split()) < 4:
        return next((one for one in large if one[0].size > 1.3 * usual and _PHRASE.search(_text(one))), title)
    return title


def _may_be_title(block: Block) -> bool:
    text = _text(block)
    return len(block) < 8 and len(text) > 3 and not is_heading(text) and not _MASTHEAD.match(text)


def _opens_section(block: Block) -> bool:
    return is_heading(block[0].text) or block[0].text[0].isdigit()


def _usual_size(blocks: list[Block]) -> float:
    sizes = Counter[float]()
    for block in blocks:
        sizes[block[0].size] += sum(len(line.text) for line in block)
    return max(sizes, key=sizes.__getitem__, default=0)


def _text(block: Block) -> str:
    return " ".join(line.text for line in block)
