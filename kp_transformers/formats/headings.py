"""The headings of an article's parts, in the languages that journals publish in."""

import regex

_NUMBER = r"(?:(?:\d{1,2}|[IVX]{1,4})\.? +)?"
_ABSTRACT = (
    "abstract|summary|résumé|resumen|resumo|resum|riassunto|zusammenfassung|kurzfassung|samenvatting|sammanfattning"
    "|streszczenie|abstrakt|abstrak|özet|öz|аннотация|резюме|анотація|περίληψη|תקציר|الملخص|ملخص|المستخلص|چکیده"
    "|摘要|要旨|概要|抄録|초록|요약|บทคัดย่อ|tóm tắt"
)
_KEYWORDS = (
    "key words and phrases|key words|key-words|key word|key phrases|index terms|palabras claves|palabras clave"
    "|palabras-clave|palavras-chaves|palavras-chave|palavras chave|paraules clau|descriptores|descritores|mots-clés"
    "|mots clés|mots-clefs|mots clefs|parole chiave|schlüsselwörter|schlüsselworte|schlüsselbegriffe|schlagwörter"
    "|schlagworte|stichwörter|stichworte|trefwoorden|sleutelwoorden|nyckelord|nøgleord|nøkkelord|avainsanat|asiasanat"
    "|słowa kluczowe|klíčová slova|kľúčové slová|ključne riječi|ključne reči|ključne besede|kulcsszavak|cuvinte cheie"
    "|cuvinte-cheie|anahtar kelimeler|anahtar sözcükler|kata kunci|từ khóa|ключевые слова|ключові слова|ключови думи"
    "|λέξεις κλειδιά|λέξεις-κλειδιά|מילות מפתח|الكلمات المفتاحية|كلمات مفتاحية|الكلمات الدالة|واژگان کلیدی|کلمات کلیدی"
    "|关键词|关键字|關鍵詞|關鍵字|キーワード|주제어|핵심어|중심어|키워드|คำสำคัญ"
)
_REFERENCES = (
    "references and notes|references cited|reference list|references|reference|bibliography|literature cited"
    "|works cited|literature|références bibliographiques|références|bibliographie|referencias bibliográficas"
    "|referências bibliográficas|referencias|referências|referències|bibliografía|bibliografia|literatura citada"
    "|riferimenti bibliografici|literaturverzeichnis|quellenverzeichnis|literatur|quellen|literatuur|referenties"
    "|referenser|referencer|referanser|litteratur|lähteet|kirjallisuus|literatura|piśmiennictwo|irodalom"
    "|irodalomjegyzék|bibliografie|kaynakça|kaynaklar|daftar pustaka|daftar rujukan|referensi|tài liệu tham khảo"
    "|список литературы|список источников|библиографический список|библиография|литература|список літератури"
    "|список використаних джерел|література|βιβλιογραφία|רשימת מקורות|מקורות|ביבליוגרפיה|المصادر والمراجع|قائمة المراجع"
    "|المراجع|المصادر|منابع|参考文献|參考文獻|引用文献|文献|참고문헌|เอกสารอ้างอิง|संदर्भ"
)
_INTRODUCTION = (
    "introduction|introducción|introdução|introduzione|einleitung|inleiding|wstęp|giriş|pendahuluan|введение|вступ"
    "|מבוא|المقدمة|مقدمة|引言|はじめに|서론"
)


def _any_of(names: str) -> str:
    """A pattern in which each name may be letter-spaced, as in "K E Y W O R D S"."""
    spaced = (" ?".join(map(regex.escape, name.replace(" ", ""))) for name in names.split("|"))
    return f"(?:{'|'.join(spaced)})"


def _label(names: str) -> regex.Pattern[str]:
    """It stands alone on its line, or before its text."""
    after = r"(?:\s*(?:[:：.—–]|-(?!\p{Ll}))\s*|[ \t]*(?:\n|$)|(?<bare> +)(?=(?-i:\p{Lu})))"
    return regex.compile(rf"[\[【] ?{_any_of(names)} ?[\]】][:：\s]*|{_any_of(names)}{after}", regex.IGNORECASE)


ABSTRACT = _label(_ABSTRACT)
KEYWORDS = _label(_KEYWORDS)
REFERENCES = regex.compile(rf"{_NUMBER}[\[【]?{_any_of(_REFERENCES)}[\]】]? ?[:：.]?[ \t]*(?:\n|$)", regex.IGNORECASE)
INTRODUCTION = regex.compile(rf"{_NUMBER}{_any_of(_INTRODUCTION)}[ \t]*(?:\n|$)", regex.IGNORECASE)
CLOSING = regex.compile(
    rf"{_NUMBER}(?:acknowledge?ments?|funding|(?:conflicts?|declarations?) of (?:competing )?interests?"
    r"|competing interests|(?:description of )?author(?:s[’'´])? (?:contributions|details|information|roles)"
    r"|contributors)(?:[ \t]*(?:\n|$)|[:.]\s*| (?=(?-i:\p{Lu})))",
    regex.IGNORECASE,
)


def is_heading(line: str) -> bool:
    """Whether this line opens a part that is told apart here, and so must open a paragraph."""
    forms = (ABSTRACT, KEYWORDS, REFERENCES, INTRODUCTION, CLOSING)
    if line[:1].islower():
        return bool((label := KEYWORDS.match(line)) and ":" in label[0])
    return any(form.match(line) for form in forms)
