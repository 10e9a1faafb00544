"""Texts for the shipped checkpoints."""

from ..tiny import ROOT

TITLE, _, ABSTRACT = (ROOT / "examples/crawling.txt").read_text().strip().partition("\n\n")
PAPER = {"title": TITLE, "abstract": ABSTRACT}
SENSORS = (
    "Nodes in wireless sensor networks (WSNs) run on small batteries. We propose a routing protocol for wireless "
    "sensor networks that rotates cluster heads by residual energy. It doubles the lifetime of simulated WSNs."
)
RECIPE = (
    "Lemon drizzle cake. Heat the oven and line a loaf tin with baking paper. Beat the butter and sugar until pale, "
    "then add the eggs one at a time. Fold in the flour and the lemon zest, and bake for fifty minutes. Mix the lemon "
    "juice with icing sugar and pour it over the warm cake."
)
FOOTBALL = (
    "The home side won the cup final on Saturday with a goal in extra time. Their striker had hit the post twice in "
    "the first half, and the goalkeeper saved a penalty after the break. The coach praised his defenders, and the "
    "fans sang in the stadium long after the referee had blown the final whistle."
)
DRUG = {
    "title": "Ranolazine for the management of coronary artery disease",
    "abstract": "Ranolazine blocks the late sodium current. "
    "We review trials of ranolazine in patients with chronic angina. "
    "Ranolazine lengthened exercise, and was well tolerated.",
}
WHALES = {
    "title": "Passive acoustic monitoring of sperm whales",
    "abstract": "We used passive acoustic monitoring to count sperm whales in a canyon. "
    "Their clicks were commonest at night. "
    "Passive acoustic monitoring found twice as many groups as a visual survey.",
}
