"""What the analyzers of all languages agree on about the ends of words, phrases and lines."""

LONGEST_PHRASE = 6  # words
LONGEST_WORD = 40  # characters; anything longer is a hash or a sequence

UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# A line break ends a sentence unless the next line carries on in lower case, as hard-wrapped text does.
LINE_END = r"(?<=[^\s.!?])[^\S\n\u2029]*+(?:\u2029|\n(?![^\S\n\u2029]*+\p{Ll}))"

ADDRESS = (
    r"(?:(?i:https?|ftp)://|(?i:www)\.|[\w.+-]{1,64}@(?=[\w-]+\.\w)|[\w.-]{1,64}\.(?:com|org|net|edu|gov|io)/|10\.\d{4,9}/)"
    r"[^\s<>\"]*[^\s<>\".,;:!?)\]]"
)
# A dot is inside a word in 802.11n, H.264, U.S and Node.js, but not in "...the end.Then".
INNER_DOT = (
    r"(?<=\d)\.(?=\d)|(?<=\b\p{L})\.(?=\d|\p{L}\b)|(?<=\bPh)\.(?=D)|\.(?=(?:js|JS|NET|[Nn]et|com|org|io|py|ai)\b)"
)
