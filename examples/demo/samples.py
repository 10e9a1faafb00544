"""Texts that a visitor can try with one click. They were written for the demo, and report nothing real."""

NEWS = (
    "The central bank raised interest rates on Thursday for the third time this year, to bring down inflation. "
    "Mortgage lenders followed within hours, and economists expect house prices to fall."
)
CATEGORIES = ["Economy", "Monetary policy", "Housing", "Sports", "Health", "Technology", "Travel"]
TEXTS = {
    "A paper": (
        "Counting sperm whales with towed hydrophones\n\n"
        "Sperm whales click while they dive, so passive acoustic monitoring finds them when visual surveys cannot. "
        "We compare line transect estimates of abundance from a towed hydrophone array with those of observers on "
        "deck. Echolocation clicks were heard up to eight kilometres away, and the acoustic survey found three times "
        "as many sperm whales in rough seas."
    ),
    "News": NEWS,
    "Spanish": (
        "Los huertos urbanos mejoran la seguridad alimentaria de los barrios. Estudiamos doce huertos urbanos y su "
        "efecto en la participación ciudadana y la educación ambiental."
    ),
    "Chinese": "锂离子电池的热管理方法研究。本文比较了电动汽车中锂离子电池的液体冷却与相变材料冷却。",
}
