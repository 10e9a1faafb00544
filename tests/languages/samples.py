"""For each language, a title, a text, and a term of it that any reader would list."""

TEXTS = {
    "es": (
        "Los huertos urbanos y la seguridad alimentaria",
        "Los huertos urbanos mejoran la seguridad alimentaria de los barrios pobres. Estudiamos veinte huertos urbanos "
        "por el método de encuesta, y lo que producen para las familias.",
        "huertos urbanos",
    ),
    "fr": (
        "L'érosion côtière en Bretagne",
        "L’érosion côtière menace les dunes. Nous mesurons l'érosion côtière par télédétection, et l'effet du vent.",
        "érosion côtière",
    ),
    "de": (
        "Künstliche Intelligenz in der Pflege",
        "Der Einsatz der künstlichen Intelligenz in der Pflege ist umstritten. Wir befragen Pflegekräfte zur "
        "künstlichen Intelligenz und zum Datenschutz.",
        "Künstliche Intelligenz",
    ),
    "ru": (
        "Вечная мерзлота тает",
        "Таяние вечной мерзлоты угрожает городам Сибири. Учёные измерили температуру вечной мерзлоты в Якутии.",
        "Вечная мерзлота",
    ),
    "zh": (
        "锂离子电池的热管理",
        "本文研究了锂离子电池的热管理方法。实验表明,相变材料可以降低锂离子电池的温度。",
        "锂离子电池",
    ),
    "pt": (
        "A EDUCAÇÃO INFANTIL NAS ESCOLAS RURAIS",
        "ESTA PESQUISA ANALISA A EDUCAÇÃO INFANTIL NO CAMPO. OS PROFESSORES DA EDUCAÇÃO INFANTIL FORAM ENTREVISTADOS.",
        "EDUCAÇÃO INFANTIL",
    ),
    "ko": (
        "인공지능을 활용한 교육",
        "본 연구는 인공지능이 교육에 미치는 영향을 분석하였다. 교사들은 인공지능의 활용을 지지하였다.",
        "인공지능",
    ),
    "ja": (
        "機械学習による地震の予測",
        "本研究では機械学習を用いて地震を予測する。機械学習は従来の手法より正確であった。",
        "機械学習",
    ),
    "ar": (
        "الطاقة الشمسية في الصحراء",
        "تعد الطاقة الشمسية من أهم مصادر الكهرباء. وندرس في هذا البحث أثر الغبار على الطاقة الشمسية.",
        "الطاقة الشمسية",
    ),
    "hi": (
        "जलवायु परिवर्तन और खेती",
        "जलवायु परिवर्तन से गेहूं की उपज घट रही है। हमने किसानों पर जलवायु परिवर्तन के असर का अध्ययन किया।",
        "जलवायु परिवर्तन",
    ),
}
PAPERS = {code: {"title": title, "abstract": text} for code, (title, text, _) in TEXTS.items()}
TERMS = {code: term for code, (_, _, term) in TEXTS.items()}
