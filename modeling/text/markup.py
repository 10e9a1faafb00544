"""HTML, JATS, Markdown and TeX, reduced to the words that a reader would see, with their places in the original.

Parsers of these languages give no character offsets and expect whole documents, whereas abstracts hold stray tags
beside "p <0.05". So patterns find the markup, and libraries' tables say what it means.
"""

import html
import html.entities
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import regex

PARAGRAPH_END = "\u2029"  # ends a sentence, unless a full stop just did
OMISSION = " \ufffc "  # stands for what is not prose, so that no phrase reaches across it
FILLER = "\u2060"  # a run of these invisible marks holds the place of a tag inside a word

Edit = tuple[int, int, str]  # a stretch of the text, and what takes its place

_ENTITY = regex.compile(r"&(?:amp;){0,3}(#\d{1,7}|#[xX]\p{AHex}{1,6}|[A-Za-z][A-Za-z\d]{1,31});")
_ATTRIBUTE = r"""\s++[\w:.-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))?"""
_TAG = regex.compile(rf"<(?<closing>/)?(?<name>[A-Za-z][\w:.-]*+)(?:{_ATTRIBUTE})*+\s*+/?>")
_HIDDEN = regex.compile(
    r"<!--.*?(?:-->|\Z)|<(?:!doctype|\?xml)[^<>]*+>|<!\[CDATA\[|\]\]>"
    r"|<(script|style|(?:\w++:)?(?:tex-math|annotation))(?=[\s>])[^<>]*+>(?:(?!<\1).)*?</\1>",
    regex.DOTALL | regex.IGNORECASE,
)
_FOOTNOTE_MARK = regex.compile(r"(?<=\p{Ll}{4}|[.,;])<((?:\w++:)?sup)>[\d,–\- ]++</\1>")
_SPACE_BEFORE_INDEX = regex.compile(r"(?<=\w)\s++(?=<(?:\w++:)?(?:sub|inf)>)")
INLINE_TAGS = frozenset(
    """a abbr b big bold cite code del dfn em emphasis ext-link font i inf inline-formula ins it italic kbd mark math mi
    mn mo monospace mrow msub msubsup msup mtext named-content q roman s sc scp small span strong styled-content sub sup
    tt u underline var wbr""".split()
)
_UNCLOSED_TAGS = frozenset("br break hr img input li link meta p td tr".split())

_MARKDOWN_HIDDEN = regex.compile(
    r"\A---\r?\n.*?\n---\r?$|^ {0,3}(```|~~~)[^`\n]*+\n.*?(?:^ {0,3}\1|\Z)"
    r"|^ {0,3}\[[^\[\]\n]++\]: ++\S++(?: \"[^\n]*\")?\r?$|!\[[^\[\]]*+\]\([^()]*+\)|\[\^[^\[\]\s]++\]",
    regex.DOTALL | regex.MULTILINE,
)
_MARKDOWN_LINK = regex.compile(
    r"""(?<![\w\]])\[(?<kept>[^\[\]]++)\]\((?:[^()\s]|\([^()\s]*+\))*+(?: "[^"\n]*+")?\)(?!\w)"""
)
_MARKDOWN_EMPHASIS = regex.compile(
    r"(?<![\w*`\\])(\*{1,3}+|_{1,3}+|~~|`{1,2}+)(?<kept>\S[^\n]{0,300}?)(?<=\S)\1(?![\p{L}\p{N}])"
)
_MARKDOWN_HEADING_END = regex.compile(r"(?m)^#{1,6} [^\n]*+\K\n")

_TEX_HIDDEN = regex.compile(
    r"\\(?:(?:[a-z]{0,5}cite[a-z]{0,6}|[a-zA-Z]{0,4}ref|label|url|begin|end|usepackage|documentclass)\*?"
    r"(?:\[[^\[\]]*+\]){0,2}\{[^{}]*+\})"
)
_TEX_LETTER = r"(?:\\(?<letter>[ij])\b|(?<letter>[A-Za-z]))"
_TEX_ACCENT = rf"""\\(?:(?<accent>['`"^~=.])|(?<accent>[a-zH])(?: |(?=\{{)))(?:\{{{_TEX_LETTER}\}}|{_TEX_LETTER})"""
_TEX_ACCENTED = regex.compile(rf"\{{{_TEX_ACCENT}\}}|{_TEX_ACCENT}")
_TEX_STYLED = regex.compile(
    r"(?:\\(?:text[a-z]{0,11}|math[a-z]{2,4}|emph|[mh]box|underline|operatorname|boldsymbol|bm|ce|ensuremath)\{"
    r"|\{\\(?:it|em|bf|rm|sc|tt|sf|cal) )(?<kept>[^{}]++)\}"
)
_TEX_ESCAPE = regex.compile(r"\\(?=[&%#_])")
_TEX_MACRO = regex.compile(r"\{\\(?<name>[A-Za-z]++)\}|\\(?<name>[A-Za-z]++)(?:\{\})?")
# As in Pandoc, "$5 or $10" is no formula: none starts or ends with a space, or is followed by a digit.
_TEX_FORMULA = regex.compile(
    r"\$\$(?<body>[^$]{1,500})\$\$|(?<!\\)\$(?<body>[^\s$][^$]{0,300}+)(?<=\S)\$(?!\d)|\\\((?<body>[^\n]{1,300}?)\\\)"
)
_TEX_NAME = regex.compile(r"[\p{L}\p{N}∞+*.,/ -]*+")
_TEX_GROUPING = regex.compile(r"[_^{}]|\\(?:rm|it|bf|cal|math[a-z]++)\b ?")
_TEX_TIE = regex.compile(r"(?<=[\p{L}.])~(?=\p{L})")
_TEX_BRACED = regex.compile(r"\{(?<kept>\p{Lu}[\p{L}\p{N}]*+)\}")  # as BibTeX guards capitals


@dataclass(frozen=True, eq=False)
class PlainText:
    text: str
    sources: np.ndarray | None = None  # [characters, 2]: the stretch of the original behind each; None if unedited

    def edit(self, edits: Iterable[Edit]) -> "PlainText":
        """Edits come in order and do not overlap."""
        edits = list(edits)
        if not edits:
            return self
        old = np.arange(len(self.text), dtype=np.int32)[:, None] + [0, 1] if self.sources is None else self.sources
        pieces = []
        sources = []
        done = 0
        for start, end, new in edits:
            pieces += [self.text[done:start], new]
            sources.append(old[done:start])
            if new:
                sources.append(np.full((len(new), 2), (old[start, 0], old[end - 1, 1])))
            done = end
        return PlainText("".join([*pieces, self.text[done:]]), np.concatenate([*sources, old[done:]]))

    def replace(self, pattern: regex.Pattern, new: str | Callable[[regex.Match], str | None]) -> "PlainText":
        """A function may answer None, to leave a match as it is."""
        return self.put(new, pattern.finditer(self.text))

    def put(self, new: str | Callable[[regex.Match], str | None], matches: Iterable[regex.Match]) -> "PlainText":
        found = ((match, new if isinstance(new, str) else new(match)) for match in matches)
        return self.edit((match.start(), match.end(), text) for match, text in found if text is not None)

    def unwrap(self, pattern: regex.Pattern) -> "PlainText":
        """Of each match, only the group named `kept` stays."""
        return self.edit(
            edit
            for match in pattern.finditer(self.text)
            for edit in ((match.start(), match.start("kept"), ""), (match.end("kept"), match.end(), ""))
        )

    def holds(self, *cues: str) -> bool:
        """A quick test that spares most texts a pattern."""
        return any(map(self.text.__contains__, cues))

    def locate(self, offsets: np.ndarray) -> np.ndarray:
        """[stretches, 2] offsets into this text, none empty, as offsets into the original."""
        return offsets if self.sources is None else self.sources[offsets - [0, 1], [0, 1]]


def strip_html(plain: PlainText) -> PlainText:
    if plain.holds("&"):
        plain = plain.replace(_ENTITY, _entity)
    if not plain.holds("<"):
        return plain
    plain = plain.replace(_HIDDEN, " ").replace(_FOOTNOTE_MARK, "").replace(_SPACE_BEFORE_INDEX, "")
    closed = {tag["name"] for tag in _TAG.finditer(plain.text) if tag["closing"]}
    return plain.replace(_TAG, lambda tag: _tag(tag, closed))


def _entity(entity: regex.Match) -> str:
    if entity[1].startswith("#"):
        return html.unescape(f"&{entity[1]};")
    return html.entities.html5.get(f"{entity[1]};", OMISSION)


def _tag(tag: regex.Match, closed: set[str]) -> str | None:
    name = tag["name"].rpartition(":")[2].lower()
    is_bare = " " not in tag[0]
    is_known = name in INLINE_TAGS or name in _UNCLOSED_TAGS
    if not (tag["name"] in closed or "=" in tag[0] or tag[0].endswith("/>") or (is_bare and is_known)):
        return None  # <digit>, vector<bool>, or "a <b and c> d"
    return "" if name in INLINE_TAGS else PARAGRAPH_END


def strip_markdown(plain: PlainText) -> PlainText:
    if plain.holds("](", "]:", "[^", "```", "~~~", "---"):
        plain = plain.replace(_MARKDOWN_HIDDEN, OMISSION).unwrap(_MARKDOWN_LINK)
    if plain.holds("*", "_", "`", "~~"):
        plain = plain.unwrap(_MARKDOWN_EMPHASIS).unwrap(_MARKDOWN_EMPHASIS)  # one may hold another
    return plain.replace(_MARKDOWN_HEADING_END, PARAGRAPH_END + "\n") if plain.holds("# ") else plain


def strip_tex(plain: PlainText, symbols: Mapping[str, str], accents: Mapping[str, str]) -> PlainText:
    def accented(match: regex.Match) -> str | None:
        mark = accents.get(match["accent"])
        return mark and unicodedata.normalize("NFC", match["letter"] + mark)

    if plain.holds("\\"):
        plain = plain.replace(_TEX_HIDDEN, OMISSION).replace(_TEX_ACCENTED, accented)
        plain = plain.unwrap(_TEX_STYLED).unwrap(_TEX_STYLED)  # one may hold another
        plain = plain.replace(_TEX_MACRO, lambda macro: symbols.get(macro["name"]))
        plain = plain.replace(_TEX_ESCAPE, "").replace(_TEX_TIE, " ")
    if plain.holds("$", "\\"):
        plain = plain.replace(_TEX_FORMULA, _formula).replace(_TEX_MACRO, OMISSION)
    return plain.unwrap(_TEX_BRACED) if plain.holds("{") else plain


def _formula(formula: regex.Match) -> str:
    """What may be part of a name stays, as in $k$-means and CO$_2$."""
    body = _TEX_GROUPING.sub("", formula["body"])
    return body.strip() if _TEX_NAME.fullmatch(body) else OMISSION
